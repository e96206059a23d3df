import * as vscode from "vscode";

export async function exists(uri: vscode.Uri): Promise<boolean> {
  try {
    await vscode.workspace.fs.stat(uri);
    return true;
  } catch {
    return false;
  }
}

export function isUnsaved(uri: vscode.Uri): boolean {
  return vscode.workspace.textDocuments.some((document): boolean => document.isDirty && document.uri.toString() === uri.toString());
}

export async function save(uris: vscode.Uri[]): Promise<void> {
  for (const uri of uris) {
    await (await vscode.workspace.openTextDocument(uri)).save();
  }
}

/** VS Code creates a file empty and leaves its text unsaved, so the action goes on to save it. */
export async function savingNewFiles(action: vscode.CodeAction | vscode.Command): Promise<vscode.CodeAction | vscode.Command> {
  if (action instanceof vscode.CodeAction && !action.command) {
    const edited = action.edit?.entries().map(([uri]): vscode.Uri => uri) ?? [];
    const existing = await Promise.all(edited.map(exists));
    const created = edited.filter((_, index): boolean => !existing[index]);
    action.command = created.length ? { title: "Save", command: "skillLsp.save", arguments: [created] } : undefined;
  }
  return action;
}
