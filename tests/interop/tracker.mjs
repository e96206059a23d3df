// A server from the official SDK, for the wrapper to stand in front of.
import { readFileSync } from "node:fs";
import process from "node:process";
import { URL } from "node:url";

import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const issues = readFileSync(new URL("../../fixtures/issues.json", import.meta.url), "utf8");
const text = (text) => ({ content: [{ type: "text", text }] });
const server = new McpServer({ name: "tracker", version: "1" });
let cancelled;
const cancellation = new Promise((resolve) => (cancelled = resolve));

server.registerTool("list_issues", { inputSchema: z.strictObject({}) }, () => text(issues));
server.registerTool("first_issue", { outputSchema: z.looseObject({ node_id: z.string() }) }, () => {
  const [first] = JSON.parse(issues);
  return { ...text(JSON.stringify(first)), structuredContent: first };
});
server.registerTool("wait", {}, async ({ mcpReq }) => {
  mcpReq.signal.addEventListener("abort", () => cancelled(text("cancelled")));
  const params = { progressToken: mcpReq._meta.progressToken, progress: 1 };
  await mcpReq.notify({ method: "notifications/progress", params });
  return cancellation;
});
server.registerTool("outcome", {}, () => cancellation);
server.registerTool("crash", {}, () => process.exit(3));

await server.connect(new StdioServerTransport());
