import * as vscode from "vscode";

import { exists } from "./files";
import type { Overview } from "./overview";
import type { Server } from "./server";

const AGENT_FOLDERS = [".claude/skills", ".agents/skills", "skills"];
const NAME = /^(?=.{1,64}$)[\p{Ll}\p{Lo}\d]+(-[\p{Ll}\p{Lo}\d]+)*$/u;

export async function newSkill(server: Server, from: vscode.Uri): Promise<void> {
  const overview = await server.command<Overview>("overview", from, [], { home: false }).catch((): undefined => undefined);
  const root = overview ? vscode.Uri.parse(overview.folder) : vscode.workspace.getWorkspaceFolder(from)?.uri;
  if (!root) {
    throw new Error("Open a folder first.");
  }
  const rootName = root.path.split("/").pop() ?? "";
  const folder = await pickFolder(root, rootName, overview);
  if (!folder) {
    return;
  }
  const validateInput = async (name: string): Promise<string | undefined> => {
    if (!NAME.test(name)) {
      return "Use up to 64 small letters, digits and single hyphens.";
    }
    return (await exists(vscode.Uri.joinPath(root, folder, name))) ? "That folder exists already." : undefined;
  };
  const name = await vscode.window.showInputBox({ prompt: `The skill's name, in ${rootName}/${folder}`, validateInput });
  if (!name) {
    return;
  }
  const file = vscode.Uri.joinPath(root, folder, name, "SKILL.md");
  const skeleton = `---\nname: ${name}\ndescription: \${1:What it does}. Use when \${2:the user asks for it}.\n---\n\n# \${3:Title}\n\n$0`;
  // The file is whole on disk even if its tab is closed unsaved.
  await vscode.workspace.fs.writeFile(file, Buffer.from(skeleton.replace(/\$\{\d:(.*?)\}|\$0/g, "$1")));
  const editor = await vscode.window.showTextDocument(file);
  await editor.insertSnippet(new vscode.SnippetString(skeleton), new vscode.Range(0, 0, editor.document.lineCount, 0));
}

/** Beside the folder's other skills, if they are all in one place. */
async function pickFolder(root: vscode.Uri, rootName: string, overview: Overview | undefined): Promise<string | undefined> {
  const parents = (overview?.skills ?? []).map((skill): string => vscode.Uri.joinPath(vscode.Uri.parse(skill.uri), "../..").path);
  const used = [...new Set(parents)].filter((path): boolean => path.startsWith(`${root.path}/`));
  const choices = used.length ? used.map((path): string => path.slice(root.path.length + 1)).sort() : AGENT_FOLDERS;
  return choices.length === 1 ? choices[0] : vscode.window.showQuickPick(choices, { placeHolder: `In which folder of ${rootName}?` });
}
