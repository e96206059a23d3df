import * as vscode from "vscode";

/** Where the user is working: the file of the workspace that was last active, or else a folder. */
export class Focus implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly subscriptions: vscode.Disposable;
  private last: vscode.Uri | undefined;
  readonly onDidChange = this.changes.event;

  constructor() {
    const follow = (): void => {
      const uri = vscode.window.activeTextEditor?.document.uri;
      if (uri?.scheme === "file" && isInWorkspace(uri)) {
        this.moveTo(uri);
      } else if (this.last && !isInWorkspace(this.last)) {
        this.moveTo(undefined);
      }
    };
    follow();
    this.subscriptions = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(follow),
      vscode.workspace.onDidChangeWorkspaceFolders(follow),
    );
  }

  get uri(): vscode.Uri | undefined {
    return this.last ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  }

  /** For a command, which must not guess between folders. Undefined if the user cancels. */
  async settled(): Promise<vscode.Uri | undefined> {
    if (!this.uri) {
      throw new Error("Open a folder first.");
    }
    if ((this.last && hasOpenFile()) || (vscode.workspace.workspaceFolders?.length ?? 0) <= 1) {
      return this.uri;
    }
    const folder = await vscode.window.showWorkspaceFolderPick({ placeHolder: "In which folder?" });
    this.moveTo(folder?.uri ?? this.last);
    return folder?.uri;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private moveTo(uri: vscode.Uri | undefined): void {
    if (uri?.toString() !== this.last?.toString()) {
      this.last = uri;
      this.changes.fire();
    }
  }
}

function isInWorkspace(uri: vscode.Uri): boolean {
  return !vscode.workspace.workspaceFolders?.length || vscode.workspace.getWorkspaceFolder(uri) !== undefined;
}

function hasOpenFile(): boolean {
  const tabs = vscode.window.tabGroups.all.flatMap((group): readonly vscode.Tab[] => group.tabs);
  return tabs.some(({ input }): boolean => input instanceof vscode.TabInputText && input.uri.scheme === "file" && isInWorkspace(input.uri));
}
