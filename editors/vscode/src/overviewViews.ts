import * as vscode from "vscode";

import { type Fate, type Overview, type Skill, tokens } from "./overview";
import { type Server, activeFile } from "./server";

type Node = Skill | Fate;

/** An overview reads every skill, so it is not asked for more often than this. */
const PAUSE_MS = 500;

const ICONS: Record<string, string> = { listed: "check", hidden: "eye-closed", "name only": "dash", cut: "warning" };

/** The status bar item and the tree of skills. */
export class OverviewViews implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  private readonly status = vscode.window.createStatusBarItem("skillLsp.startup", vscode.StatusBarAlignment.Right);
  private readonly subscriptions: vscode.Disposable;
  private isStale = false;
  private isRefreshing = false;
  readonly onDidChangeTreeData = this.changes.event;
  overview: Overview | undefined;

  constructor(private readonly server: Server) {
    this.status.name = "Start-up tokens";
    this.status.command = "skillLsp.showContext";
    this.subscriptions = vscode.Disposable.from(
      this.status,
      vscode.window.registerTreeDataProvider("skillLsp.skills", this),
      server.onDidChange((): Promise<void> => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor(async (): Promise<void> => {
        if (this.overview && activeFile()?.startsWith(this.overview.root) === false) {
          await this.refresh();
        }
      }),
    );
  }

  getChildren(parent?: Node): Node[] {
    if (!parent) {
      return this.overview?.skills ?? [];
    }
    return "fates" in parent ? parent.fates : [];
  }

  getTreeItem(node: Node): vscode.TreeItem {
    if ("fate" in node) {
      const item = new vscode.TreeItem(node.agent);
      item.description = node.fate;
      item.tooltip = node.reason ?? "Listed whole";
      item.iconPath = new vscode.ThemeIcon(ICONS[node.fate] ?? "error");
      return item;
    }
    const exact = this.overview?.exact ?? true;
    const isLost = node.fates.some(({ fate }): boolean => fate === "dropped" || fate === "cut" || fate === "shadowed");
    const item = new vscode.TreeItem(node.name, vscode.TreeItemCollapsibleState.Collapsed);
    item.id = node.uri;
    item.description = `${tokens(node.file, exact)} tokens · listing ${tokens(node.listing, exact)}`;
    item.iconPath = new vscode.ThemeIcon(isLost ? "warning" : "book");
    item.command = { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(node.uri)] };
    return item;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async refresh(): Promise<void> {
    this.isStale = true;
    if (this.isRefreshing) {
      return;
    }
    this.isRefreshing = true;
    while (this.isStale) {
      this.isStale = false;
      const project = activeFile() ?? this.overview?.root;
      this.show(await this.server.command<Overview>("overview", [], project).catch((): undefined => undefined));
      await new Promise((resolve): unknown => setTimeout(resolve, PAUSE_MS));
    }
    this.isRefreshing = false;
  }

  private show(overview: Overview | undefined): void {
    this.overview = overview;
    this.changes.fire(undefined);
    void vscode.commands.executeCommand("setContext", "skillLsp.hasSkills", Boolean(overview?.skills.length));
    const agents = overview?.agents.filter((agent): boolean => agent.tokens > 0) ?? [];
    if (!agents[0]) {
      this.status.hide();
      return;
    }
    this.status.text = `$(book) ${tokens(agents[0].tokens, agents[0].exact)} start-up tokens`;
    this.status.tooltip = agents.map((agent): string => `${agent.name}: ${tokens(agent.tokens, agent.exact)}`).join("\n");
    this.status.show();
  }
}
