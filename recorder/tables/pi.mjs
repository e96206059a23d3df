// pi's own reader of `mcp.json`. A session says nothing of a server that it left out.
import { join } from "node:path";
import process from "node:process";

import { serve } from "./loaders.mjs";

const { loadMcpConfig } = await import(join(process.argv[2], "dist/extensions/mcp/config.js"));

await serve({
  servers({ cwd }) {
    const { servers, errors } = loadMcpConfig({ cwd, agentDir: join(cwd, "none"), projectTrusted: true });
    return { names: servers.map((server) => server.name), errors };
  },
});
