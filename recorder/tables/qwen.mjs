// Qwen Code's own loaders. Its sessions do not say what they left out.
import { readdirSync, readFileSync } from "node:fs";
import { registerHooks } from "node:module";
import { join } from "node:path";
import process from "node:process";

import { loadedHandlers, serve, startedServers } from "./loaders.mjs";

const NEEDED = [
  "loadSettings",
  "getSettingsSchema",
  "createTransport",
  "HookRegistry",
  "HookEventName",
  "V1_TO_V2_MIGRATION_MAP",
  "V2_TO_V3_BOOLEAN_MAP",
  "WORKSPACE_RESTRICTED_SETTING_KEYS",
];
const definedIn = (text) => NEEDED.filter((name) => new RegExp(`^(var|(async )?function) ${name}\\b`, "m").test(text));

// Not all of them are exported.
registerHooks({
  load(url, context, next) {
    const loaded = next(url, context);
    if (!url.includes("/chunks/")) return loaded;
    return { ...loaded, source: `${loaded.source}\nexport const probed = { ${definedIn(String(loaded.source))} };` };
  },
});
const qwen = {};
for (const path of readdirSync(process.argv[2]).map((name) => join(process.argv[2], name))) {
  if (definedIn(readFileSync(path, "utf8")).length) Object.assign(qwen, (await import(path)).probed);
}

await serve({
  schema: () => ({
    settings: qwen.getSettingsSchema(),
    translated: Object.keys(qwen.V1_TO_V2_MIGRATION_MAP),
    renamed: Object.keys(qwen.V2_TO_V3_BOOLEAN_MAP),
    only_at_home: qwen.WORKSPACE_RESTRICTED_SETTING_KEYS,
  }),
  async settings({ cwd }) {
    let loaded;
    try {
      loaded = qwen.loadSettings(cwd);
    } catch {
      return { errors: [], servers: [], handlers: [] };
    }
    const { hooks, mcpServers } = loaded.workspace.settings;
    return {
      errors: [],
      servers: await startedServers(mcpServers, (name, server) => qwen.createTransport(name, server, false)),
      handlers: loadedHandlers(hooks, new qwen.HookRegistry({})),
    };
  },
  events: () => Object.values(qwen.HookEventName),
});
