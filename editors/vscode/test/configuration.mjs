// The agents' configuration files, in a folder that has nothing else.

import { join } from "node:path";

const CODEX = ".codex/config.toml";
const GEMINI = ".gemini/settings.json";

export async function prepare(code) {
  await code.openWindow(join(code.demo, "..", "settings"), { [CODEX]: 'sandbox_mode = "read_only"\n', [GEMINI]: "{\n\n}\n" });
}

export const steps = {
  async "a configuration in TOML is checked and fixed"(code) {
    await code.open(CODEX, 1, 19);
    await code.keyboard.press("Control+Shift+M");
    await code.see(".markers-panel .monaco-list-row", "skill-lsp invalid-value");
    await code.open(CODEX, 1, 19);
    await code.codeAction("Change to `read-only`");
    await code.save('"read-only"', () => code.read(CODEX).includes('"read-only"'));
  },

  async "hover explains its keys"(code) {
    await code.open(CODEX, 1, 4);
    await code.command("Show or Focus Hover");
    await code.see(".monaco-hover", "What commands may write to.");
    await code.keyboard.press("Escape");
  },

  async "a completed key in JSON gets its colon"(code) {
    await code.open(GEMINI, 2);
    await code.keyboard.type('"mcpServ');
    await code.keyboard.press("Control+Space");
    await code.see(".suggest-widget .monaco-list-row.focused", "mcpServers");
    await code.keyboard.press("Enter");
    await code.save('"mcpServers": {', () => /"mcpServers": \{\}\n/.test(code.read(GEMINI)));
  },
};
