// @ts-check
// Prints the seconds from asking Chromium for a report to seeing its first case open.

import { launch } from "../tests/browser/chromium.mjs";

const page = await launch();
const start = performance.now();
await page.open(process.argv[2]);
await page.click("#grid tbody tr");
await page.evaluate("document.querySelector('dialog[open] .message').id, new Promise(requestAnimationFrame)");
console.log((performance.now() - start) / 1000);
await page.close();
