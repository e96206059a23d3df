// Which folder a command acts on, and what it leaves on disk.

import assert from "node:assert/strict";
import { join } from "node:path";

import { skill, until } from "./workbench.mjs";

const MENU = "skill-lsp: Insert or Regenerate the Skill Menu";

export const steps = {
  async "in a workspace of several folders, commands act on the one that the user is in"(code) {
    const project = join(code.scratch, "../several");
    const files = {
      "all.code-workspace": JSON.stringify({ folders: [{ path: "app" }, { path: "app-web" }, { path: "bare" }] }),
      "app/skills/first/SKILL.md": skill("first"),
      "app-web/skills/second/SKILL.md": skill("second"),
      "bare/AGENTS.md": "Be brief.\n",
    };
    await code.openFolder(project, files, `workspace=${encodeURIComponent(join(project, "all.code-workspace"))}`);
    await code.open("skills/second/SKILL.md");
    await code.see(".statusbar-item", "app-web: ");
    await code.command("skill-lsp: Show the Cost Page");
    await code.webview.getByRole("heading", { name: "Token cost of app-web" }).waitFor();
    await code.command("View: Close All Editor Groups");
  },

  async "with no file open, a command asks for the folder"(code) {
    await code.command("skill-lsp: Show the Cost Page");
    await code.find(".quick-input-list .monaco-list-row", "bare").click();
    await code.webview.getByRole("heading", { name: "Token cost of bare" }).waitFor();
    await code.command("View: Close All Editor Groups");
  },

  async "a double click inserts one menu, and the new file is whole on disk"(code) {
    await code.open("skills/second/SKILL.md");
    const header = code.find(".pane-header", "Skills by Cost");
    await header.click();
    await header.hover();
    await header.getByRole("button", { name: "Insert or Regenerate" }).dblclick();
    await code.see(".notification-list-item", "app-web/AGENTS.md");
    await code.command(MENU);
    await code.see(".notification-list-item", "up to date");
    assert.equal(code.read("app-web/AGENTS.md").match(/- second: /g).length, 1);
    assert(!code.has("app/AGENTS.md"));
  },

  async "a menu that goes among unsaved edits is not said to be written"(code) {
    await code.open(join(code.project, "app/skills/first/SKILL.md"));
    await code.command(MENU);
    await code.see(".notification-list-item", "Wrote the skill menu in app/AGENTS.md");
    await code.open(join(code.project, "app/AGENTS.md"), 6, 3);
    await code.keyboard.type("a");
    await code.see(".view-line", "- afirst");
    await code.command(MENU);
    await code.see(".notification-list-item", "unsaved edits of app/AGENTS.md");
    await code.command("File: Save All Files");
    await code.open("skills/second/SKILL.md");
  },

  async "a new skill is whole on disk before it is saved"(code) {
    await code.newSkill("third", "in app-web/skills");
    assert.match(code.read("app-web/skills/third/SKILL.md"), /^---\nname: third\ndescription: What it does/);
    await code.command("File: Save All Files");
  },

  async "with no skills no menu is inserted"(code) {
    await code.open(join(code.project, "bare/AGENTS.md"));
    await code.command(MENU);
    await code.see(".notification-list-item", "There are no skills in `bare`");
    assert.equal(await code.page.locator(".monaco-dialog-box").count(), 0);
    assert.equal(code.read("bare/AGENTS.md"), "Be brief.\n");
  },

  async "a package that is opened alone is described, and gets the menu"(code) {
    const files = {
      "../../.git/HEAD": "",
      "../../AGENTS.md": "Be brief.\n",
      "../web/skills/other/SKILL.md": skill("other"),
      "skills/own/SKILL.md": skill("own"),
      "CLAUDE.md": `# Orchard\n\n## Migrations\n\n${"Never edit an old one. ".repeat(20)}\n\n## Style\n\nPlain.\n`,
    };
    await code.openFolder(join(code.scratch, "../mono/packages/api"), files);
    await code.see(".statusbar-item", "packages/api: ");
    await code.find(".pane-header", "Skills by Cost").click();
    await code.see(".customview-tree .monaco-list-row", "own");
    await code.miss(".customview-tree .monaco-list-row", "other");
    await code.command(MENU);
    await until("the menu", () => code.read("CLAUDE.md").includes("- own: "));
    assert.equal(code.read("../../AGENTS.md"), "Be brief.\n");
  },

  async "a section moves to a skill, which is whole on disk"(code) {
    await code.open("CLAUDE.md", 3);
    await code.codeAction("Move this section to");
    await until("the skill", () => code.read(".claude/skills/migrations/SKILL.md").includes("Never edit"));
    await code.command("File: Save All Files");
  },
};
