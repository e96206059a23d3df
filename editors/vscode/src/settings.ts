import * as vscode from "vscode";

const HINTS = ["file", "description", "sections", "links", "instructions", "menu"];

function section(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("skill-lsp");
}

export function serverPath(): string {
  return section().get<string>("server.path", "").trim();
}

export function includesHome(): boolean {
  return section().get<boolean>("includeHome", true);
}

export async function includeHome(isOn: boolean): Promise<void> {
  const isOfWorkspace = section().inspect("includeHome")?.workspaceValue !== undefined;
  await section().update("includeHome", isOn, !isOfWorkspace);
}

/** Only the hints that the user has set, so that the others follow skill-lsp.toml. */
export function forServer(): { hints: Record<string, boolean> } {
  const hints: Record<string, boolean> = {};
  for (const kind of HINTS) {
    const { workspaceValue, globalValue } = section().inspect<boolean>(`hints.${kind}`) ?? {};
    const isOn = workspaceValue ?? globalValue;
    if (isOn !== undefined) {
      hints[kind] = isOn;
    }
  }
  return { hints };
}
