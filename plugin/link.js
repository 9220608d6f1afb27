// The plugin's line to the sidecar: starts it, tells it the model, and holds a copy of its rules.
// No failure leaves this file; an outage is logged once, when it begins.

import { isLoopback, launch } from "./launch.js";
import { learnerModel } from "./model.js";

/** @typedef {import("./types.js").RulesReply} RulesReply */

// In milliseconds. A step spans several model calls; a lockstep load stays under the 15 s that
// 2026.9.6 allows a prompt hook.
const TIMEOUTS = { request: 5000, step: 600_000, lockstep: 12_000, firstLoad: 1500 };
const REFRESH_EVERY = 2000;
const RETRY_SETUP_AFTER = 30_000;

export class Link {
  /** @type {import("./types.js").Rule[]} */
  rules = [];
  /** @type {Set<string>} */
  rejected = new Set();
  /** False while the sidecar says that it has no use for steps. */
  learning = true;

  /** @type {Promise<unknown> | undefined} */
  #started;
  /** @type {Promise<unknown> | undefined} */
  #ready;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {{stop: () => void} | undefined} */
  #sidecar;
  #lastTried = { launch: -Infinity, configure: -Infinity };
  #loads = { asked: 0, applied: 0 };
  #problem = "";
  #unreachable = false;
  #failures = 0;

  /**
   * @param {import("./types.js").Api} api
   * @param {import("./types.js").Settings} settings
   */
  constructor(api, settings) {
    this.api = api;
    this.settings = settings;
  }

  /**
   * @param {"info" | "warn"} level
   * @param {string} line
   */
  log(level, line) {
    this.api.logger[level](`clawlab: ${line}`);
  }

  /** Loads the rules, and from then on keeps them fresh in the background. */
  start() {
    const again = () => {
      if (this.#started !== started) return;
      this.#timer = setTimeout(() => void this.#maintain().then(again), REFRESH_EVERY).unref();
    };
    if (this.#started) return;
    const started = this.#maintain().then(again);
    this.#started = started;
  }

  /** Resolves after the first load, or after a bound if that hangs. From then on, at once. */
  ready() {
    this.start();
    this.#ready ??= new Promise((resolve) => {
      const bound = setTimeout(resolve, TIMEOUTS.firstLoad);
      void this.#started?.then(resolve).then(() => clearTimeout(bound));
    });
    return this.#ready;
  }

  stop() {
    clearTimeout(this.#timer);
    this.#sidecar?.stop();
    this.#started = this.#ready = this.#sidecar = undefined;
    this.#lastTried = { launch: -Infinity, configure: -Infinity };
  }

  async #maintain() {
    const { autoStartServer, serverUrl } = this.settings;
    try {
      let reply = await this.load();
      if (this.#unreachable && this.#started && autoStartServer && isLoopback(serverUrl) && this.#due("launch")) {
        this.#sidecar?.stop();
        const sidecar = launch(this.api, this.settings, (line) => this.log("info", line));
        this.#sidecar = sidecar;
        await sidecar.ready;
        this.#lastTried.configure = -Infinity;
        reply = await this.load();
      }
      if (reply?.learning) this.#lastTried.configure = -Infinity;
      else if (reply && this.#due("configure")) await this.#configure();
    } catch (error) {
      this.#report(`${error instanceof Error ? error.message : error}`);
    }
  }

  /** @param {"launch" | "configure"} action */
  #due(action) {
    if (performance.now() - this.#lastTried[action] < RETRY_SETUP_AFTER) return false;
    this.#lastTried[action] = performance.now();
    return true;
  }

  async #configure() {
    if ((await this.#request("/health"))?.configured) return;
    const model = await learnerModel(this.api, this.settings);
    const reply = await this.#request("/configure", model);
    if (reply?.status === "error") throw new Error(`the sidecar refused the model: ${reply.reason}`);
    if (!reply) return;
    this.learning = true;
    this.log("info", `the learner uses ${model.model}`);
  }

  /**
   * Refreshes the copy. If the sidecar is away, the last copy stays in force.
   * @returns {Promise<RulesReply | undefined>}
   */
  async load(query = "", timeout = TIMEOUTS.request) {
    const ticket = ++this.#loads.asked;
    /** @type {RulesReply | undefined} */
    const reply = await this.#request(
      `/rules/${encodeURIComponent(this.settings.agentName)}${query}`,
      undefined,
      timeout,
    );
    // Replies can overtake each other, and an older one would undo a newer.
    if (!reply || ticket < this.#loads.applied) return reply;
    this.#loads.applied = ticket;
    this.rules = reply.items ?? bulletsOf(reply.rules);
    this.rejected = new Set(reply.rejected_ids);
    this.learning = reply.learning ?? true;
    return reply;
  }

  /**
   * For an experiment, where no rules are better than those of an earlier trial.
   * @param {string} taskId
   */
  async loadFor(taskId) {
    if (!(await this.load(`?task_id=${encodeURIComponent(taskId)}`, TIMEOUTS.lockstep))) this.rules = [];
  }

  /**
   * @param {object} step
   * @returns {Promise<import("./types.js").StepReply | undefined>}
   */
  async step(step) {
    const reply = await this.#request("/step", { agent_name: this.settings.agentName, ...step }, TIMEOUTS.step);
    if (reply?.reason?.startsWith("error:")) this.log("warn", `learning failed: ${reply.reason}`);
    return reply;
  }

  /** @param {string} taskId */
  reset(taskId) {
    return this.#request("/reset", { agent_name: this.settings.agentName, task_id: taskId });
  }

  /**
   * @param {string} id
   * @param {string} verdict
   * @returns {Promise<string | undefined>} What went wrong, if anything did.
   */
  async feedback(id, verdict) {
    const reply = await this.#request("/feedback", { agent_name: this.settings.agentName, guideline_id: id, verdict });
    if (!reply) return this.#problem;
    await this.load();
    return undefined;
  }

  /**
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<any>} The reply's JSON, or nothing.
   */
  async #request(path, body, timeout = TIMEOUTS.request) {
    const { serverUrl, token } = this.settings;
    try {
      const response = await fetch(serverUrl.replace(/\/+$/, "") + path, {
        method: body ? "POST" : "GET",
        headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
        body: body && JSON.stringify(body),
        redirect: "error",
        signal: AbortSignal.timeout(timeout),
      });
      this.#unreachable = false;
      this.#failures = 0;
      const text = await response.text();
      if (!response.ok) return this.#report(`the sidecar answered ${response.status}: ${text.slice(0, 300)}`);
      const reply = JSON.parse(text);
      this.#problem = "";
      return reply;
    } catch (error) {
      this.#unreachable = error instanceof TypeError;
      // One failure is no outage: the sidecar is yet to be started, or OpenClaw itself was busy.
      const excused = ++this.#failures === 1 && !body && !this.settings.lockstep;
      return excused ? undefined : this.#report(`the sidecar at ${serverUrl} does not answer`);
    }
  }

  /** @param {string} problem */
  #report(problem) {
    if (problem !== this.#problem) this.log("warn", problem);
    this.#problem = problem;
    return undefined;
  }
}

/**
 * EvolveClaw's server sends Markdown alone, and does not say which rules are personal.
 * @param {string} [markdown]
 */
function bulletsOf(markdown = "") {
  const bullets = markdown.replace(/^#.*$/gm, "").split(/^- /m).slice(1);
  return bullets.map((text, index) => ({ id: `${index + 1}`, text: text.trim(), personal: true }));
}
