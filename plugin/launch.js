// Starts `clawlab serve` as a child of OpenClaw, which hears its log and outlives it.

import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** @param {string} url */
export function isLoopback(url) {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/**
 * @param {import("./types.js").Api} api
 * @param {import("./types.js").Settings} settings
 * @param {(line: string) => void} log
 * @returns {{ready: Promise<unknown>, stop: () => void}}
 */
export function launch(api, { binaryPath, serverUrl, dataDir, token }, log) {
  const { hostname, port } = new URL(serverUrl);
  const stateDir = api.runtime?.state?.resolveStateDir() ?? join(homedir(), ".openclaw");
  const data = dataDir ?? process.env.EVOLVECLAW_SCOPE_DATA ?? join(stateDir, "clawlab", "scope_data");
  const args = ["serve", "--for-plugin", "--host", hostname, "--port", port || "80", "--data", data];
  const child = spawn(binaryPath, args, { env: { ...process.env, ...(token && { CLAWLAB_SIDECAR_TOKEN: token }) } });

  createInterface(child.stderr).on("line", log);
  const ready = new Promise((resolve) => {
    // Its one line on stdout is its address, printed once it listens.
    child.stdout.once("data", resolve);
    child.once("close", resolve);
    child.once("error", ({ message }) => {
      log(`cannot start the sidecar (${message}); set binaryPath, or run \`clawlab serve\` yourself`);
      resolve(undefined);
    });
  });
  // None of these may keep a one-shot `openclaw agent` from exiting.
  for (const handle of [child, child.stdin, child.stdout, child.stderr]) {
    /** @type {{unref?: () => void}} */ (handle).unref?.();
  }
  // The sidecar exits when its stdin closes, which also happens if OpenClaw is killed.
  return { ready, stop: () => void child.stdin.destroy() };
}
