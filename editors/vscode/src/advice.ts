import * as vscode from "vscode";

import type { Agent, Overview } from "./overview";
import type { Server } from "./server";

const SHOW = "Show the Skills";

/** Says what to do about skills that are not listed whole, and offers the setting that makes room. */
export async function advise(server: Server, from: vscode.Uri): Promise<void> {
  const overview = await server.command<Overview>("overview", from);
  const crowded = overview.agents.filter((agent): boolean => agent.advice !== null);
  if (!crowded.length) {
    await vscode.commands.executeCommand("skillLsp.showLost");
  }
  await Promise.all(crowded.map((agent): Promise<void> => offer(server, from, overview, agent)));
}

async function offer(server: Server, from: vscode.Uri, overview: Overview, agent: Agent): Promise<void> {
  const raise = "Raise the Budget";
  const count = overview.skills.filter(({ fates }): boolean => fates.some((fate): boolean => fate.agent === agent.name && fate.overBudget)).length;
  // A notification makes a link of `[text](address)`, and the advice has skills' names in it.
  const message = `${agent.name} has no room for ${String(count)} ${count === 1 ? "description" : "descriptions"}. ${agent.advice ?? ""}`.replaceAll("`", "").replaceAll("](", "] (");
  const choice = await vscode.window.showWarningMessage(message, ...(agent.setting ? [raise] : []), SHOW);
  if (choice === SHOW) {
    await vscode.commands.executeCommand("skillLsp.showLost");
  } else if (choice === raise) {
    const [file] = await server.edit("raiseBudget", from, [agent.id]);
    if (file) {
      await vscode.window.showTextDocument(file);
    }
  }
}
