import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";
import { URL, fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { binary } from "./demo.mjs";

const tracker = fileURLToPath(new URL("tracker.mjs", import.meta.url));

async function connect(t, command, args) {
  const client = new Client({ name: "interop", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, stderr: "ignore" }));
  t.after(() => client.close());
  return client;
}

test("the wrapper stands between the official client and server", async (t) => {
  const direct = await connect(t, process.execPath, [tracker]);
  const wrapped = await connect(t, binary, ["mcp", "--wrap", "--", process.execPath, tracker]);
  const call = (client, name, values = {}, options) => client.callTool({ name, arguments: values }, options);

  const { tools } = await wrapped.listTools();
  assert.equal(tools.pop().name, "skill_lsp_full_result");
  assert.ok(tools.every((tool) => tool.inputSchema.properties.response_format.enum.includes("detailed")));

  const full = await call(direct, "list_issues");
  const [short, note] = (await call(wrapped, "list_issues")).content;
  const titles = (block) => JSON.parse(block.text).map((issue) => issue.title);
  assert.deepEqual(titles(short), titles(full.content[0]));
  assert.ok(short.text.length * 4 < full.content[0].text.length);
  const [, id] = note.text.match(/^Left out: .* id="(\w+)"\.$/);
  assert.deepEqual(await call(wrapped, "skill_lsp_full_result", { id }), full);
  assert.deepEqual(await call(wrapped, "list_issues", { response_format: "detailed" }), full);
  assert.deepEqual(await call(wrapped, "first_issue"), await call(direct, "first_issue"));

  const waiting = new globalThis.AbortController();
  await assert.rejects(call(wrapped, "wait", {}, { signal: waiting.signal, onprogress: () => waiting.abort() }));
  assert.equal((await call(wrapped, "outcome")).content[0].text, "cancelled");

  await assert.rejects(call(wrapped, "crash"), /the wrapped server .* has ended \(exit status: 3\)/);
});
