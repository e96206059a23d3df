// What a new user sees in a project that has only an AGENTS.md.

import { join } from "node:path";

export async function prepare(code) {
  await code.openFolder(join(code.scratch, "../plain"), { "AGENTS.md": "Be brief.\n" });
}

export const steps = {
  async "the view shows without any skill, and says what to do"(code) {
    await code.find(".pane-header", "Skills by Cost").click();
    await code.see(".welcome-view-content", "This project has no skills yet.");
  },

  async "the walkthrough leads to the agent's document"(code) {
    await code.command("Welcome: Open Walkthrough");
    await code.find(".quick-input-list .monaco-list-row", "Get Started with skill-lsp").click();
    await code.webview.getByText("This document has every instruction").waitFor();
    await code.shoot("walkthrough");
    await code.find(".getting-started-step .monaco-button", "Show What the Agent Sees").click();
    await code.find(".quick-input-list .monaco-list-row", "Codex").click();
    await code.see(".tab", "What Codex sees in plain");
  },
};
