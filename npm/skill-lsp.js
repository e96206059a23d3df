#!/usr/bin/env node
// Starts the binary from the one optional package that npm installed for this system.
"use strict";

const { spawn } = require("node:child_process");

const platform = `skill-lsp-${process.platform}-${process.arch}`;

function fail(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(2);
}

function binary() {
  try {
    return require.resolve(`${platform}/skill-lsp${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(`the package ${platform} is not installed. Allow optional packages, or install skill-lsp with cargo.`);
  }
}

const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`cannot start ${child.spawnfile}: ${error.message}`));
child.on("exit", (code, signal) => {
  signals.forEach((name) => process.removeAllListeners(name));
  if (signal) {
    process.kill(process.pid, signal);
  }
  process.exitCode = code ?? 2;
});
