// Remembers a warmed-up runtime, and after each trial undoes what it can and names what it cannot.

import fs from "node:fs";

import { bytes, readable, remove, walk } from "../files.js";
import * as processes from "../processes.js";
import * as databases from "./databases.js";

/**
 * Where one OpenClaw release keeps what. The host sends each pattern as text.
 * @typedef {object} Layout
 * @property {RegExp} trialFiles files of the gateway that only record trials: put back, or deleted if new
 * @property {RegExp} ownFolders where any other new file may be known to the gateway's memory
 * @property {RegExp} trialTables tables that only record trials
 * @property {RegExp} housekeepingTables tables that change with time, not with what a trial does
 */

/** @typedef {{kind: string, detail: string}} Finding */
/** @typedef {{stat: fs.Stats, content?: Buffer, tables?: databases.Tables}} Remembered */

const JOURNAL = /\.sqlite-(wal|shm|journal)$/;

/** @type {{roots: string[], workspace: string, layout: Layout, ipc: string, files: Map<string, Remembered>}} */
let clean;

/**
 * @param {string} path
 * @param {fs.Stats} stat
 */
function contentOf(path, stat) {
  if (stat.isSymbolicLink()) return fs.readlinkSync(bytes(path), "buffer");
  return stat.isFile() ? fs.readFileSync(bytes(path)) : undefined;
}

/** @param {{roots: string[], workspace: string, layout: Record<string, string>}} args */
export function remember({ roots, workspace, layout }) {
  const patterns = Object.entries(layout).map(([name, pattern]) => [name, new RegExp(pattern)]);
  clean = { roots, workspace, layout: Object.fromEntries(patterns), ipc: processes.ipcObjects(), files: new Map() };
  for (const root of roots) {
    walk(root, (path, stat) => {
      if (path === workspace || JOURNAL.test(path)) return false;
      const isDatabase = path.endsWith(".sqlite") && stat.size > 0;
      const held = isDatabase ? { tables: databases.remember(path) } : { content: contentOf(path, stat) };
      clean.files.set(path, { stat, ...held });
      return true;
    });
  }
}

/**
 * Undoes a change to one remembered path.
 * @param {string} path
 * @param {fs.Stats} stat
 * @param {Remembered} before
 * @returns {Finding | undefined}
 */
function restore(path, stat, before) {
  if (stat.mode !== before.stat.mode) return { kind: "file", detail: path };
  if (before.tables) {
    const table = databases.restore(path, before.tables, clean.layout);
    return table ? { kind: "database", detail: `${path}: ${table}` } : undefined;
  }
  if (!before.content || (stat.size === before.stat.size && contentOf(path, stat)?.equals(before.content))) return;
  if (!stat.isFile() || !clean.layout.trialFiles.test(path)) return { kind: "file", detail: path };
  fs.writeFileSync(bytes(path), before.content);
}

/**
 * @param {{marker: string}} args text that OpenClaw stores with all that belongs to a trial
 * @returns {Finding | undefined} why the runtime cannot be reused
 */
export function reset({ marker }) {
  const { roots, workspace, layout, files } = clean;
  if (processes.ipcObjects() !== clean.ipc) return { kind: "process", detail: "shared memory, a queue or a semaphore" };
  /** @type {Finding | undefined} */
  let finding;
  const missing = new Set(files.keys());
  /** @type {string[]} */
  const kept = [];
  for (const root of roots) {
    walk(root, (path, stat) => {
      if (finding || path === workspace) return false;
      const before = files.get(path);
      if (before) {
        missing.delete(path);
        finding = restore(path, stat, before);
      } else if (!(JOURNAL.test(path) && files.has(path.replace(JOURNAL, ".sqlite")))) {
        if (layout.ownFolders.test(path) && !layout.trialFiles.test(path))
          finding = { kind: "file", detail: readable(path) };
        remove(path);
        return false;
      }
      if (stat.isFile()) kept.push(path);
      return true;
    });
  }
  if (finding) return finding;
  for (const path of missing) if (!layout.trialFiles.test(path)) return { kind: "file", detail: path };
  const marked = kept.find((path) => fs.existsSync(bytes(path)) && fs.readFileSync(bytes(path)).includes(marker));
  return marked ? { kind: "marker", detail: marked } : undefined;
}
