// Usage: run.mjs SCRATCH DEMO VSIX SCREENSHOTS [SUITE...]. editors/test.sh sets all of these up.

import { Workbench } from "./workbench.mjs";

const SUITES = ["editing", "configuration", "views", "folders", "branch", "start", "undo"];

const [scratch, demo, vsix, screenshots, ...chosen] = process.argv.slice(2);
const code = await Workbench.start({ scratch, demo, vsix, screenshots });

for (const suite of chosen.length ? chosen : SUITES) {
  try {
    const { prepare, steps } = await import(`./${suite}.mjs`);
    await prepare?.(code);
    for (const [name, step] of Object.entries(steps)) {
      await step(code);
      console.log(`VS Code: ${name}`);
    }
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
    console.error(await code.describe());
    await code.shoot(`failure-${suite}`);
  }
}
await code.stop();
