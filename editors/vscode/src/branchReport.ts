import * as vscode from "vscode";

import { refresher } from "./refresher";
import type { Server } from "./server";

const SCHEME = "skill-lsp-diff";

/** What `skill-lsp diff` says of the saved files, against the default branch. It follows each save. */
export class BranchReport implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  private readonly subscriptions: vscode.Disposable;
  readonly onDidChange = this.changes.event;

  constructor(private readonly server: Server) {
    const refresh = refresher((): Promise<void> => {
      for (const { uri } of vscode.workspace.textDocuments.filter(({ uri }): boolean => uri.scheme === SCHEME)) {
        this.changes.fire(uri);
      }
      return Promise.resolve();
    });
    this.subscriptions = vscode.Disposable.from(vscode.workspace.registerTextDocumentContentProvider(SCHEME, this), vscode.workspace.onDidSaveTextDocument(refresh));
  }

  async show(from: vscode.Uri): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      throw new Error("Comparing branches runs git, so the workspace has to be trusted.");
    }
    const folder = vscode.workspace.getWorkspaceFolder(from)?.uri ?? vscode.Uri.joinPath(from, "..");
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/Changes in ${folder.path.split("/").pop() ?? ""}.md`, query: folder.toString() });
    this.changes.fire(uri);
    // The ordinary preview would turn to the next Markdown file that is opened.
    await vscode.commands.executeCommand("vscode.openWith", uri, "vscode.markdown.preview.editor");
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    // A tab that is restored comes here without the command.
    if (!vscode.workspace.isTrusted) {
      return "";
    }
    const asCode = (error: Error): string => error.message.replace(/^/gm, "    ");
    return this.server.run(["diff", "--format", "markdown", "--project", vscode.Uri.parse(uri.query).fsPath]).catch(asCode);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
