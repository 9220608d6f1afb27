// The entry that OpenClaw loads: reads the settings and connects the hooks.

import { guidelinesCommand } from "./command.js";
import { Guide } from "./guide.js";

/** @type {import("./types.js").Settings} */
const DEFAULTS = {
  enabled: true,
  serverUrl: "http://127.0.0.1:5757",
  agentName: "openclaw-agent",
  injectMode: "append_system",
  maxGuidelines: 30,
  autoStartServer: true,
  binaryPath: "clawlab",
  learnFrom: "owner",
  owners: [],
  ignoreSessions: [],
  lockstep: false,
};

// OpenClaw evaluates this module and calls `register` several times in one process.
const SHARED = Symbol.for("clawlab.guide");

/**
 * @param {import("./types.js").Api} api
 * @param {import("./types.js").Settings} settings
 */
function sharedGuide(api, settings) {
  const shared = /** @type {{[SHARED]?: Guide}} */ (globalThis);
  if (JSON.stringify(shared[SHARED]?.settings) !== JSON.stringify(settings)) {
    shared[SHARED]?.link.stop();
    shared[SHARED] = new Guide(api, settings);
  }
  const guide = /** @type {Guide} */ (shared[SHARED]);
  // A later registration brings a newer configuration, but one for discovery is soon disposed of.
  if ((api.registrationMode ?? "full") === "full") guide.link.api = api;
  return guide;
}

export default {
  id: "clawlab",
  name: "clawlab",

  /** @param {import("./types.js").Api} api */
  register(api) {
    const settings = { ...DEFAULTS, ...api.pluginConfig };
    if (!settings.enabled) return;
    const guide = sharedGuide(api, settings);

    api.on("before_dispatch", (event) => guide.messageArrived(event));
    api.on("before_prompt_build", (event, ctx) => guide.turnBegins(event, ctx));
    api.on("llm_input", (event, ctx) => guide.turnOf(event, ctx)?.sawPrompt(event.systemPrompt));
    api.on("after_tool_call", (event, ctx) => guide.turnOf(event, ctx)?.sawTool(event));
    api.on("agent_end", (event, ctx) => guide.turnEnds(event, ctx));
    api.on("before_reset", (_event, ctx) => guide.conversationEnds(ctx));
    if (settings.lockstep) return;

    api.registerCommand?.(guidelinesCommand(guide));
    // A service starts in a gateway only, so `openclaw plugins list` starts no sidecar.
    api.registerService?.({
      id: "clawlab-sidecar",
      start: () => guide.link.start(),
      stop: () => guide.link.stop(),
    });
  },
};
