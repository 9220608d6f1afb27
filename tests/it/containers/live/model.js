// A mock of an OpenAI-compatible provider that plays both the agent's model and the learner's.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const STRATEGIC = "Check that a job exists before starting it.";
export const TACTICAL = "Give the flaky job a second try.";

/** What the agent does on hearing each phrase. */
const ORDERS = {
  "RUN-MISSING": { name: "exec", args: { command: "echo missing-$((6*7)); exit 3" } },
  "RUN-FLAKY": { name: "exec", args: { command: "echo flaky; exit 4" } },
  "SPAWN-HELPER": { name: "sessions_spawn", args: { task: "HELPER-TASK: say hello" } },
};

/** @param {string} prompt */
function learn(prompt) {
  const missing = /<error-\w+>[^<]*code 3/.test(prompt);
  const flaky = /<error-\w+>[^<]*code 4/.test(prompt);
  if (prompt.includes('{"update_text"')) return { update_text: missing ? STRATEGIC : flaky ? TACTICAL : "" };
  return { is_duplicate: false, scope: missing ? "strategic" : "tactical", confidence: 0.9, domain: "tool_usage" };
}

/** @param {{messages: {role: string}[], tools?: {function: {name: string}}[]}} body */
function act({ messages, tools = [] }) {
  const fresh = JSON.stringify(
    messages
      .slice(messages.findLastIndex(({ role }) => role === "assistant") + 1)
      .filter(({ role }) => role !== "system"),
  );
  const order = Object.entries(ORDERS).find(([phrase]) => fresh.includes(phrase))?.[1];
  if (!order || fresh.includes("HELPER-TASK")) return { content: "All done." };
  const offered = tools.some((tool) => tool.function.name === order.name);
  const [name, args] = offered ? [order.name, order.args] : ["tool_call", { id: order.name, args: order.args }];
  return {
    tool_calls: [
      {
        index: 0,
        id: `call_${messages.length}`,
        type: "function",
        function: { name, arguments: JSON.stringify(args) },
      },
    ],
  };
}

/** @param {number} port */
export async function serveModel(port) {
  /** @type {{agent: string[], learner: string[]}} */
  const prompts = { agent: [], learner: [] };
  const server = createServer(async (request, response) => {
    /** @type {any} */
    const body = await json(request).catch(() => undefined);
    if (!body?.messages) return void response.writeHead(404).end();
    if (!body.stream) {
      const prompt = body.messages[0].content;
      prompts.learner.push(prompt);
      const message = { role: "assistant", content: JSON.stringify(learn(prompt)) };
      return void response.end(JSON.stringify({ choices: [{ index: 0, message, finish_reason: "stop" }] }));
    }
    prompts.agent.push(JSON.stringify(body.messages));
    const delta = { role: "assistant", ...act(body) };
    const chunks = [{ delta }, { delta: {}, finish_reason: "content" in delta ? "stop" : "tool_calls" }];
    const events = chunks.map(
      (choice) => `data: ${JSON.stringify({ id: "1", choices: [{ index: 0, ...choice }] })}\n\n`,
    );
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`${events.join("")}data: [DONE]\n\n`);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return prompts;
}
