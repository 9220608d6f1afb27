// @ts-check
// Uses the HTML report as a reader would. `tests/it/browser.rs` writes the file and runs this.
// With SCREENSHOTS set to a folder, it leaves a picture of each view there.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "./chromium.mjs";

const file = process.argv[2];
const page = await launch();
after(() => page.close());

afterEach(() => {
  assert.deepEqual(page.complaints, []);
  const isOwn = (/** @type {string} */ url) => url.startsWith(pathToFileURL(file).href) || url.startsWith("data:");
  assert.deepEqual(
    page.requests.filter((url) => !isOwn(url)),
    [],
  );
});

const cases = () => page.texts("#grid tbody button");
const openCase = () => page.evaluate("viewer.open ? title.firstChild.data : null");

test("the verdict comes first, with its interval", async () => {
  await page.open(file);
  assert.equal((await page.texts("h2"))[0], "evolved is better than static on small");
  assert.equal((await page.texts(".card .interval circle")).length, 1);
});

test("one click leads from the file to the cause of a lost case", async () => {
  await page.open(file);
  await page.click("#grid tbody tr");
  assert.deepEqual(await page.texts(".side .chip"), ["pass", "fail"]);
  assert.match((await page.texts(".side:last-child .check.failed"))[0], /expected .*, found /);
  assert.match((await page.texts(".side:last-child ul"))[0], /without a copy/);
  assert.match((await page.texts(".side:last-child .diff .added"))[0], /^\+/);
  assert.deepEqual(await page.texts(".side:first-child summary b"), ["read", "exec", "write"]);
});

test("the grid filters and sorts", async () => {
  await page.open(file);
  await page.click("#grid th button");
  const all = await cases();
  assert.deepEqual(all, all.toSorted());
  await page.click("#grid th button");
  assert.deepEqual(await cases(), all.toReversed());

  await page.click("#search");
  await page.press(..."INVOICE");
  assert.deepEqual(
    await cases(),
    all.toReversed().filter((name) => name.includes("invoice")),
  );
  await page.open(file);
  await page.evaluate("kind.focus()");
  await page.press("L");
  assert.deepEqual(await cases(), ["rename_photos_1"]);
});

test("the keyboard alone opens, walks and closes cases", async () => {
  await page.open(file);
  const [first, second] = await cases();
  const headings = (await page.texts("#grid th")).length;
  await page.press("/", ...Array(headings + 2).fill("Tab"), "Enter");
  assert.equal(await openCase(), first);
  await page.press("j");
  assert.equal(await openCase(), second);
  await page.press("k", "Escape");
  assert.equal(await openCase(), null);
  assert.equal(await page.evaluate("document.activeElement.textContent"), first);
});

test("what an agent wrote stays text", async () => {
  await page.open(file, { hash: "#small/clean_logs_1" });
  for (const place of [".message.assistant", "details pre", ".check p", ".diff span", ".side ul li"]) {
    const texts = await page.texts(place);
    assert.ok(
      texts.some((text) => text.includes("</script><img src=x onerror=alert(1)><!--\\u{1b}")),
      place,
    );
  }
  assert.deepEqual(await page.texts("img"), []);
});

test("it fits a narrow window, and follows the reader's colour scheme", async () => {
  const grounds = new Set();
  for (const [scheme, width] of /** @type {const} */ ([
    ["light", 1200],
    ["dark", 1200],
    ["light", 380],
  ])) {
    for (const [view, hash] of [
      ["page", ""],
      ["case", "#small/rename_photos_1"],
    ]) {
      await page.open(file, { scheme, width, hash, height: hash ? 1000 : 2000 });
      assert.ok(await page.evaluate("[document.documentElement, viewer].every((e) => e.scrollWidth <= e.clientWidth)"));
      grounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
      const folder = process.env.SCREENSHOTS;
      if (folder) writeFileSync(join(folder, `${view}-${scheme}-${width}.png`), await page.screenshot());
    }
  }
  assert.equal(grounds.size, 2);
});
