import * as vscode from "vscode";

import { ContextDocuments } from "./contextDocuments";
import { showCostPage } from "./costPage";
import { newSkill } from "./newSkill";
import { OverviewViews } from "./overviewViews";
import { Server } from "./server";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const running = new Server(context);
  server = running;
  const views = new OverviewViews(running);
  const documents = new ContextDocuments(running);
  const commands: Record<string, () => Promise<unknown>> = {
    restart: () => running.start(),
    updateMenu: () => running.command("updateMenu"),
    showContext: () => documents.show(views.overview),
    showCostPage: () => showCostPage(running),
    newSkill: () => newSkill(views.overview),
  };
  context.subscriptions.push(
    views,
    documents,
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`skillLsp.${name}`, run)),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("skill-lsp.server.path")) {
        await running.start();
      } else if (change.affectsConfiguration("skill-lsp.hints")) {
        await running.sendSettings();
      }
    }),
  );
  await running.start();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
