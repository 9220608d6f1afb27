import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { openclaw, sidecar, until } from "./host.js";

const own = { baseUrl: "http://127.0.0.1:9/v1", api: "openai-completions", apiKey: "own-key" };
/** @param {string} mode */
const signedIn = (mode) => ({ modelAuth: { resolveApiKeyForProvider: async () => ({ apiKey: "stored-key", mode }) } });

/**
 * What the plugin posts to `/configure`, as one line, or else what it logs.
 * @param {import("node:test").TestContext} t
 * @param {string | {primary: string}} model
 * @param {Partial<import("../types.js").Settings>} [settings]
 */
async function configured(t, model, settings = {}, runtime = signedIn("api-key")) {
  const server = await sidecar(t, {
    rules: () => ({ rules: "", learning: false }),
    health: () => ({ configured: false }),
  });
  const providers = { own, byName: { ...own, api: "anthropic-messages", apiKey: "OWN_KEY" } };
  const config = { agents: { defaults: { model } }, models: { providers } };
  const host = openclaw(t, { serverUrl: server.url, ...settings }, { config, runtime });
  host.service.start();
  await until(() => host.log.length);
  const [body] = server.bodies("configure");
  return body ? Object.values(body).join(" ") : `${host.log[0]}`;
}

test("the learner's model comes from OpenClaw's, be that a string or an object", async (t) => {
  assert.equal(await configured(t, "own/org/m"), "openai org/m own-key http://127.0.0.1:9/v1");
  assert.equal(await configured(t, { primary: "byName/m" }), "anthropic m stored-key http://127.0.0.1:9/v1");
  assert.equal(await configured(t, "anthropic/m", { scopeModel: "small" }), "anthropic small stored-key");
  assert.equal(await configured(t, "openrouter/x/m"), "litellm openrouter/x/m stored-key");
  assert.equal(await configured(t, "own/m", { scopeModel: "n", scopeApiKey: "k" }), "anthropic n k");
  assert.match(await configured(t, "alias"), /names no provider\/model/);
});

test("OpenClaw's key goes to no other endpoint, and a subscription's token nowhere", async (t) => {
  assert.equal(await configured(t, "own/m", { scopeBaseUrl: "http://127.0.0.1:8" }), "openai m  http://127.0.0.1:8");
  assert.match(await configured(t, "anthropic/m", {}, signedIn("oauth")), /no API key for anthropic/);
});

test("a sidecar that is started is logged, and ends with its owner", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "with space "));
  t.after(() => rmSync(folder, { recursive: true }));
  const [binaryPath, ended] = [join(folder, "clawlab"), join(folder, "ended")];
  const script = `#!/bin/sh\necho "$* $CLAWLAB_SIDECAR_TOKEN" >&2\necho ready\ncat\necho yes > "${ended}"\n`;
  writeFileSync(binaryPath, script, { mode: 0o755 });
  const server = await sidecar(t);
  server.close();

  const host = openclaw(t, {
    serverUrl: server.url,
    autoStartServer: true,
    binaryPath,
    dataDir: "/data",
    token: "secret",
  });
  assert.deepEqual([...host.log], [], "registering alone starts nothing");
  host.service.start();
  await until(() =>
    host.log.some((line) => /serve --for-plugin --host 127\.0\.0\.1 --port \d+ --data \/data secret$/.test(line)),
  );
  assert.ok(!existsSync(ended));
  host.service.stop();
  await until(() => existsSync(ended) && readFileSync(ended, "utf8"));
});

test("a missing program is a line in the log, and the turn goes on", async (t) => {
  const server = await sidecar(t);
  server.close();
  const host = openclaw(t, { serverUrl: server.url, autoStartServer: true, binaryPath: "/no/such/clawlab" });
  assert.equal(await host.turn(), "");
  assert.ok(host.log.some((line) => line.includes("cannot start the sidecar")));
});
