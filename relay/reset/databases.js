// Puts the gateway's SQLite databases back as they were before any trial, while it keeps running.
// Each use opens its own connection: reading the file's bytes would drop a held one's locks.

import { DatabaseSync } from "node:sqlite";

/** @typedef {Map<string, any[][]>} Tables each table's rows, and the schema under `sqlite_schema` */

/** @param {string} name */
const quote = (name) => `"${name.replaceAll('"', '""')}"`;

/** @param {any[][] | undefined} rows */
const text = (rows) =>
  JSON.stringify(rows ?? [], (_, value) => {
    if (typeof value === "bigint") return String(value);
    return value instanceof Uint8Array ? Buffer.from(value).toString("latin1") : value;
  });

/**
 * @template T
 * @param {string} path
 * @param {(database: DatabaseSync) => T} use
 */
function open(path, use) {
  const options = { timeout: 5000, readBigInts: true, returnArrays: true, enableForeignKeyConstraints: false };
  const database = new DatabaseSync(path, options);
  try {
    return use(database);
  } finally {
    database.close();
  }
}

/**
 * The tables that have rows. A full-text index is seen through the tables that store it.
 * @param {DatabaseSync} database
 * @returns {Tables}
 */
function read(database) {
  const all = (/** @type {string} */ sql) =>
    /** @type {any[][]} */ (/** @type {unknown} */ (database.prepare(sql).all()));
  const schema = all("SELECT name, sql, type = 'table' AND rootpage > 0 FROM sqlite_schema ORDER BY name");
  const names = schema.filter(([, , stored]) => stored).map(([name]) => name);
  const [filled] = all(`SELECT 0${names.map((name) => `, EXISTS (SELECT 1 FROM ${quote(name)})`).join("")}`);
  const tables = new Map([["sqlite_schema", schema]]);
  for (const name of names.filter((_, index) => filled[index + 1])) {
    tables.set(name, all(`SELECT * FROM ${quote(name)}`));
  }
  return tables;
}

/** @param {string} path */
export const remember = (path) => open(path, read);

/**
 * @param {DatabaseSync} database
 * @param {string} name
 * @param {any[][]} rows
 */
function refill(database, name, rows) {
  database.exec(`DELETE FROM ${quote(name)}`);
  for (const row of rows) {
    database.prepare(`INSERT INTO ${quote(name)} VALUES (${row.map(() => "?")})`).run(...row);
  }
}

/**
 * @param {string} path
 * @param {Tables} before
 * @param {import("./index.js").Layout} layout
 * @returns {string | undefined} a table whose change cannot be undone
 */
export const restore = (path, before, layout) => open(path, (database) => undo(database, before, layout));

/**
 * @param {DatabaseSync} database
 * @param {Tables} before
 * @param {import("./index.js").Layout} layout
 */
function undo(database, before, layout) {
  database.exec("BEGIN IMMEDIATE");
  const now = read(database);
  const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
    (name) => !layout.housekeepingTables.test(name) && text(before.get(name)) !== text(now.get(name)),
  );
  const indexes = new Set();
  for (const name of changed) {
    const [, index] = /^(.*_fts)_[a-z]+$/.exec(name) ?? [];
    if (!layout.trialTables.test(index ?? name)) return name;
    if (index) indexes.add(index);
    else refill(database, name, before.get(name) ?? []);
  }
  // An index keeps the words of deleted rows until it is built again.
  for (const index of [...indexes].map(quote)) {
    database.exec(`DELETE FROM ${index}; INSERT INTO ${index} (${index}) VALUES ('rebuild')`);
  }
  // Deleted text stays in free pages and in the write-ahead log until both are rewritten.
  database.exec("COMMIT; PRAGMA temp_store = MEMORY; VACUUM");
  const [busy] = /** @type {any} */ (database.prepare("PRAGMA wal_checkpoint(TRUNCATE)").get());
  return busy ? "its write-ahead log" : undefined;
}
