// Written by `skill-lsp init --hook opencode`. Tells the model of the faults that its edit made.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";

const TOOLS = ["write", "edit", "apply_patch", "bash"];

export const SkillLsp = async ({ directory }) => {
  const earlier = new Map();
  const ask = (event) =>
    new Promise((done) => {
      const child = execFile("skill-lsp", ["hook", "opencode"], { timeout: 10_000 }, (_, text) => done(text));
      child.stdin?.on("error", () => {}).end(JSON.stringify(event));
    });
  return {
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      if (!TOOLS.includes(tool) || typeof args.filePath !== "string") return;
      const state = await readFile(resolve(directory, args.filePath), "utf8").then(
        (original) => ({ original }),
        () => ({ created: true }),
      );
      earlier.set(callID, state);
    },
    "tool.execute.after": async ({ tool, callID, args }, result) => {
      if (!TOOLS.includes(tool)) return;
      const event = { cwd: resolve(directory, args.workdir ?? "."), tool, args, ...earlier.get(callID) };
      earlier.delete(callID);
      const text = await ask(event).catch(() => "");
      if (text) result.output += `\n\n${text}`;
    },
  };
};
