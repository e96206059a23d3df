import * as vscode from "vscode";

import { type Agent, type Overview, tokens } from "./overview";
import { refresher } from "./refresher";
import { NOT_RUNNING, type Server } from "./server";

const SCHEME = "skill-lsp";
/** A line of a listing, an entry in XML, or the heading of an instruction file. */
const NAMED = /^(- |\s*<name>|## )(.+?)(?:: |:$| \(|<\/name>|$)/;

interface Context {
  text: string;
  /** The name of the folder that the agent is started in. */
  folder: string;
  /** The URI for each name and path in the text. */
  files: Record<string, string>;
}

/** Read-only documents with what an agent gets at start-up. They follow every edit. */
export class ContextDocuments implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider, vscode.DefinitionProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly files = new Map<string, Map<string, string>>();
  private readonly subscriptions: vscode.Disposable;
  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {
    const refresh = refresher((): Promise<void> => {
      for (const { uri } of vscode.workspace.textDocuments.filter(({ uri }): boolean => uri.scheme === SCHEME)) {
        this.changes.fire(uri);
      }
      return Promise.resolve();
    });
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, this),
      vscode.languages.registerDefinitionProvider({ scheme: SCHEME }, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }): unknown => this.files.delete(uri.toString())),
      server.onDidChange(refresh),
    );
  }

  async show(from: vscode.Uri): Promise<void> {
    const overview = await this.server.command<Overview>("overview", from, [], { allAgents: true });
    const agent = await pick(overview);
    if (agent) {
      const { folder } = await this.server.command<Context>("context", from, [agent.id], { files: true });
      const uri = vscode.Uri.from({ scheme: SCHEME, authority: agent.id, path: `/What ${agent.name} sees in ${folder}.md`, query: from.toString() });
      const viewColumn = vscode.window.tabGroups.activeTabGroup.activeTab ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
      await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
    }
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const failure = (error: Error): Context => ({ text: this.server.isRunning ? error.message : NOT_RUNNING, folder: "", files: {} });
    const { text, files } = await this.server.command<Context>("context", vscode.Uri.parse(uri.query), [uri.authority], { files: true }).catch(failure);
    this.files.set(uri.toString(), new Map(Object.entries(files)));
    return text;
  }

  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    return Array.from({ length: document.lineCount }, (_, line): vscode.DocumentLink[] => this.linkOn(document, line)).flat();
  }

  provideDefinition(document: vscode.TextDocument, { line }: vscode.Position): vscode.Location | undefined {
    const target = this.linkOn(document, line)[0]?.target;
    return target && new vscode.Location(target, new vscode.Position(0, 0));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private linkOn(document: vscode.TextDocument, line: number): vscode.DocumentLink[] {
    const [, before = "", name = ""] = NAMED.exec(document.lineAt(line).text) ?? [];
    const target = this.files.get(document.uri.toString())?.get(name.replace(/\\(\p{P}|\p{S})/gu, "$1"));
    const range = new vscode.Range(line, before.length, line, before.length + name.length);
    return target ? [new vscode.DocumentLink(range, vscode.Uri.parse(target))] : [];
  }
}

async function pick({ agents: all, name }: Overview): Promise<Agent | undefined> {
  const readers = all.filter((agent): boolean => agent.tokens > 0);
  const agents = readers.length ? readers : all;
  if (agents.length === 1) {
    return agents[0];
  }
  const items = agents.map((agent): vscode.QuickPickItem & { agent: Agent } => ({
    label: agent.name,
    description: `${tokens(agent.tokens, agent.exact)} tokens at start-up in ${name}`,
    agent,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which agent?" }))?.agent;
}
