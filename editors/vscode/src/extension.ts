import * as vscode from "vscode";

import { advise } from "./advice";
import { BranchReport } from "./branchReport";
import { ContextDocuments } from "./contextDocuments";
import { CostPage } from "./costPage";
import { save } from "./files";
import { Focus } from "./focus";
import { Menu } from "./menu";
import { newSkill } from "./newSkill";
import { Overviews } from "./overviews";
import { Server } from "./server";
import { includeHome } from "./settings";
import { SkillsView } from "./skillsView";
import { StatusBar } from "./statusBar";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context);
  running = server;
  const focus = new Focus();
  const overviews = new Overviews(server, focus);
  const status = new StatusBar();
  const skills = new SkillsView();
  const documents = new ContextDocuments(server);
  const costPage = new CostPage(server, focus);
  const branchReport = new BranchReport(server);
  const menu = new Menu(server);
  const here = (run: (from: vscode.Uri) => unknown) => async (): Promise<unknown> => {
    try {
      const from = await focus.settled();
      return from && (await run(from));
    } catch (error) {
      // VS Code would show a command's error in a modal dialog.
      const { message } = error as Error;
      void vscode.window.showWarningMessage(`${message.charAt(0).toUpperCase()}${message.slice(1).replace(/\.$/, "")}.`);
      return undefined;
    }
  };
  const commands: Record<string, (...rest: never[]) => Promise<unknown>> = {
    restart: () => server.start(),
    updateMenu: here((from) => menu.update(from)),
    showContext: here((from) => documents.show(from)),
    showCostPage: here(costPage.show.bind(costPage)),
    showBranchChanges: here((from) => branchReport.show(from)),
    newSkill: here((from) => newSkill(server, from)),
    advise: here((from) => advise(server, from)),
    showLost: () => skills.filter(true),
    showAll: () => skills.filter(false),
    includeHome: () => includeHome(true),
    excludeHome: () => includeHome(false),
    save,
  };
  context.subscriptions.push(
    focus,
    overviews,
    status,
    skills,
    documents,
    costPage,
    branchReport,
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`skillLsp.${name}`, run)),
    overviews.onDidChange((latest): void => {
      status.show(latest);
      skills.show(latest);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("skill-lsp.server.path")) {
        await server.start();
      } else if (change.affectsConfiguration("skill-lsp")) {
        await server.sendSettings();
        server.invalidate();
      }
    }),
  );
  await server.start();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
