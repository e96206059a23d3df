// Gemini CLI's own loaders. Its sessions do not say what they left out.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

import { loadedHandlers, serve, startedServers } from "./loaders.mjs";

const bundle = process.argv[2];
const read = (name) => readFileSync(join(bundle, name), "utf8");
// The bundle has several builds, and the chunks' names are hashes.
const entry = read(read("gemini.js").match(/gemini-\w+\.js/)[0]);
const chunks = readdirSync(bundle).filter((name) => name.startsWith("chunk-") && entry.includes(name));
const gemini = {};
for (const name of chunks) {
  Object.assign(gemini, await import(join(bundle, name)));
}

const config = (cwd) => ({
  isTrustedFolder: () => true,
  getFolderTrust: () => false,
  getProjectRoot: () => cwd,
  getExtensions: () => [],
  getDisabledHooks: () => [],
  emitMcpDiagnostic() {},
  sanitizationConfig: { allowedEnvironmentVariables: [], blockedEnvironmentVariables: [] },
  storage: new gemini.Storage(cwd),
});

await serve({
  schema: () => ({
    settings: gemini.getSettingsSchema(),
    tools: [...gemini.ALL_BUILTIN_TOOL_NAMES, ...Object.keys(gemini.TOOL_LEGACY_ALIASES)],
    // They are not exported.
    definitions: chunks
      .map((name) => read(name).match(/^var SETTINGS_SCHEMA_DEFINITIONS = (\{$.*?^\});/ms)?.[1])
      .filter(Boolean)
      .map((text) => new Function("AuthProviderType", `return ${text}`)(gemini.AuthProviderType))[0],
  }),
  async settings({ cwd }) {
    const { errors, workspace } = gemini.loadSettings(cwd);
    const { hooks, mcpServers } = workspace.settings;
    return {
      errors: errors.map((error) => error.message),
      servers: await startedServers(mcpServers, (name, it) => gemini.createTransport(name, it, false, config(cwd))),
      handlers: loadedHandlers(hooks, new gemini.HookRegistry(config(cwd))),
    };
  },
  events: () => Object.values(gemini.HookEventName),
  agents: async ({ cwd }) => (await gemini.loadAgentsFromDirectory(join(cwd, ".gemini/agents"))).agents.length,
  commands: async ({ cwd }) =>
    (await new gemini.FileCommandLoader(config(cwd)).loadCommands(new globalThis.AbortController().signal)).length,
});
