// VS Code, as code-server, in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

const PORT = Number(process.env.CODE_SERVER_PORT ?? 18765);
const SLOWDOWN = Number(process.env.SLOWDOWN || 1);
const PATIENCE_MS = 90_000;
/** For one attempt at something that is tried again. */
const ATTEMPT = { timeout: 20_000 };
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.reduceMotion": "on",
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
};

export async function until(what, isReached) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(200)) {
    if (await Promise.resolve().then(isReached).catch(() => false)) {
      return;
    }
  }
  throw new Error(`Timed out waiting for ${what}`);
}

async function openBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export const skill = (name, description = `Handles ${name}.`, body = "") => `---\nname: ${name}\ndescription: ${description}\n---\n${body}`;

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export class Workbench {
  /** `scratch` is the home folder too. */
  static async start({ scratch, demo, vsix, screenshots }) {
    const workbench = new Workbench();
    Object.assign(workbench, { scratch, demo, screenshots, data: join(scratch, "data") });
    workbench.resetSettings();
    const folders = ["--user-data-dir", workbench.data, "--extensions-dir", join(scratch, "extensions")];
    execFileSync("code-server", [...folders, "--install-extension", vsix]);
    const flags = ["--auth", "none", "--bind-addr", `127.0.0.1:${PORT}`, "--disable-workspace-trust", "--disable-telemetry", "--disable-update-check"];
    workbench.server = spawn("code-server", [...folders, ...flags], { detached: true, stdio: "ignore" });
    await until("code-server", async () => (await fetch(`http://127.0.0.1:${PORT}/healthz`)).ok);
    workbench.browser = await openBrowser();
    return workbench;
  }

  /** `openWindow` for a project with skills, whose view shows that the server has started. */
  async openFolder(...parameters) {
    await this.openWindow(...parameters);
    await this.find(".pane-header", "Skills by Cost").waitFor({ timeout: 3 * PATIENCE_MS });
  }

  /** A new window on `project`, which gets these files first. */
  async openWindow(project, files = {}, address = `folder=${encodeURIComponent(project)}`) {
    writeFiles(project, files);
    if (this.page) {
      // A window that is left, and not just cut off, ends its extensions at once.
      await this.page.goto("about:blank");
      await this.page.close();
    }
    this.project = project;
    this.page = await this.browser.newPage({ viewport: { width: 1360, height: 760 }, colorScheme: "light" });
    this.keyboard = this.page.keyboard;
    this.page.setDefaultTimeout(PATIENCE_MS);
    // Now and then VS Code opens a workspace file without its folders, and stays so.
    await until("the files in the Explorer", async () => {
      await this.page.goto(`http://127.0.0.1:${PORT}/?${address}`);
      await this.page.locator(".sidebar .pane-header").first().waitFor();
      await this.page.locator(".explorer-folders-view .monaco-list-row").first().waitFor(ATTEMPT);
      return true;
    });
    const devtools = await this.page.context().newCDPSession(this.page);
    await devtools.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  }

  read(path) {
    return readFileSync(join(this.project, path), "utf8");
  }

  has(path) {
    return existsSync(join(this.project, path));
  }

  shoot(name) {
    return this.page.screenshot({ path: join(this.screenshots, `${name}.png`), animations: "disabled" });
  }

  /** What a screenshot would show, for a log. */
  async describe() {
    const parts = {
      focus: ":focus",
      tabs: ".tab",
      editor: ".editor-group-container.active .view-line",
      suggestions: ".suggest-widget.visible",
      messages: ".notification-list-item, .monaco-dialog-box",
    };
    const read = (elements) => elements.sort((a, b) => a.offsetTop - b.offsetTop).map((element) => element.ariaLabel ?? element.innerText);
    return Object.fromEntries(await Promise.all(Object.entries(parts).map(async ([part, selector]) => [part, await this.page.locator(selector).evaluateAll(read)])));
  }

  /**
   * Waits for an edit to show as `text`, saves once, and waits for the disk.
   * Not auto-save, which can write a file back to its old folder while a rename moves that.
   */
  async save(text, isOnDisk) {
    await this.see(".editor-group-container.active .view-line", text);
    await this.command("File: Save All Files");
    await until(`"${text}" on disk`, isOnDisk);
  }

  /** The content of the cost page. */
  get webview() {
    return this.page.frameLocator("iframe.webview").frameLocator("iframe#active-frame");
  }

  /** Puts the user's settings back, for the next window. */
  resetSettings() {
    this.write("User", SETTINGS);
  }

  async stop() {
    await this.browser?.close();
    process.kill(-this.server.pid);
  }

  /** The ids of the language servers that this editor has started. */
  servers() {
    const rows = execFileSync("ps", ["-o", "pid=,comm=", "--sid", String(this.server.pid)], { encoding: "utf8" });
    return [...rows.matchAll(/(\d+) skill-lsp/g)].map(([, id]) => Number(id));
  }

  /** Replaces the `User` or `Machine` settings. They apply a second or so later: wait for their effect. */
  write(scope, settings) {
    mkdirSync(join(this.data, scope), { recursive: true });
    writeFileSync(join(this.data, scope, "settings.json"), JSON.stringify(settings));
  }

  /** The editor draws spaces as no-break spaces. */
  find(selector, text) {
    const pattern = new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll(" ", "\\s*"));
    return this.page.locator(selector).filter({ hasText: pattern }).first();
  }

  see(selector, text) {
    return this.find(selector, text).waitFor();
  }

  miss(selector, text) {
    return this.find(selector, text).waitFor({ state: "hidden" });
  }

  /** Types into the quick input and takes the row with `row`. Results may take a while to come. */
  async quickOpen(typed, row) {
    await until(`"${row}" in the quick input`, async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(typed, ATTEMPT);
      await this.find(".quick-input-list .monaco-list-row.focused", row).waitFor(ATTEMPT);
      return true;
    });
    await this.page.keyboard.press("Enter");
  }

  command(title) {
    return this.quickOpen(`>${title}`, title);
  }

  /** The tab and the breadcrumbs change first: a key is lost until the file's editor has the focus. */
  async open(path, line = 1, column = 1) {
    await this.quickOpen(`${path}:${line}:${column}`, basename(path));
    await this.page.locator(`.editor-group-container.active .monaco-editor[data-uri$="${join("/", path)}"]:focus-within`).waitFor();
    await this.see(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  /** The skeleton shows before its first placeholder is selected, which takes the focus once more. */
  async newSkill(name, prompt) {
    await this.command("skill-lsp: New Skill");
    await this.see(".quick-input-message", prompt);
    await this.keyboard.type(name);
    await this.keyboard.press("Enter");
    await this.see(".view-line", `name: ${name}`);
    await this.see(".statusbar-item", `(${"What it does".length} selected)`);
  }

  /** VS Code asks before some changes to several files. */
  async answerIfAsked(button) {
    await this.find(".monaco-dialog-box .monaco-button", button).click({ timeout: 3000 }).catch(() => undefined);
  }

  async codeAction(title) {
    await until(`the action "${title}"`, async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      await this.find(".action-widget .monaco-list-row.focused", title).waitFor({ timeout: 8000 });
      return true;
    });
    await this.page.keyboard.press("Enter");
  }
}
