// The status bar, the tree, the agent's document, the cost page and the settings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";

import { skill, until, writeFiles } from "./workbench.mjs";

const ROW = ".customview-tree .monaco-list-row";
const STATUS = ".statusbar-item";
const NOTICE = ".notification-list-item";
const BODY = "\n## Steps\n\nPrune.\n";

export async function prepare(code) {
  const files = { "skill-lsp.toml": "targets = ['claude-code', 'codex']\n", "AGENTS.md": "# Orchard\n\nBe brief.\n", "src/CLAUDE.md": "Keep it small.\n", "src/main.py": "pass\n" };
  for (let number = 100; number < 500; number += 1) {
    const name = `fruit-tree-pruning-${number}`;
    files[`.claude/skills/${name}/SKILL.md`] = skill(name, `Prunes row ${number}.${" Thins its fruit.".repeat(16)}`, BODY.repeat(1 + (number % 40)));
  }
  files["skills/unshipped/SKILL.md"] = skill("unshipped", undefined, BODY.repeat(90));
  writeFiles(code.scratch, { ".claude/skills/mine/SKILL.md": skill("mine", undefined, BODY.repeat(80)) });
  await code.openFolder(join(code.scratch, "../crowded"), files);
}

/** From 0 for black to 255 for white. */
function brightness(locator, property) {
  return locator.evaluate((element, name) => Number(element.ownerDocument.defaultView.getComputedStyle(element)[name].match(/\d+/g)[1]), property);
}

export const steps = {
  async "a library's skill is listed only if installed, and the home folder has a switch"(code) {
    await code.find(".pane-header", "Skills by Cost").click();
    await code.find(".pane-header", "crowded").first().click();
    await code.find(ROW, "unshipped").locator(".monaco-tl-twistie").click();
    await code.see(ROW, "Claude Code listed if installed");
    await code.see(ROW, "mine");
    await code.command("skill-lsp: Leave Out the Home Folder");
    await code.miss(ROW, "mine");
    await code.see(".pane-header", "without home");
    await code.command("skill-lsp: Include the Home Folder");
    await code.see(ROW, "mine");
  },

  async "the skills that lose their description are counted, marked and filtered"(code) {
    const { skills } = JSON.parse(execFileSync(process.env.SKILL_LSP, ["context", code.project, "--agent", "claude-code", "--format", "json"]));
    const count = skills.filter(({ name, description }) => name.startsWith("fruit") && !description).length;
    assert(count > 50);
    await code.find(STATUS, `${count} skills cut`).click();
    await code.see(NOTICE, "Setting skillListingBudgetFraction to");
    await code.shoot("advice");
    await code.find(NOTICE, "Claude Code").getByRole("button", { name: "Show the Skills" }).click();
    await code.command("Notifications: Clear All Notifications");
    await code.see(".pane-body .message", `Claude Code: ${count} name only.`);
    await code.miss(ROW, "unshipped");
    const rows = code.page.locator(ROW);
    await until("only marked rows", async () => (await rows.count()) > 5 && (await rows.count()) === (await rows.filter({ hasText: "name only", has: code.page.locator(".codicon-warning") }).count()));
    await code.shoot("cut");
    await code.command("skill-lsp: Show All Skills");
    await code.see(ROW, "unshipped");
  },

  async "a line of the agent's document leads to its skill"(code) {
    const [, figure] = /Claude Code (≈[\d,]+) start-up/.exec(await code.find(STATUS, "start-up tokens").innerText());
    await code.find(STATUS, "start-up tokens").click();
    await code.see(".quick-input-list .monaco-list-row", "Copilot CLI");
    await code.find(".quick-input-list .monaco-list-row", "Claude Code").click();
    await code.see(".tab", "What Claude Code sees in crowded");
    await code.see(".view-line", `${figure} tokens at start-up`);
    await code.see(".view-line", "skillListingBudgetFraction");
    await code.find(".view-line", "- fruit-tree-pruning-100: Prunes").click({ position: { x: 40, y: 8 } });
    await code.shoot("document");
    await code.keyboard.press("F12");
    await code.see(".view-line", "name: fruit-tree-pruning-100");
    await code.command("View: Close All Editor Groups");
  },

  async "the agent's document is for the folder of a source file"(code) {
    await code.open("src/main.py");
    await code.command("skill-lsp: Show What the Agent Sees");
    await code.find(".quick-input-list .monaco-list-row", "Claude Code").click();
    await code.see(".view-line", "sees in src");
    await code.see(".tab", "sees in src");
    await code.command("View: Close All Editor Groups");
  },

  async "the cost page is one live tab, whose rows open their files"(code) {
    await code.command("skill-lsp: Show the Cost Page");
    await code.command("skill-lsp: Show the Cost Page");
    await code.webview.getByText("Claude Code: skill listing").waitFor();
    assert.equal(await code.page.locator(".tab", { hasText: "Token cost" }).count(), 1);
    assert.deepEqual((await code.webview.locator("h3").allInnerTexts()).map((text) => text.split(" ")[0]), ["Claude", "Codex"]);
    const [, total] = /Claude Code (≈[\d,]+) start-up/.exec(await code.find(STATUS, "start-up tokens").innerText());
    assert.equal(await code.webview.locator("section b").first().innerText(), `${total} tokens`);
    await code.shoot("cost");
    await code.webview.locator(".map").scrollIntoViewIfNeeded();
    assert.equal(await code.webview.locator(".map a b:visible").count(), await code.webview.locator(".map a").count());
    await code.shoot("cost-map");
    await code.webview.locator("td a", { hasText: "AGENTS.md" }).click();
    await code.see(".view-line", "Be brief.");
    const figure = () => code.webview.locator("table").first().innerText();
    const before = await figure();
    await code.find(".view-line", "Be brief.").click();
    await code.keyboard.type(" Always.");
    await until("a new figure", async () => (await figure()) !== before);
    await code.save("Always.", () => code.read("AGENTS.md").includes("Always."));
  },

  async "in half an editor no name wraps, and the colours are the theme's"(code) {
    const name = code.webview.locator("td a", { hasText: "fruit-tree-pruning" }).first();
    assert.equal(await name.evaluate((link) => link.getClientRects().length), 1);
    const body = code.webview.locator("body");
    assert((await brightness(body, "color")) > 170 && (await brightness(body, "backgroundColor")) < 60);
    await code.webview.locator("h1").scrollIntoViewIfNeeded();
    await code.shoot("cost-half");
    await code.page.emulateMedia({ colorScheme: "dark" });
    await code.command("Preferences: Toggle between Light/Dark Themes");
    await until("the light theme", async () => (await brightness(body, "color")) < 90 && (await brightness(body, "backgroundColor")) > 220);
    await code.shoot("cost-light");
  },

  async "a wrong server.path is named, and no view keeps old figures"(code) {
    await code.see(ROW, "unshipped");
    for (const [path, reason] of [[join(code.scratch, "missing"), "there is no such file"], ["/bin/cat", "it is not the skill-lsp binary"]]) {
      code.write("Machine", { "skill-lsp.server.path": path });
      await code.see(".notification-list-item", `${reason}. Correct the setting skill-lsp.server.path`);
      await code.command("Notifications: Clear All Notifications");
    }
    await code.see(STATUS, "skill-lsp is not running");
    await code.miss(STATUS, "skills cut");
    await code.miss(ROW, "unshipped");
    await code.webview.getByText("The skill-lsp server is not running.").waitFor();
    code.write("Machine", {});
    await code.see(STATUS, "skills cut");
    await code.command("View: Close All Editor Groups");
  },

  async "a server that dies is started again"(code) {
    await code.open("AGENTS.md");
    const before = await code.find(STATUS, "start-up tokens").innerText();
    for (const id of code.servers()) {
      process.kill(id, "SIGKILL");
    }
    await code.keyboard.type("More words. ");
    await until("a new figure", async () => (await code.find(STATUS, "start-up tokens").innerText()) !== before);
    await code.save("More words.", () => code.read("AGENTS.md").includes("More words."));
  },

  async "the menu's price is said before it is inserted"(code) {
    await code.command("skill-lsp: Insert or Regenerate the Skill Menu");
    await code.see(".quick-input-title", "tokens to every turn, though Claude Code already describes");
    await code.shoot("price");
    await code.find(".quick-input-list .monaco-list-row", "Cancel").click();
    assert(!code.read("AGENTS.md").includes("skill-lsp:"));
  },

  async "the advice raises the budget, and no skill is cut any more"(code) {
    await code.find(STATUS, "skills cut").click();
    await code.find(NOTICE, "Claude Code").getByRole("button", { name: "Raise the Budget" }).click();
    await until("the setting", () => JSON.parse(code.read(".claude/settings.json")).skillListingBudgetFraction > 0.01);
    await code.miss(STATUS, "skills cut");
  },

  async "a new skill in the home folder shows, and so does what the model does not get"(code) {
    await code.command("View: Close All Editor Groups");
    writeFiles(code.scratch, { ".claude/skills/hashed/SKILL.md": skill("hashed", "Fixes issue #12 at once.", BODY.repeat(100)) });
    await code.see(ROW, "hashed cut");
    writeFiles(code.project, { ".claude/skills/too/deep/SKILL.md": skill("deep", undefined, BODY.repeat(110)) });
    await code.find(ROW, "deep not found").locator(".codicon-warning").waitFor();
    await code.shoot("statuses");
    rmSync(join(code.scratch, ".claude"), { recursive: true });
    await code.miss(ROW, "hashed");
  },

  async "Settings shows every hint as on, and one click switches off only that one"(code) {
    await code.open("skills/unshipped/SKILL.md");
    await code.see(".view-line", "chars");
    await code.command("Preferences: Open User Settings");
    await code.page.locator(".settings-editor .suggest-input-container").click();
    await code.keyboard.type("skill-lsp.hints");
    await until("six ticks", async () => (await code.page.locator('.setting-item-contents[data-key^="skill-lsp.hints."] .setting-value-checkbox.checked').count()) === 6);
    await code.page.locator('.setting-item-contents[data-key="skill-lsp.hints.description"] .setting-value-checkbox').click();
    await until("the setting", () => code.read("../home/data/User/settings.json").includes("hints.description"));
    await code.keyboard.press("Escape");
    await code.command("View: Close All Editors");
    await code.open("skills/unshipped/SKILL.md");
    await code.see(".view-line", "· file");
    await code.miss(".view-line", "chars");
    code.resetSettings();
  },
};
