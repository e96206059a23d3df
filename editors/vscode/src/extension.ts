import * as vscode from "vscode";

import { BranchReport } from "./branchReport";
import { ContextDocuments } from "./contextDocuments";
import { CostPage } from "./costPage";
import { save } from "./files";
import { Focus } from "./focus";
import { Menu } from "./menu";
import { newSkill } from "./newSkill";
import { Overviews } from "./overviews";
import { Server } from "./server";
import { includeHome, includesHome } from "./settings";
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
    const from = await focus.settled();
    return from && run(from);
  };
  const commands: Record<string, (...rest: never[]) => Promise<unknown>> = {
    restart: () => server.start(),
    updateMenu: here((from) => menu.update(from)),
    showContext: here((from) => documents.show(from)),
    showCostPage: here(costPage.show.bind(costPage)),
    showBranchChanges: here((from) => branchReport.show(from)),
    newSkill: here((from) => newSkill(server, from)),
    showLost: () => skills.filter(true),
    showAll: () => skills.filter(false),
    includeHome: () => includeHome(true),
    excludeHome: () => includeHome(false),
    save,
  };
  const lookAtHome = (): void => {
    if (includesHome()) {
      server.invalidate();
    }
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
    vscode.window.onDidChangeWindowState(lookAtHome),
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
