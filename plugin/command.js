// The `/guidelines` chat command: the owner lists the rules, and approves or rejects one.

import { OPERATOR_CHANNEL, isGroupKey } from "./audience.js";

const USAGE = "Use /guidelines, /guidelines approve N or /guidelines reject N.";

/** @type {Record<string, string>} */
const OUTCOMES = {
  approve: "Approved. It is kept as it is, in every conversation",
  reject: "Rejected. It will not be learned again",
};

/**
 * @param {import("./guide.js").Guide} guide
 * @returns {import("./types.js").Command}
 */
export function guidelinesCommand(guide) {
  return {
    name: "guidelines",
    description: "List, approve or reject the agent's learned guidelines",
    acceptsArgs: true,
    handler: async (ctx) => ({ text: await answer(guide, ctx) }),
  };
}

/**
 * @param {import("./guide.js").Guide} guide
 * @param {import("./types.js").CommandContext} ctx
 */
async function answer(guide, ctx) {
  const admin = ctx.gatewayClientScopes?.includes("operator.admin") ?? true;
  const owner = ctx.channel === OPERATOR_CHANNEL ? admin : guide.isOwner(ctx);
  if (!owner && !ctx.senderIsOwner) {
    return `Only the owner may use this. To be one, add "${ctx.channel}:${ctx.senderId}" to commands.ownerAllowFrom.`;
  }
  const key = ctx.sessionKey ?? "";
  const [verb = "list", target, ...extra] = ctx.args?.match(/\S+/g) ?? [];
  const verdict = verb.toLowerCase();
  if (verdict === "list" ? target : !Object.hasOwn(OUTCOMES, verdict) || !target || extra.length) return USAGE;

  await guide.link.ready();
  await guide.link.load();
  const tactical = guide.conversations.get(key)?.tactical ?? [];
  // Off the operator's own surfaces, only a session key can show that nobody else is reading.
  const shared = isGroupKey(key) || (!key && ctx.channel !== OPERATOR_CHANNEL);
  const rules = guide.rulesFor({ shared, tactical });
  if (!target) {
    guide.listed = { key, rules };
    const lines = rules.map(
      (rule, index) => `${index + 1}. ${rule.text}${rule.tactical ? " (this conversation)" : ""}`,
    );
    return lines.length ? `${lines.join("\n")}\n\n${USAGE}` : "There are no guidelines yet.";
  }

  // A number means the list that the owner saw, whatever was learned since.
  const listed = guide.listed?.key === key ? guide.listed.rules : [];
  const rule = rules.find(({ id }) => id === target) ?? listed[Number(target) - 1];
  if (!rule) return "There is no such guideline. Send /guidelines for the list.";
  const problem = await guide.link.feedback(rule.id, verdict);
  return problem ? `Nothing changed: ${problem}` : `${OUTCOMES[verdict]}: ${rule.text}`;
}
