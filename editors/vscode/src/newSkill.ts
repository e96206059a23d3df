import * as vscode from "vscode";

import type { Overview } from "./overview";

const AGENT_FOLDERS = [".claude/skills", ".agents/skills", "skills"];
const NAME = /^(?=.{1,64}$)[\p{Ll}\p{Lo}\d]+(-[\p{Ll}\p{Lo}\d]+)*$/u;

export async function newSkill(overview: Overview | undefined): Promise<void> {
  const root = overview ? vscode.Uri.parse(overview.root) : vscode.workspace.workspaceFolders?.[0]?.uri;
  if (!root) {
    throw new Error("Open a folder first.");
  }
  const parent = await pickFolder(root, overview);
  if (!parent) {
    return;
  }
  const validateInput = async (name: string): Promise<string | undefined> => {
    if (!NAME.test(name)) {
      return "Use up to 64 small letters, digits and single hyphens.";
    }
    return (await exists(vscode.Uri.joinPath(parent, name))) ? "That folder exists already." : undefined;
  };
  const name = await vscode.window.showInputBox({ prompt: "The skill's name", validateInput });
  if (!name) {
    return;
  }
  const file = vscode.Uri.joinPath(parent, name, "SKILL.md");
  await vscode.workspace.fs.writeFile(file, new Uint8Array());
  const editor = await vscode.window.showTextDocument(file);
  const skeleton = `---\nname: ${name}\ndescription: \${1:What it does}. Use when \${2:the user asks for it}.\n---\n\n# \${3:Title}\n\n$0\n`;
  await editor.insertSnippet(new vscode.SnippetString(skeleton));
}

/** Beside the project's other skills, if they are all in one place. */
async function pickFolder(root: vscode.Uri, overview: Overview | undefined): Promise<vscode.Uri | undefined> {
  const parents = (overview?.skills ?? []).map((skill): string => vscode.Uri.joinPath(vscode.Uri.parse(skill.uri), "../..").path);
  const used = [...new Set(parents)].filter((path): boolean => path.startsWith(`${root.path}/`));
  const choices = used.length ? used.map((path): string => path.slice(root.path.length + 1)).sort() : AGENT_FOLDERS;
  const choice = choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices, { placeHolder: "In which folder?" });
  return choice === undefined ? undefined : vscode.Uri.joinPath(root, choice);
}

async function exists(uri: vscode.Uri): Promise<boolean> {
  try {
    await vscode.workspace.fs.stat(uri);
    return true;
  } catch {
    return false;
  }
}
