import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { renderBlock } from "../block.js";
import { openclaw, sidecar, teaching, until } from "./host.js";

const STORED = { id: "1", text: "List before reading." };

test("the first turn waits for the rules, and no rules inject nothing", async (t) => {
  const slow = await sidecar(t, { rules: () => sleep(50, { rules: "", items: [STORED] }) });
  assert.match(await openclaw(t, { serverUrl: slow.url }).turn(), /^- List before reading\.$/m);
  const empty = await sidecar(t);
  assert.equal((await openclaw(t, { serverUrl: empty.url }).begin()).injected, undefined);
});

test("a sidecar that hangs holds up no turn for good", async (t) => {
  const never = () => new Promise(() => {});
  const server = await sidecar(t, { rules: never, step: never });
  const host = openclaw(t, { serverUrl: server.url });
  assert.equal(await host.turn(), "");
  // A later turn is ready before any timer or socket has had a chance.
  assert.equal(await Promise.race([host.turn(), new Promise((resolve) => setImmediate(resolve, "late"))]), "");
});

test("a dead sidecar is logged once, and the rules that were loaded stay", async (t) => {
  const server = await sidecar(t);
  server.items = [STORED];
  const host = openclaw(t, { serverUrl: server.url });
  await host.begin();
  server.close();
  for (let n = 0; n < 5; n++) assert.match(await host.turn(), /List before reading/);
  await until(() => host.log.some((line) => line.includes("turns=5")));
  assert.equal(host.log.filter((line) => line.includes("does not answer")).length, 1);
});

test("another program on the sidecar's port is a line in the log", async (t) => {
  const server = await sidecar(t, { step: () => ({ reason: 7 }) });
  const host = openclaw(t, { serverUrl: server.url });
  await host.turn();
  await until(() => host.log.some((line) => line.includes("learning failed")));
  assert.equal(await host.turn(), "");
});

test("a rule that is removed elsewhere goes without a turn or a restart", async (t) => {
  const server = await sidecar(t, teaching("Use -v."));
  server.items = [STORED];
  const host = openclaw(t, { serverUrl: server.url });
  await host.turn();
  await until(async () => (await host.begin()).block.includes("Use -v."));
  [server.items, server.rejected] = [[], ["Use -v."]];
  await until(async () => (await host.begin()).block === "");
});

test("a new conversation drops tactical rules, keeps strategic ones and tells the sidecar", async (t) => {
  const server = await sidecar(t, teaching("Use -v.", "Use -q."));
  server.items = [STORED];
  const host = openclaw(t, { serverUrl: server.url });
  await host.turn();
  await until(async () => /List before reading\.\n- Use -v\.$/.test((await host.begin()).block));
  assert.match(await host.turn({ sessionId: "s2" }), /List before reading\.$/);
  await until(async () => (await host.begin({ sessionId: "s2" })).block.includes("Use -q."));

  // A reset may keep the session id.
  host.fire("before_reset", {}, { sessionKey: "agent:main:main" });
  assert.doesNotMatch((await host.begin({ sessionId: "s2" })).block, /Use/);
  await until(() => server.bodies("reset").length === 2);
  assert.deepEqual(
    server.bodies("reset").map((body) => body.task_id),
    ["s1", "s2"],
  );
});

test("a step outlasts ten seconds, and its rule is kept", async (t) => {
  const timeouts = t.mock.method(AbortSignal, "timeout");
  const server = await sidecar(t, teaching("Use -v."));
  await openclaw(t, { serverUrl: server.url }).turn();
  await until(() => server.bodies("step").length);
  assert.ok(Math.max(...timeouts.mock.calls.map((call) => call.arguments[0])) >= 300_000);
});

test("the cap counts rules, takes the oldest tactical ones and never a strategic one", () => {
  /** @type {(names: string, tactical: boolean) => import("../types.js").Rule[]} */
  const rules = (names, tactical) => [...names].map((text) => ({ id: text, text, tactical }));
  /** @type {(strategic: string, cap: number) => string} */
  const kept = (strategic, cap) =>
    renderBlock([...rules(strategic, false), ...rules("xyz", true)], cap)
      .split("\n- ")
      .slice(1)
      .join("");
  assert.equal(kept("ABC", 6), "ABCxyz");
  assert.equal(kept("ABC", 5), "ABCyz");
  assert.equal(kept("ABCDE", 5), "ABCDE");
  assert.equal(kept("ABCDEFG", 5), "ABCDEFG");
});

test("EvolveClaw's server gives its rules as Markdown", async (t) => {
  const server = await sidecar(t, { rules: () => ({ rules: "## Title\nLead:\n\n### A:\n- One\n\n### B:\n- Two\n" }) });
  assert.match(await openclaw(t, { serverUrl: server.url }).turn(), /wins\.\n- One\n- Two$/);
});

test("in lockstep each turn has exactly what the sidecar says then", async (t) => {
  const server = await sidecar(t, teaching("From a step's reply."));
  const host = openclaw(t, { serverUrl: server.url, lockstep: true, ignoreSessions: ["warmup"] });
  assert.equal(await host.turn({ sessionKey: "agent:main:WarmUp-1" }), "");
  assert.deepEqual(server.requests, []);

  server.items = Array.from({ length: 300 }, (_, n) => ({ id: `${n}`, text: `Rule ${n}.` }));
  assert.equal((await host.turn()).split("\n- ").length - 1, 300);
  await until(() => server.bodies("step").length);
  server.items = [STORED];
  assert.match(await host.turn(), /wins\.\n- List before reading\.$/);
  server.close();
  assert.equal(await host.turn(), "");
});
