import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { binary, demo } from "./demo.mjs";

test("the official client drives every tool", async (t) => {
  const cwd = demo(t);
  const client = new Client({ name: "interop", version: "1" });
  await client.connect(new StdioClientTransport({ command: binary, args: ["mcp"], cwd }));
  t.after(() => client.close());

  const unused = new Set((await client.listTools()).tools.map((tool) => tool.name));
  async function call(name, values, { fails = false } = {}) {
    unused.delete(name);
    const result = await client.callTool({ name, arguments: values });
    const text = result.content.map((block) => block.text).join("\n");
    assert.equal(result.isError ?? false, fails, text);
    return text;
  }
  const load = (values, expected) => call("load_skill_on_demand", { skill_name: "release-notes", ...values }, expected);

  assert.match(client.getInstructions(), /load_skill_on_demand/);
  assert.match(await call("search_skills", { query: "will it freeze overnight?" }), /^- frost-alerts: /);

  assert.match(await load({}), /^# Release notes[^]*## Write/);
  assert.match(await load({ response_format: "detailed" }), /^---\nname: release-notes/);
  assert.doesNotMatch(await load({ section: "Collect" }), /## Write/);
  assert.match(await load({ file: "references/style.md" }), /^# /);
  assert.match(await load({ file: "../../AGENTS.md" }, { fails: true }), /outside/);
  assert.match(await load({ skill_name: "release-note" }, { fails: true }), /release-notes/);
  appendFileSync(join(cwd, "skills/release-notes/SKILL.md"), "\nSign the tag.\n");
  assert.match(await load({}), /Sign the tag\./);

  const raw_json = JSON.stringify(Array(2).fill({ title: "Frost", labels: [], state: "open" }));
  assert.match(await call("format_concise_tool_output", { raw_json }), /^\[{"title":"Frost","state":"open"}/);
  assert.match(await call("format_concise_tool_output", { raw_json, only: ["state"] }), /^\[{"state":"open"}/);

  assert.match(await call("check_skills", { path: "skills/release-notes" }), /warning\[misspelled-field\]/);
  assert.deepEqual([...unused], []);
});
