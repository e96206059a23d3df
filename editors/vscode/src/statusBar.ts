import * as vscode from "vscode";

import { type Agent, type Overview, isLoss, losses, tokens } from "./overview";
import type { Latest } from "./overviews";
import { includesHome } from "./settings";

/** The start-up tokens, and beside them how many skills lose something. */
export class StatusBar implements vscode.Disposable {
  private readonly startup = item("startup", "Start-up tokens", 2);
  private readonly lost = item("lost", "Skills that are not listed whole", 1);

  show(latest: Latest): void {
    if (latest === "down") {
      const tooltip = "Click to start it again.";
      present(this.startup, { text: "$(error) skill-lsp is not running", tooltip, command: "skillLsp.restart" });
    } else {
      present(this.startup, latest && startup(latest));
    }
    present(this.lost, latest && latest !== "down" ? lost(latest) : undefined);
  }

  dispose(): void {
    this.startup.dispose();
    this.lost.dispose();
  }
}

interface Content {
  text: string;
  tooltip: string;
  command: string;
}

function item(id: string, name: string, priority: number): vscode.StatusBarItem {
  return Object.assign(vscode.window.createStatusBarItem(`skillLsp.${id}`, vscode.StatusBarAlignment.Right, priority), { name });
}

function present(item: vscode.StatusBarItem, content: Content | undefined): void {
  if (content) {
    Object.assign(item, content).show();
  } else {
    item.hide();
  }
}

function startup({ agents, name, folder, root, units }: Overview): Content | undefined {
  const paying = agents.filter((agent): boolean => agent.tokens > 0);
  const figure = (agent: Agent, noun: string): string => `${tokens(agent.tokens, agent.exact)} ${noun}${agent.ifInstalled ? " if installed" : ""}`;
  const isAmbiguous = folder !== root || (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
  const heading = `Started in ${name}, ${includesHome() ? "with" : "without"} your home folder`;
  return (
    paying[0] && {
      text: `$(book) ${isAmbiguous ? `${name}: ` : ""}${paying[0].name} ${figure(paying[0], "start-up tokens")}`,
      tooltip: [heading, ...paying.map((agent): string => `${agent.name}: ${figure(agent, "tokens")}`), units].join("\n"),
      command: "skillLsp.showContext",
    }
  );
}

function lost(overview: Overview): Content | undefined {
  const count = overview.skills.filter((skill): boolean => skill.fates.some(isLoss)).length;
  const isReal = overview.skills.some((skill): boolean => skill.fates.some((fate): boolean => isLoss(fate) && !fate.ifInstalled));
  const text = `$(warning) ${tokens(count, true)} ${count === 1 ? "skill" : "skills"} cut${isReal ? "" : " if installed"}`;
  return count ? { text, tooltip: losses(overview).join("\n"), command: "skillLsp.advise" } : undefined;
}
