// The time that the plugin's hooks take in one turn, against the sidecar whose URL is the argument.
// The turn has a 50 kB system prompt, 40 earlier messages and 10 tool results of 10 kB.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { openclaw } from "../../plugin/test/host.js";

const TURNS = 300;

/** @param {number} length */
const content = (length) => [{ type: "text", text: "some words ".repeat(length / 11) }];
const systemPrompt = "You are a careful assistant. ".repeat(1750);
const earlier = Array.from({ length: 40 }, (_, n) => ({ role: n % 2 ? "assistant" : "user", content: content(1000) }));
const tool = { toolName: "exec", params: { command: "cat report.md" }, result: { content: content(10_000) } };

const host = openclaw(undefined, { serverUrl: process.argv[2] });
// As in a gateway, which loads the rules when it starts.
await host.begin();

/** @type {number[]} */
const times = [];
for (let n = 0; n < TURNS; n++) {
  const started = performance.now();
  const turn = await host.begin({}, "Summarise the report.", earlier);
  host.fire("llm_input", { systemPrompt }, { sessionKey: "agent:main:main" });
  for (let calls = 0; calls < 10; calls++) turn.tool(tool);
  await turn.end();
  times.push(performance.now() - started);
  assert.ok(turn.block, "the turn got rules");
  await sleep(10);
}
times.sort((a, b) => a - b);
/** @param {number} share */
const at = (share) => times[Math.floor(TURNS * share)]?.toFixed(2);
console.log(`the plugin's time in a turn: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
host.service.stop();
