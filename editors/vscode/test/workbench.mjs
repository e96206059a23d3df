// VS Code, as code-server, in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

const PORT = Number(process.env.CODE_SERVER_PORT ?? 18765);
const PATIENCE_MS = 60_000;

export async function until(what, isReached) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(200)) {
    if (await Promise.resolve().then(isReached).catch(() => false)) {
      return;
    }
  }
  throw new Error(`Timed out waiting for ${what}`);
}

export async function openBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium || command -v chromium-browser"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export class Workbench {
  static async start(scratch, project, vsix) {
    const workbench = new Workbench();
    Object.assign(workbench, { project, data: join(scratch, "data") });
    workbench.write("User", {
      "workbench.startupEditor": "none",
      "workbench.colorTheme": "Default Dark Modern",
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "chat.disableAIFeatures": true,
      "editor.minimap.enabled": false,
      "files.autoSave": "off",
    });
    const folders = ["--user-data-dir", workbench.data, "--extensions-dir", join(scratch, "extensions")];
    execFileSync("code-server", [...folders, "--install-extension", vsix]);
    const flags = ["--auth", "none", "--bind-addr", `127.0.0.1:${PORT}`, "--disable-workspace-trust", "--disable-telemetry", "--disable-update-check"];
    workbench.server = spawn("code-server", [...folders, ...flags], { detached: true, stdio: "ignore" });
    await until("code-server", async () => (await fetch(`http://127.0.0.1:${PORT}/healthz`)).ok);
    workbench.browser = await openBrowser();
    workbench.page = await workbench.browser.newPage({ viewport: { width: 1360, height: 760 } });
    workbench.page.setDefaultTimeout(PATIENCE_MS);
    await workbench.page.goto(`http://127.0.0.1:${PORT}/?folder=${encodeURIComponent(project)}`);
    await workbench.page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return workbench;
  }

  async stop() {
    await this.browser?.close();
    process.kill(-this.server.pid);
  }

  /** Replaces the `User` or `Machine` settings. */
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

  /** Types into the quick input and takes the row with `row`. Results may take a while to come. */
  async quickOpen(typed, row) {
    await until(`"${row}" in the quick input`, async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(typed, { timeout: 3000 });
      await this.find(".quick-input-list .monaco-list-row", row).click({ timeout: 3000 });
      return true;
    });
  }

  command(title) {
    return this.quickOpen(`>${title}`, title);
  }

  async open(path, line = 1, column = 1) {
    await this.quickOpen(`${path}:${line}:${column}`, path.split("/").pop());
    await this.see(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  async codeAction(title) {
    await until(`the action "${title}"`, async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      await this.find(".action-widget .monaco-list-row.focused", title).waitFor({ timeout: 3000 });
      return true;
    });
    await this.page.keyboard.press("Enter");
  }
}
