// Usage: run.mjs SCRATCH PROJECT VSIX SCREENSHOTS. editors/test.sh sets all of these up.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { Workbench, until } from "./workbench.mjs";

const [scratch, project, vsix, screenshots] = process.argv.slice(2);
const NOTES = "skills/release-notes/SKILL.md";
const LINKING = "skills/frost-alerts/README.md";
const read = (path) => readFileSync(join(project, path), "utf8");
const linkTo = (name) => `See [the steps](../${name}/SKILL.md) of \`${name}\`.\n`;
writeFileSync(join(project, LINKING), linkTo("stock-count"));
const code = await Workbench.start(scratch, project, vsix);
const { keyboard } = code.page;
const shoot = (name, page = code.page) => page.screenshot({ path: join(screenshots, `${name}.png`) });

// Not auto-save, which can write a file back to its old folder while a rename moves that.
const untilSaved = (what, isReached) => until(what, () => code.command("File: Save All Files").then(isReached));

const steps = {
  async "our diagnostic and our hint appear"() {
    await code.open(NOTES);
    await code.see(".view-line", "listing 15 · file");
    await keyboard.press("Control+Shift+M");
    // VS Code has findings of its own for skills, so look for our source and code.
    await code.see(".markers-panel .monaco-list-row", "skill-lsp misspelled-field");
  },

  async "the status bar and the tree show costs and fates"() {
    await code.see(".statusbar-item", "start-up tokens");
    await code.find(".pane-header", "Skills by Cost").click();
    await code.find(".customview-tree .monaco-list-row", "release-notes").locator(".monaco-tl-twistie").click();
    await code.see(".customview-tree .monaco-list-row", "Codex name only");
    await shoot("vscode");
    await keyboard.press("Control+j");
  },

  async "the menu action changes the file"() {
    await code.open("AGENTS.md", 5);
    await code.codeAction("Regenerate the skill menu");
    await untilSaved("the menu", () => read("AGENTS.md").includes("- frost-alerts: "));
  },

  async "completion offers a field"() {
    await code.open(NOTES, 5);
    await keyboard.press("Control+Shift+Enter");
    await keyboard.type("when");
    await keyboard.press("Control+Space");
    await code.see(".suggest-widget .monaco-list-row.focused", "when_to_use");
    await keyboard.press("Enter");
    await keyboard.type("Before a tag.");
    await untilSaved("the field", () => read(NOTES).includes("\nwhen_to_use: Before a tag.\n"));
  },

  async "what the agent sees follows an edit"() {
    await code.command("skill-lsp: Show What the Agent Sees");
    await code.find(".quick-input-list .monaco-list-row", "Claude Code").click();
    await code.see(".view-line", "- frost-alerts: Turns");
    await code.open(NOTES, 5, 14);
    await keyboard.type("Always. ");
    await code.see(".view-line", "for the - Always.");
    await shoot("context");
    await code.command("View: Close Editors in Other Groups");
  },

  async "rename moves the folder and every mention"() {
    await code.open("skills/stock-count/SKILL.md", 2, 9);
    await keyboard.press("F2");
    await code.page.locator(".rename-box input").fill("inventory");
    await keyboard.press("Enter");
    await code.see(".breadcrumbs-control", "skills inventory");
    await untilSaved("the new name", () => read("skills/inventory/SKILL.md").includes("name: inventory") && read(NOTES).includes("`inventory`"));
    await untilSaved("the menu", () => read("AGENTS.md").includes("- inventory: "));
    await untilSaved("the link", () => read(LINKING) === linkTo("inventory"));
    assert(!existsSync(join(project, "skills/stock-count")));
  },

  async "one undo takes the rename back"() {
    await code.open("skills/inventory/SKILL.md");
    await keyboard.press("Control+z");
    await code.see(".breadcrumbs-control", "skills stock-count");
    await untilSaved("the old name", () => read("skills/stock-count/SKILL.md").includes("name: stock-count") && read(NOTES).includes("`stock-count`"));
  },

  async "a new skill starts from the skeleton"() {
    await code.command("skill-lsp: New Skill");
    await code.see(".quick-input-message", "The skill's name");
    await keyboard.type("pruning");
    await keyboard.press("Enter");
    await code.see(".view-line", "name: pruning");
    await untilSaved("the skill", () => read("skills/pruning/SKILL.md").includes("name: pruning"));
    await code.command("skill-lsp: Insert or Regenerate the Skill Menu");
    await untilSaved("the menu", () => read("AGENTS.md").includes("- pruning: "));
  },

  async "the cost page opens in a tab, and in a browser has a tile for each skill"() {
    await code.command("skill-lsp: Show the Cost Page");
    await code.page.frameLocator("iframe.webview").frameLocator("iframe").getByRole("heading", { name: /Token cost/ }).waitFor();
    const file = join(scratch, "cost.html");
    writeFileSync(file, execFileSync(process.env.SKILL_LSP, ["cost", "--format", "html", project]));
    const page = await code.browser.newPage({ viewport: { width: 1100, height: 1000 } });
    await page.goto(pathToFileURL(file).href);
    const tile = await page.locator(".map div", { hasText: "release-notes" }).last().boundingBox();
    assert(tile.width * tile.height > 5000);
    assert.equal(await page.locator(".bar").count(), 2);
    assert.match(await page.locator("h1 + p").innerText(), /^4 skills/);
    await shoot("cost", page);
    await page.close();
  },

  async "a missing binary is explained, and a restart brings the server back"() {
    code.write("Machine", { "skill-lsp.server.path": join(scratch, "missing") });
    await code.see(".notification-list-item", "skill-lsp cannot start");
    code.write("Machine", {});
    await code.command("skill-lsp: Restart the Server");
    await code.open("skills/frost-alerts/SKILL.md", 3, 14);
    await keyboard.type("A");
    await code.see(".view-line", "67/1,024 chars");
  },
};

try {
  for (const [name, step] of Object.entries(steps)) {
    await step();
    console.log(`VS Code: ${name}`);
  }
} catch (error) {
  await shoot("failure");
  throw error;
} finally {
  await code.stop();
}
