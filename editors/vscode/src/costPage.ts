import * as vscode from "vscode";

import type { Server } from "./server";

export async function showCostPage(server: Server): Promise<void> {
  const html = await server.command<string>("costPage");
  const panel = vscode.window.createWebviewPanel("skillLsp.cost", "Token cost", vscode.ViewColumn.Active, { enableScripts: false });
  panel.webview.html = html;
}
