// Editing the demo's files.

import assert from "node:assert/strict";

import { until, writeFiles } from "./workbench.mjs";

const NOTES = "skills/release-notes/SKILL.md";
const LINKING = "skills/frost-alerts/README.md";
const linkTo = (name) => `See [the steps](../${name}/SKILL.md) of \`${name}\`.\n`;

export async function prepare(code) {
  await code.openFolder(code.demo, { [LINKING]: linkTo("stock-count") });
}

export const steps = {
  async "our diagnostic and our hint appear"(code) {
    await code.open(NOTES);
    await code.see(".view-line", "listing 15 · file");
    await code.keyboard.press("Control+Shift+M");
    // VS Code has findings of its own for skills, so look for our source and code.
    await code.see(".markers-panel .monaco-list-row", "skill-lsp misspelled-field");
  },

  async "as Markdown, a skill gets our findings alone"(code) {
    await code.see(".markers-panel .monaco-list-row", "is not supported in skill files");
    code.write("Machine", { "files.associations": { "SKILL.md": "markdown" } });
    await code.miss(".markers-panel .monaco-list-row", "is not supported in skill files");
    await code.see(".markers-panel .monaco-list-row", "skill-lsp misspelled-field");
  },

  // The picture of this step is docs/vscode.png.
  async "the status bar and the tree show costs and fates"(code) {
    await code.find(".pane-header", "Skills by Cost").click();
    await code.find(".pane-header", "orchard").click();
    await code.find(".customview-tree .monaco-list-row", "release-notes").locator(".monaco-tl-twistie").click();
    await code.see(".customview-tree .monaco-list-row", "Codex name only if installed");
    await code.find(".statusbar-item", "start-up tokens").click();
    await code.find(".quick-input-list .monaco-list-row", "Claude Code").click();
    await code.see(".view-line", "- frost-alerts: Turns");
    await code.see(".view-line", "listing 15 · file");
    // The status bar still has the focus and the pointer, and either keeps its tooltip over the findings.
    await code.find(".tab", "SKILL.md").click();
    await code.find(".view-line", "- frost-alerts: Turns").hover();
    await code.miss(".monaco-hover", "Started in orchard");
    await code.shoot("vscode");
    // A change of language that came later would close the list of suggestions.
    code.write("Machine", {});
    await code.see(".markers-panel .monaco-list-row", "is not supported in skill files");
    await code.keyboard.press("Control+j");
    await code.command("View: Close All Editor Groups");
  },

  async "the menu action changes the file"(code) {
    await code.open("AGENTS.md", 5);
    await code.codeAction("Regenerate the skill menu");
    await code.save("- frost-alerts: ", () => code.read("AGENTS.md").includes("- frost-alerts: "));
  },

  async "completion offers a field"(code) {
    await code.open(NOTES, 5);
    await code.keyboard.press("Control+Shift+Enter");
    await code.keyboard.type("when");
    await code.keyboard.press("Control+Space");
    await code.see(".suggest-widget .monaco-list-row.focused", "when_to_use");
    await code.keyboard.press("Enter");
    await code.keyboard.type("Before a tag.");
    await code.save("when_to_use: Before a tag.", () => code.read(NOTES).includes("\nwhen_to_use: Before a tag.\n"));
  },

  async "what the agent sees follows an edit"(code) {
    await code.command("skill-lsp: Show What the Agent Sees");
    await code.find(".quick-input-list .monaco-list-row", "Claude Code").click();
    await code.see(".view-line", "- frost-alerts: Turns");
    await code.open(NOTES, 5, 14);
    await code.keyboard.type("Always. ");
    await code.see(".view-line", "for the - Always.");
    await code.shoot("context");
    await code.command("View: Close Editors in Other Groups");
  },

  async "rename moves the folder and every mention"(code) {
    await code.open("skills/stock-count/SKILL.md", 2, 9);
    await code.keyboard.press("F2");
    await code.page.locator(".rename-box input").fill("inventory");
    await code.keyboard.press("Enter");
    await code.see(".breadcrumbs-control", "skills inventory");
    await code.save("name: inventory", () => code.read("skills/inventory/SKILL.md").includes("name: inventory") && code.read(NOTES).includes("`inventory`"));
    await until("the menu", () => code.read("AGENTS.md").includes("- inventory: "));
    await until("the link", () => code.read(LINKING) === linkTo("inventory"));
    assert(!code.has("skills/stock-count"));
  },

  async "one undo takes the rename back"(code) {
    await code.open("skills/inventory/SKILL.md");
    await code.keyboard.press("Control+z");
    await code.see(".breadcrumbs-control", "skills stock-count");
    await code.save("name: stock-count", () => code.read("skills/stock-count/SKILL.md").includes("name: stock-count") && code.read(NOTES).includes("`stock-count`"));
  },

  async "a manifest is checked as it is typed"(code) {
    writeFiles(code.project, { "extension/gemini-extension.json": '{"name": "orchard", "version": "1.0.0"}\n' });
    await code.open("extension/gemini-extension.json", 1, 15);
    await code.keyboard.type(" ");
    await code.keyboard.press("Control+Shift+M");
    await code.see(".markers-panel .monaco-list-row", "skill-lsp invalid-manifest");
    await code.command("File: Save All Files");
  },

  async "a new skill starts from the skeleton"(code) {
    await code.newSkill("pruning", "The skill's name");
    await code.save("name: pruning", () => code.read("skills/pruning/SKILL.md").includes("name: pruning"));
    await code.command("skill-lsp: Insert or Regenerate the Skill Menu");
    await until("the menu", () => code.read("AGENTS.md").includes("- pruning: "));
  },
};
