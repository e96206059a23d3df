// Written by `skill-lsp init --hook pi`. Tells the model of the faults that its edit made.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";

const TOOLS = ["write", "edit", "bash", "powershell"];

export default function (pi) {
  const earlier = new Map();
  pi.on("tool_call", async ({ toolName, toolCallId, input }, { cwd }) => {
    if (!TOOLS.includes(toolName) || typeof input.path !== "string") return;
    const read = readFile(resolve(cwd, input.path), "utf8");
    earlier.set(toolCallId, await read.then((original) => ({ original })).catch(() => ({ created: true })));
  });
  pi.on("tool_result", async ({ toolName, toolCallId, input, content }, { cwd }) => {
    if (!TOOLS.includes(toolName)) return;
    const event = { cwd, tool: toolName, args: input, ...earlier.get(toolCallId) };
    earlier.delete(toolCallId);
    const text = await new Promise((done) => {
      const child = execFile("skill-lsp", ["hook", "pi"], { timeout: 10_000 }, (_, printed) => done(printed));
      child.stdin?.on("error", () => {}).end(JSON.stringify(event));
    });
    return text ? { content: [...content, { type: "text", text }] } : undefined;
  });
}
