#!/usr/bin/env node
// Starts the binary, which is in the one optional dependency that fits this system.
"use strict";

const { spawn } = require("node:child_process");

const platformPackage = `@hostwright/${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  // The status of a missing program. To an agent's host, 2 would mean that a hook refuses the call.
  process.exit(127);
}

function findBinary() {
  try {
    return require.resolve(`${platformPackage}/hostwright${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    const isBuilt = platformPackage in require(`${__dirname}/package.json`).optionalDependencies;
    fail(
      isBuilt
        ? `${platformPackage} is not installed. Install it beside hostwright, and do not omit optional dependencies.`
        : `hostwright has no binary for ${process.platform} on ${process.arch}. Build it with Cargo.`,
    );
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`hostwright cannot be started: ${error.message}`));

// Ctrl-C reaches the binary by itself, which may need time to end what it has started.
process.on("SIGINT", () => {});
for (const signal of /** @type {const} */ (["SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("exit", (status, signal) => {
  if (!signal) process.exit(status ?? 1);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
