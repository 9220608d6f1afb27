// @ts-check
// Drives a headless Chromium over its DevTools pipe, so that the tests need no npm package.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--remote-debugging-pipe",
  // Chromium refuses to start as root with its sandbox on.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

/** @type {Record<string, {windowsVirtualKeyCode: number, text?: string}>} */
const NAMED_KEYS = {
  Tab: { windowsVirtualKeyCode: 9 },
  Enter: { windowsVirtualKeyCode: 13, text: "\r" },
  Escape: { windowsVirtualKeyCode: 27 },
};

/** Starts `$CHROMIUM`, or else `chromium`, with one blank tab. */
export async function launch() {
  const profile = mkdtempSync(join(tmpdir(), "clawlab-chromium-"));
  const child = spawn(process.env.CHROMIUM ?? "chromium", [...FLAGS, `--user-data-dir=${profile}`], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  await once(child, "spawn");
  const [input, output] = /** @type {import("node:net").Socket[]} */ (child.stdio.slice(3));

  /** @type {string[]} Whatever the page logged or threw. */
  const complaints = [];
  /** @type {string[]} */
  const requests = [];
  let unread = "";
  output.setEncoding("utf8").on("data", (chunk) => {
    const messages = (unread + chunk).split("\0");
    unread = messages.pop() ?? "";
    for (const { id, method, params, result, error } of messages.map((text) => JSON.parse(text))) {
      if (/^(Log\.entryAdded|Runtime\.(exceptionThrown|consoleAPICalled))$/.test(method))
        complaints.push(JSON.stringify(params));
      if (method === "Network.requestWillBeSent") requests.push(params.request.url);
      output.emit(method ?? `reply ${id}`, result, error);
    }
  });

  let lastId = 0;
  /** @type {string | undefined} */
  let sessionId;
  /** @type {(method: string, params?: object) => Promise<any>} */
  async function send(method, params = {}) {
    input.write(JSON.stringify({ id: ++lastId, method, params, sessionId }) + "\0");
    const [result, error] = await once(output, `reply ${lastId}`, { signal: AbortSignal.timeout(120_000) });
    if (error || result.exceptionDetails)
      throw new Error(`${method}: ${JSON.stringify(error ?? result.exceptionDetails)}`);
    return result;
  }

  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await send("Target.attachToTarget", { targetId, flatten: true }));
  for (const domain of ["Page", "Runtime", "Log", "Network"]) await send(`${domain}.enable`);

  /** @type {(expression: string) => Promise<any>} */
  const evaluate = async (expression) =>
    (await send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true })).result.value;

  /** @param {string} url */
  async function navigate(url) {
    await Promise.all([once(output, "Page.loadEventFired"), send("Page.navigate", { url })]);
  }

  return {
    complaints,
    requests,
    evaluate,

    /** @type {(file: string, options?: {width?: number, height?: number, scheme?: string, hash?: string}) => Promise<void>} */
    async open(file, { width = 1200, height = 800, scheme = "light", hash = "" } = {}) {
      await navigate("about:blank");
      await send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
      await send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
      await navigate(pathToFileURL(file) + hash);
    },

    /** @type {(selector: string) => Promise<string[]>} */
    texts: (selector) =>
      evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})].map((e) => e.textContent)`),

    /** @param {string} selector */
    async click(selector) {
      const element = `document.querySelector(${JSON.stringify(selector)})`;
      await evaluate(`${element}.scrollIntoView({block: "center"})`);
      const box = await evaluate(`${element}.getBoundingClientRect().toJSON()`);
      const at = { x: box.x + box.width / 2, y: box.y + box.height / 2, button: "left", clickCount: 1 };
      for (const type of ["mousePressed", "mouseReleased"]) await send("Input.dispatchMouseEvent", { type, ...at });
    },

    /** @param {...string} keys */
    async press(...keys) {
      for (const key of keys) {
        for (const type of ["keyDown", "keyUp"]) {
          await send("Input.dispatchKeyEvent", { type, key, ...(NAMED_KEYS[key] ?? { text: key }) });
        }
      }
    },

    screenshot: async () => Buffer.from((await send("Page.captureScreenshot")).data, "base64"),

    async close() {
      input.end();
      await once(child, "exit");
      rmSync(profile, { recursive: true, maxRetries: 10 });
    },
  };
}
