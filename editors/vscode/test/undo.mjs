// Undoing a rename that has changed files which are not open.

import { join } from "node:path";

import { skill, until } from "./workbench.mjs";

const FILE = ".explorer-folders-view .monaco-list-row";
const OWN = "skills/own/SKILL.md";

export async function prepare(code) {
  const files = { [OWN]: skill("own", undefined, "Read [it](notes.md).\n"), "skills/own/notes.md": "Notes.\n" };
  await code.openFolder(join(code.scratch, "../undo"), files);
}

export const steps = {
  async "undo in the Explorer takes back a link in a closed file, or the link is reported"(code) {
    await code.open("skills/own/notes.md");
    await code.see(".statusbar-item", "start-up tokens");
    await code.find(FILE, "notes.md").click();
    await code.keyboard.press("F2");
    await code.page.locator(".explorer-folders-view .monaco-inputbox input").fill("moved.md");
    await code.keyboard.press("Enter");
    await code.answerIfAsked("OK");
    await code.see(".tab.dirty", "SKILL.md");
    await code.command("File: Save All Files");
    await until("the new link", () => code.read(OWN).includes("(moved.md)"));
    await code.command("View: Close All Editor Groups");
    await code.find(FILE, "moved.md").click();
    await code.keyboard.press("Control+z");
    await code.answerIfAsked("Undo");
    await until("the old name", () => code.has("skills/own/notes.md"));
    // VS Code may have dropped the history of the closed file, and then undoes the move alone.
    const isReported = () => code.page.locator('.statusbar-item[aria-label*="Warnings: 1"]').count();
    const isUnsaved = () => code.page.locator(".tab.dirty").count();
    await until("the old link, or a finding", async () => code.read(OWN).includes("(notes.md)") || (await isUnsaved()) || (await isReported()));
    await code.command("File: Save All Files");
    await until("that on disk", async () => code.read(OWN).includes("(notes.md)") || (await isReported()));
  },
};
