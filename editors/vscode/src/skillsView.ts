import * as vscode from "vscode";

import { type Fate, type Overview, type Skill, isLoss, label, losses, tokens } from "./overview";
import type { Latest } from "./overviews";
import { includesHome } from "./settings";

type Node = Skill | Fate;

const ID = "skillLsp.skills";
const ICONS: Record<string, string> = { listed: "check", hidden: "eye-closed", "name only": "dash", "not found": "circle-slash" };
const WARNING = new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground"));

/** The tree of skills, each with its fate in each agent. */
export class SkillsView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view = vscode.window.createTreeView(ID, { treeDataProvider: this });
  private overview: Overview | undefined;
  private showsOnlyLost = false;

  show(latest: Latest): void {
    this.overview = latest === "down" ? undefined : latest;
    setContext("isDown", latest === "down");
    // A view that went away would take the switch for the home folder with it.
    setContext("hasAgentFiles", Boolean(this.overview && (this.overview.skills.length || this.overview.agents.some(({ tokens }): boolean => tokens > 0) || !includesHome())));
    this.render();
  }

  async filter(showsOnlyLost: boolean): Promise<void> {
    this.showsOnlyLost = showsOnlyLost;
    setContext("showsOnlyLost", showsOnlyLost);
    this.render();
    await vscode.commands.executeCommand(`${ID}.focus`);
  }

  getChildren(parent?: Node): Node[] {
    if (!parent) {
      return this.overview?.skills.filter((skill): boolean => !this.showsOnlyLost || skill.fates.some(isLoss)) ?? [];
    }
    return "fates" in parent ? parent.fates : [];
  }

  getTreeItem(node: Node): vscode.TreeItem {
    return "fate" in node ? fateItem(node) : skillItem(node, this.overview?.exact ?? true);
  }

  dispose(): void {
    this.view.dispose();
  }

  private render(): void {
    const { overview } = this;
    const lost = overview ? losses(overview) : [];
    const filter = this.showsOnlyLost && overview ? [lost.length ? "Showing only these" : "No skill is cut"] : [];
    this.view.description = overview && `${overview.name}, ${includesHome() ? "with" : "without"} home`;
    this.view.message = [...lost, ...filter].map((sentence): string => `${sentence}.`).join(" ") || undefined;
    this.changes.fire(undefined);
  }
}

function skillItem(skill: Skill, exact: boolean): vscode.TreeItem {
  const loss = skill.fates.find(isLoss);
  const uri = vscode.Uri.parse(skill.uri);
  const item = new vscode.TreeItem(skill.name, vscode.TreeItemCollapsibleState.Collapsed);
  const isUnfound = skill.fates.every(({ fate }): boolean => fate === "not found");
  const facts = [loss ? label(loss) : isUnfound && "not found", `${tokens(skill.file, exact)} tokens`, `listing ${tokens(skill.listing, exact)}`, skill.personal && "home"];
  item.id = skill.uri;
  item.description = facts.filter(Boolean).join(" · ");
  item.tooltip = [...[skill.uri, ...skill.copies].map((copy): string => vscode.workspace.asRelativePath(vscode.Uri.parse(copy))), ...skill.fates.map((fate): string => `${fate.agent}: ${label(fate)}`)].join("\n");
  item.iconPath = loss ? WARNING : new vscode.ThemeIcon(isUnfound ? "circle-slash" : skill.personal ? "home" : "book");
  item.command = { title: "Open", command: "vscode.open", arguments: [uri] };
  return item;
}

function fateItem(fate: Fate): vscode.TreeItem {
  const item = new vscode.TreeItem(fate.agent);
  const absence = fate.ifInstalled ? `${fate.agent} does not find it where it lies. Once it is installed: ` : "";
  item.description = label(fate);
  item.tooltip = absence + (fate.reason ?? "listed whole");
  item.iconPath = isLoss(fate) ? WARNING : new vscode.ThemeIcon(fate.ifInstalled ? "package" : (ICONS[fate.fate] ?? "error"));
  return item;
}

function setContext(key: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `skillLsp.${key}`, value);
}
