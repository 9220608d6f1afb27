// Runs in a container without a network, as a user would: installs the plugin, starts the gateway,
// and talks to the agent. Its one argument is the clawlab program. A failed assertion fails it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { connect } from "../../../../relay/rpc.js";
import { STRATEGIC, TACTICAL, serveModel } from "./model.js";

const [MODEL_PORT, GATEWAY_PORT, TOKEN] = [18800, 18789, "gateway-token"];
const STATE = `${process.env.HOME}/.openclaw`;
const CONFIG = `${STATE}/openclaw.json`;
const SIDECAR = "http://127.0.0.1:5757";

let log = "";
process.on("exit", (code) => code && console.error(`The gateway's log ends:\n${log.slice(-6000)}`));

/**
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} probe
 */
async function until(what, probe) {
  for (let tries = 0; tries < 1200; tries++) {
    const value = await probe();
    if (value) return value;
    await sleep(100);
  }
  throw new Error(`waited in vain until ${what}`);
}

async function boot() {
  const quiet = ["SKIP_CHANNELS", "DISABLE_BONJOUR", "NO_RESPAWN", "SKIP_ACPX_RUNTIME"].map((name) => [
    `OPENCLAW_${name}`,
    "1",
  ]);
  const gateway = spawn("openclaw", ["gateway"], { env: { ...process.env, ...Object.fromEntries(quiet) } });
  for (const stream of [gateway.stdout, gateway.stderr]) stream.on("data", (text) => (log += text));
  const call = await until("the gateway answers", () => {
    assert.equal(gateway.exitCode, null);
    return connect(GATEWAY_PORT, TOKEN);
  });
  /**
   * @param {string} method
   * @param {object} params
   */
  async function rpc(method, params) {
    const answer = await call(method, params);
    assert.ok(answer.ok, JSON.stringify(answer));
  }
  return {
    rpc,
    stop: () => Promise.all([once(gateway, "close"), gateway.kill()]),
    /**
     * Gives the rules that the turn's first request held.
     * @param {string} key
     * @param {string} message
     */
    async say(key, message) {
      const before = prompts.agent.length;
      await rpc("agent", { message, agentId: "main", sessionKey: `agent:main:${key}`, idempotencyKey: randomUUID() });
      return rulesIn(prompts.agent.slice(before).find((prompt) => prompt.includes(message)));
    },
  };
}

/** @param {string | undefined} prompt */
function rulesIn(prompt) {
  assert.ok(prompt, "the model was not called");
  return [STRATEGIC, TACTICAL].filter((rule) => prompt.includes(`- ${rule}`));
}

const prompts = await serveModel(MODEL_PORT);
const provider = {
  baseUrl: `http://127.0.0.1:${MODEL_PORT}/v1`,
  apiKey: "mock-key",
  api: "openai-completions",
  models: [{ id: "m", name: "m", contextWindow: 200_000 }],
};
mkdirSync(STATE, { recursive: true });
writeFileSync(
  CONFIG,
  JSON.stringify({
    gateway: { mode: "local", bind: "loopback", auth: { mode: "token", token: TOKEN }, controlUi: { enabled: false } },
    update: { checkOnStart: false },
    agents: { defaults: { model: "mock/m", skipBootstrap: true, heartbeat: { every: "0m" } } },
    models: { providers: { mock: provider } },
  }),
);
execFileSync(String(process.argv[2]), ["plugin", "install"]);
const { token } = JSON.parse(readFileSync(CONFIG, "utf8")).plugins.entries.clawlab.config;
/** @type {(path: string) => Promise<any>} */
const sidecar = (path) =>
  fetch(SIDECAR + path, { headers: { authorization: `Bearer ${token}` } }).then(
    (response) => response.json(),
    () => undefined,
  );

let claw = await boot();
await until(
  "the plugin has started the sidecar and told it the model",
  async () => (await sidecar("/health"))?.configured,
);

assert.deepEqual(await claw.say("first", "Please RUN-MISSING."), []);
await until("a failing tool call leads to a rule", () => log.includes("learned the strategic rule"));
for (const seen of [
  /<user_message-\w+>[^<]*RUN-MISSING/,
  /\[exec\] \{"command"/,
  /\[exec\] missing-42/,
  /<answer-\w+>\nAll done\./,
  /<system_prompt-\w+>.{0,200}inside OpenClaw/s,
]) {
  assert.ok(seen.test(String(prompts.learner[0])), `the reflector did not see ${seen}`);
}
assert.deepEqual(await claw.say("first", "Please RUN-FLAKY."), [STRATEGIC]);
await until("a tactical rule is learned", () => log.includes("learned the tactical rule"));
assert.deepEqual(await claw.say("first", "Go on."), [STRATEGIC, TACTICAL]);

assert.deepEqual(await claw.say("second", "Hello there."), [STRATEGIC]);
await claw.rpc("sessions.reset", { key: "agent:main:first" });
assert.deepEqual(await claw.say("first", "Let us start afresh."), [STRATEGIC]);

await claw.say("third", "Please SPAWN-HELPER.");
const helper = await until("the sub-agent calls the model", () =>
  prompts.agent.find((prompt) => prompt.includes("HELPER-TASK") && !prompt.includes("SPAWN-HELPER")),
);
assert.deepEqual(rulesIn(helper), []);

const [{ id }] = (await sidecar("/rules/openclaw-agent")).items;
await claw.rpc("chat.send", {
  sessionKey: "agent:main:second",
  message: `/guidelines approve ${id}`,
  idempotencyKey: randomUUID(),
});
await until(
  "the chat command approves the rule",
  async () => (await sidecar("/rules/openclaw-agent")).items[0].approved,
);
assert.match(log, /clawlab: turns=5 learned=2 strategic=1/);
assert.equal((await sidecar("/stats/openclaw-agent")).total_steps_analyzed, 6, "only the owner's own turns teach");

await claw.stop();
await until("the sidecar ends with the gateway", async () => !(await sidecar("/health")));
claw = await boot();
assert.deepEqual(await claw.say("fourth", "Good morning."), [STRATEGIC]);
console.log("passed");
process.exit(0);
