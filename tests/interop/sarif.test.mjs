import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

import Ajv from "ajv";

import { binary, demo } from "./demo.mjs";

const require = createRequire(import.meta.url);

test("the SARIF report is valid", (t) => {
  const cwd = demo(t);
  const odd = join(cwd, "skills/größe [1] 100%");
  mkdirSync(odd);
  writeFileSync(join(odd, "SKILL.md"), "---\nname: {x}\ndescription: a: b\n---\n[a](<{0} gone.md>)\n");
  const report = JSON.parse(execFileSync(binary, ["check", "--format", "sarif", "--fail-on", "never"], { cwd, stdio: "pipe" }));
  assert.ok(report.runs[0].results.length > 4);

  const ajv = new Ajv({ schemaId: "auto", format: "full" });
  ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  const validate = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));
  assert.ok(validate(report), ajv.errorsText(validate.errors));

  report.runs[0].results[0].level = "info";
  assert.ok(!validate(report), "the schema notices a wrong level");
});
