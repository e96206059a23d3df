import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const repository = join(import.meta.dirname, "../..");

export const binary = join(repository, "target/debug/skill-lsp");

/** A copy of the demo library that is removed when `test` ends. */
export function demo(test) {
  const folder = mkdtempSync(join(tmpdir(), "skill-lsp-"));
  cpSync(join(repository, "fixtures/demo"), folder, { recursive: true });
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}
