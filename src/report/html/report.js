// @ts-check
// The report's grid of cases and its viewer of trials. Data reaches the page as text nodes only.

/**
 * @typedef {{result: string, score: number | null, passed: number, trials: number}} Cell
 * @typedef {{name: string, family: string, model: string, cells: Cell[], reason: string}} Row
 * @typedef {{tool: string, input: string, output: string, status: string | null}} ToolUse
 * @typedef {{role: string, text: string, calls?: ToolUse[]}} Step
 * @typedef {{id: string, outcome: string, lines: string[]}} Check
 * @typedef {{score: number, dimensions: Record<string, number>, lines: string[]}} Judge
 * @typedef {{result: string, figures: string[], problems: string[], checks: Check[], judge: Judge | null,
 *   steps: Step[], diff: string, rules: string[], whole: string | null}} Trial
 * @typedef {{title: string, key: (row: Row) => string | number, cell: (row: Row) => HTMLElement}} Column
 */

const PAGE_ROWS = 200;

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/** @type {{arms: string[], rows: Row[]}} */
const { arms, rows } = JSON.parse(byId("grid-data").textContent);
const hasModels = rows.some((row) => row.model !== rows[0].model);

/**
 * @param {string} name A tag, then any classes, as in `p.notice`.
 * @param {...(Node | string)} children
 */
function make(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  element.append(...children);
  return element;
}

/** @type {(name: string, children: Node[]) => HTMLElement} For lists too long to spread. */
function list(name, children) {
  const element = make(name);
  for (const child of children) element.append(child);
  return element;
}

// The grid

/** @type {(row: Row) => number} The last arm's score less the first's. */
function change({ cells }) {
  const [first, last] = [cells[0].score, cells[cells.length - 1].score];
  return first === null || last === null ? 0 : Math.round((last - first) * 1e6) / 1e6;
}

/** @type {(cell: Cell) => HTMLElement} */
function chip({ result, score, passed, trials }) {
  const text = score === null ? result : `${result} ${score.toFixed(2)}`;
  const some = passed > 0 && passed < trials ? ` ${passed}/${trials} pass` : "";
  return make("td", make(`span.chip.${result}`, text), make("small", some));
}

/** @type {(row: Row) => HTMLElement} */
function changeCell(row) {
  const gain = change(row);
  if (gain === 0) return make("td");
  return make(`td.change.${gain > 0 ? "better" : "worse"}`, (gain > 0 ? "+" : "") + gain.toFixed(2));
}

/** @type {Column[]} */
const columns = [{ title: "Case", key: (row) => row.name, cell: (row) => make("td", make("button", row.name)) }];
if (hasModels) columns.push({ title: "Model", key: (row) => row.model, cell: (row) => make("td", row.model) });
arms.forEach((arm, index) => {
  const title = arms.length > 1 ? arm : "Result";
  columns.push({ title, key: (row) => row.cells[index].score ?? -1, cell: (row) => chip(row.cells[index]) });
});
if (arms.length > 1) columns.push({ title: "Change", key: change, cell: changeCell });
columns.push({ title: "Why it failed", key: (row) => row.reason, cell: (row) => make("td.reason", row.reason) });

/** @type {[string, (row: Row) => boolean][]} */
const kinds = [
  ["All", () => true],
  ["Failed", (row) => row.cells.some((cell) => cell.result === "fail")],
  ["Lost", (row) => change(row) < 0],
  ["Won", (row) => change(row) > 0],
  ["Not scored", (row) => row.cells.some((cell) => cell.score === null)],
];

/** @type {(row: Row) => number} Losses come first, then what else did not pass, then wins. */
function urgency(row) {
  const gain = change(row);
  if (gain < 0) return gain - 2;
  const last = row.cells[row.cells.length - 1];
  return last.result === "pass" ? 1 - gain : (last.score ?? 1) - 2;
}

let order = { key: /** @type {Column["key"]} */ (urgency), direction: 1 };
/** @type {number[]} The rows that pass the filters, in order. */
let shown = [];
const body = byId("grid").tBodies[0];

function refresh() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const [, isKind] = kinds[Number(byId("kind").value)];
  shown = [...rows.keys()].filter((index) => {
    const row = rows[index];
    const text = `${row.name} ${row.family} ${row.model} ${row.reason}`.toLowerCase();
    return isKind(row) && words.every((/** @type {string} */ word) => text.includes(word));
  });
  const keys = rows.map(order.key);
  shown.sort((a, b) => order.direction * (Number(keys[a] > keys[b]) - Number(keys[a] < keys[b])));
  byId("count").value = `${shown.length} of ${rows.length}`;
  body.replaceChildren();
  showMore();
}

function showMore() {
  for (const index of shown.slice(body.rows.length, body.rows.length + PAGE_ROWS)) {
    const line = make("tr", ...columns.map((column) => column.cell(rows[index])));
    line.onclick = () => openCase(index);
    body.append(line);
  }
  byId("more").hidden = body.rows.length === shown.length;
}

/** @type {(column: Column) => HTMLElement} */
function heading(column) {
  const cell = make("th", make("button", column.title));
  cell.onclick = () => {
    order = { key: column.key, direction: order.key === column.key ? -order.direction : 1 };
    document.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    cell.setAttribute("aria-sort", order.direction > 0 ? "ascending" : "descending");
    refresh();
  };
  return cell;
}

// The viewer

/** @type {(title: string, children: Node[]) => HTMLElement} It keeps its row even when empty. */
function part(title, children) {
  return list("div", children.length ? [make("h3", title), ...children] : []);
}

/** @type {(check: Check) => HTMLElement} */
function checkView({ id, outcome, lines }) {
  const name = make("b", `${outcome === "passed" ? "✓" : "✗"} ${id}`);
  return make(`div.check.${outcome}`, name, ...lines.map((line) => make("p", line)));
}

/** @type {(judge: Judge) => HTMLElement[]} */
function judgeView({ score, dimensions, lines }) {
  const figures = Object.entries(dimensions).map(([name, value]) => `${name} ${+value.toFixed(1)}`);
  const total = make("p", make("b", `${+score.toFixed(1)} of 10 `), make("small", figures.join(" · ")));
  return [
    total,
    list(
      "ul",
      lines.map((line) => make("li", line)),
    ),
  ];
}

/** @type {(call: ToolUse) => HTMLElement} */
function callView({ tool, input, output, status }) {
  const title = make("summary", make("b", tool), " ", input.slice(0, 200));
  const result = make("pre", status === null ? "(no result)" : output || "(no output)");
  const view = make(`details.${status}`, title, make("pre", input), result);
  view.toggleAttribute("open", status === "error");
  return view;
}

/** @type {(step: Step) => HTMLElement[]} */
function stepView({ role, text, calls = [] }) {
  const message = make(`div.message.${role}`, make("small", role), text);
  return [...(text || !calls.length ? [message] : []), ...calls.map(callView)];
}

/** @type {(diff: string) => HTMLElement} */
function diffView(diff) {
  const lines = diff.trimEnd().split("\n");
  // A removed line can start with `--` too, so a file's header is known by both its lines.
  const isHeader = (/** @type {number} */ at) => lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ");
  /** @type {Record<string, string>} */
  const marks = { "+": "added", "-": "removed", "@": "hunk" };
  const kind = (/** @type {number} */ at) =>
    isHeader(at) || isHeader(at - 1) ? "file" : (marks[lines[at][0]] ?? "same");
  return list(
    "pre.diff",
    lines.map((line, at) => make(`span.${kind(at)}`, line)),
  );
}

/** @type {(label: string, names: string[], chosen: number, choose: (index: number) => void) => HTMLElement} */
function picker(label, names, chosen, choose) {
  const select = /** @type {HTMLSelectElement} */ (
    list(
      "select",
      names.map((name) => new Option(name)),
    )
  );
  select.ariaLabel = label;
  select.selectedIndex = chosen;
  select.onchange = () => choose(select.selectedIndex);
  return select;
}

/** @type {(trials: Trial[][], arm: number) => HTMLElement} One arm's trial, by default its first failure. */
function sideView(trials, arm) {
  let repetition = Math.max(
    0,
    trials[arm].findIndex((trial) => trial.result !== "pass"),
  );
  const status = make("span");
  const figures = make("output");
  const bar = make("div.bar", arms.length > 2 ? picker("Arm", arms, arm, pickArm) : make("b", arms[arm]), status);
  if (trials[arm].length > 1) {
    const names = trials[arm].map((_, index) => `Repetition ${index + 1}`);
    bar.append(picker("Repetition", names, repetition, pickRepetition));
  }
  bar.append(figures);
  const side = make("article.side", make("div", bar));

  /** @param {number} index */
  function pickArm(index) {
    arm = index;
    draw();
  }

  /** @param {number} index */
  function pickRepetition(index) {
    repetition = index;
    draw();
  }

  function draw() {
    const trial = trials[arm][repetition];
    status.replaceChildren(make(`span.chip.${trial.result}`, trial.result));
    figures.textContent = trial.figures.join(" · ");
    // The bar stays in place, so that its pickers keep the focus.
    while (bar.nextSibling) bar.nextSibling.remove();
    while (side.children.length > 1) side.children[1].remove();
    const cut = trial.whole ? [`Long texts are cut short here. The whole record is ${trial.whole}`] : [];
    bar.after(...[...trial.problems, ...cut].map((problem) => make("p.notice", problem)));
    side.append(
      part("Checks", trial.checks.map(checkView)),
      part("Judge", trial.judge ? judgeView(trial.judge) : []),
      part("Conversation", trial.steps.flatMap(stepView)),
      part("Changes to the workspace", trial.diff ? [diffView(trial.diff)] : []),
      part(
        "Rules in the prompt",
        trial.rules.length
          ? [
              list(
                "ol",
                trial.rules.map((rule) => make("li", rule)),
              ),
            ]
          : [],
      ),
    );
  }

  draw();
  return side;
}

const viewer = byId("viewer");
const anchor = (/** @type {Row} */ row) => `#${row.model}/${row.name}`;
let current = -1;

/** @param {number | undefined} index */
function openCase(index) {
  if (index === undefined) return;
  current = index;
  const row = rows[index];
  const trials = JSON.parse(byId(`case-${index}`).textContent);
  byId("title").replaceChildren(row.name, " ", make("small", row.model));
  // Beside the baseline stands the arm whose failure the grid gave, or else the last.
  const failing = row.cells.findLastIndex((cell) => cell.result !== "pass");
  const other = failing > 0 ? failing : arms.length - 1;
  byId("sides").replaceChildren(...[...new Set([0, other])].map((arm) => sideView(trials, arm)));
  byId("previous").disabled = neighbour(-1) === undefined;
  byId("next").disabled = neighbour(1) === undefined;
  history.replaceState(null, "", anchor(row));
  if (!viewer.open) viewer.showModal();
  viewer.scrollTop = 0;
}

/** @type {(step: number) => number | undefined} */
const neighbour = (step) => shown[shown.indexOf(current) + step];

function followLink() {
  const index = rows.findIndex((row) => anchor(row) === location.hash);
  if (index >= 0) openCase(index);
}

// Wiring

byId("grid").tHead.append(make("tr", ...columns.map(heading)));
kinds.forEach(([name, isKind], index) => {
  const count = rows.filter(isKind).length;
  if (count > 0 || index === 0) byId("kind").append(new Option(`${name} (${count})`, String(index)));
});
byId("search").oninput = byId("kind").onchange = refresh;
byId("more").onclick = showMore;
byId("previous").onclick = () => openCase(neighbour(-1));
byId("next").onclick = () => openCase(neighbour(1));
byId("close").onclick = () => viewer.close();
viewer.onclose = () => viewer.open || history.replaceState(null, "", location.pathname + location.search);
window.onhashchange = followLink;
document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === byId("search")) return;
  if (viewer.open && (event.key === "j" || event.key === "k")) openCase(neighbour(event.key === "j" ? 1 : -1));
  if (!viewer.open && event.key === "/") {
    event.preventDefault();
    byId("search").focus();
  }
};
refresh();
followLink();
