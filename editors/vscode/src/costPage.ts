import * as vscode from "vscode";

import type { Focus } from "./focus";
import { refresher } from "./refresher";
import { NOT_RUNNING, type Server } from "./server";

const OPEN = "skillLsp.open";

/** The one tab with the cost page. It follows every edit, and the folder that the user is in. */
export class CostPage implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private readonly refresh = refresher((): Promise<void> => this.render());
  private panel: vscode.WebviewPanel | undefined;

  constructor(
    private readonly server: Server,
    private readonly focus: Focus,
  ) {
    this.subscriptions = vscode.Disposable.from(
      server.onDidChange(this.refresh),
      focus.onDidChange(this.refresh),
      vscode.commands.registerCommand(OPEN, (uri: string): Thenable<unknown> => this.open(uri)),
    );
  }

  show(): void {
    if (!this.panel) {
      this.panel = vscode.window.createWebviewPanel("skillLsp.cost", "Token cost", vscode.ViewColumn.Active, { enableCommandUris: [OPEN] });
      this.panel.onDidChangeViewState(this.refresh);
      this.panel.onDidDispose((): void => {
        this.panel = undefined;
      });
    }
    this.panel.reveal();
    this.refresh();
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.panel?.dispose();
  }

  /** In another group, so that the page stays in sight. */
  private open(uri: string): Thenable<unknown> {
    const isFirst = this.panel?.viewColumn === vscode.ViewColumn.One;
    return vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(uri), isFirst ? vscode.ViewColumn.Two : vscode.ViewColumn.One);
  }

  private async render(): Promise<void> {
    if (!this.panel?.visible) {
      return;
    }
    const page = await this.server.command<string>("costPage", this.focus.uri).catch((): undefined => undefined);
    const html = page ? withCommandLinks(page) : `<p>${this.server.isRunning ? "No project is open." : NOT_RUNNING}</p>`;
    this.present(html);
  }

  private present(html: string): void {
    if (this.panel && this.panel.webview.html !== html) {
      this.panel.webview.html = html;
    }
  }
}

/** A webview opens no `file:` link. The server escapes every quote in the user's text. */
function withCommandLinks(page: string): string {
  return page.replace(/ href="(file:[^"]*)"/g, (_, escaped: string): string => {
    // VS Code decodes the query twice.
    const argument = encodeURIComponent(encodeURIComponent(JSON.stringify([escaped.replaceAll("&amp;", "&")])));
    return ` href="command:${OPEN}?${argument}"`;
  });
}
