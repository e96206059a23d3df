import * as vscode from "vscode";

import { type Agent, type Overview, tokens } from "./overview";
import type { Server } from "./server";

const SCHEME = "skill-lsp";

/** Read-only documents with what an agent gets at start-up. They follow every edit. */
export class ContextDocuments implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;
  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      server.onDidChange((): void => {
        for (const { uri } of vscode.workspace.textDocuments) {
          if (uri.scheme === SCHEME) {
            this.changes.fire(uri);
          }
        }
      }),
    );
  }

  async show(known: Overview | undefined): Promise<void> {
    const overview = known ?? (await this.server.command<Overview>("overview"));
    const agent = await pick(overview.agents);
    if (agent) {
      const uri = vscode.Uri.from({ scheme: SCHEME, authority: agent.id, path: `/What ${agent.name} sees.md`, query: overview.root });
      await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false });
    }
  }

  provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    return this.server.command<string>("context", [uri.authority], uri.query);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

async function pick(agents: Agent[]): Promise<Agent | undefined> {
  if (agents.length === 1) {
    return agents[0];
  }
  const items = agents.map((agent): vscode.QuickPickItem & { agent: Agent } => ({
    label: agent.name,
    description: `${tokens(agent.tokens, agent.exact)} tokens at start-up`,
    agent,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which agent?" }))?.agent;
}
