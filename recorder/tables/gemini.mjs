// Gemini CLI's own loaders, a question on each line. Its sessions do not say what they left out.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";

const bundle = process.argv[2];
const write = process.stdout.write.bind(process.stdout);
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

async function starts(name, server, cwd) {
  try {
    const transport = await gemini.createTransport(name, server, false, config(cwd));
    if (!server.url && !server.httpUrl) {
      await transport.start();
      await transport.close();
    }
    return true;
  } catch {
    return false;
  }
}

const methods = {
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
    const registry = new gemini.HookRegistry(config(cwd));
    registry.processHooksConfiguration(hooks ?? {}, "project");
    const servers = [];
    for (const [name, server] of Object.entries(mcpServers ?? {})) {
      if (await starts(name, server, cwd)) servers.push(name);
    }
    const isLoaded = (handler) => registry.getAllHooks().some((hook) => hook.config === handler);
    const listed = (value) => (Array.isArray(value) ? value : []);
    const handlers = Object.entries(hooks ?? {}).flatMap(([event, groups]) =>
      listed(groups).flatMap((group, at) =>
        listed(group?.hooks).flatMap((handler, index) => (isLoaded(handler) ? [[event, at, index]] : [])),
      ),
    );
    return { errors: errors.map((error) => error.message), servers, handlers };
  },
  events: () => Object.values(gemini.HookEventName),
  agents: async ({ cwd }) => (await gemini.loadAgentsFromDirectory(join(cwd, ".gemini/agents"))).agents.length,
  commands: async ({ cwd }) =>
    (await new gemini.FileCommandLoader(config(cwd)).loadCommands(new globalThis.AbortController().signal)).length,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  write(`\n${JSON.stringify({ id, result: await methods[method](params) })}\n`);
}
