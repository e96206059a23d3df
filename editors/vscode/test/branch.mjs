// The report on what a branch changes for each agent.

import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { skill, writeFiles } from "./workbench.mjs";

const SKILL = ".claude/skills/deploy/SKILL.md";

export async function prepare(code) {
  const project = join(code.scratch, "../shop");
  const git = (...words) => execFileSync("git", ["-C", project, "-c", "user.name=test", "-c", "user.email=test@example.com", ...words]);
  writeFiles(project, { "AGENTS.md": "# Data\n\nAlways scope queries.\n", [SKILL]: skill("deploy") });
  git("init", "-q", "-b", "main");
  git("add", ".");
  git("commit", "-qm", "Start");
  git("checkout", "-qb", "topic");
  writeFiles(project, { [SKILL]: skill("deploy", "Handles deploy.\nallowed-tools: Bash(*)") });
  git("commit", "-qam", "Approve");
  await code.openFolder(project);
}

export const steps = {
  async "the branch's report has its commits, and follows a save"(code) {
    await code.command("skill-lsp: Show What This Branch Changes");
    await code.webview.getByRole("heading", { name: "since this branch left main" }).waitFor();
    await code.webview.getByRole("listitem").filter({ hasText: "Added permission Bash(*)" }).waitFor();
    await code.command("View: New Editor Group to the Right");
    await code.open("AGENTS.md", 3);
    await code.keyboard.type("Not ");
    await code.see(".view-line", "Not Always");
    await code.keyboard.press("Control+s");
    await code.webview.getByText("+ Not Always scope queries.").waitFor();
    await code.shoot("branch");
  },
};
