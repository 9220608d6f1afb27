// The text that carries rules to the model. `render` in src/guidelines/block.rs writes the same.

const HEADING = "## Guidelines for this agent";
const NOTE = "Follow these guidelines. Where two conflict, the later one wins.";

/** @param {import("./types.js").Rule} rule */
function bullet({ text }) {
  const lines = text.split("\n").filter((line) => line.trim());
  return `- ${lines.map((line) => line.trimEnd()).join("\n  ")}`;
}

/**
 * Has no blank line, so that `withoutBlock` can find its end.
 * @param {import("./types.js").Rule[]} rules Oldest first.
 * @param {number} cap Only tactical rules give way to it, the oldest first.
 */
export function renderBlock(rules, cap) {
  const strategic = rules.filter((rule) => !rule.tactical);
  const tactical = rules.filter((rule) => rule.tactical);
  const excess = Math.max(0, rules.length - cap);
  const bullets = [...strategic, ...tactical.slice(excess)].map(bullet);
  return bullets.length ? [HEADING, NOTE, ...bullets].join("\n") : "";
}

/**
 * What the user wrote in a message that the block was put in front of.
 * @param {string} text
 */
export function withoutBlock(text) {
  return text.startsWith(HEADING) ? text.slice(text.indexOf("\n\n") + 2) : text;
}
