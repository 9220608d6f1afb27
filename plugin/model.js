// Finds the learner's model in the settings or in OpenClaw's own configuration.

import { isLoopback } from "./launch.js";

/** @type {Record<string, string>} */
const PROVIDER_OF_API = {
  "anthropic-messages": "anthropic",
  "openai-completions": "openai",
  "openai-responses": "openai",
  "openai-codex-responses": "openai",
};

/**
 * The body of `POST /configure`. A key of OpenClaw's goes only to a sidecar on this machine, and
 * only together with the endpoint that it belongs to.
 * @param {import("./types.js").Api} api
 * @param {import("./types.js").Settings} settings
 * @returns {Promise<{provider: string, model: string, api_key: string, base_url?: string}>}
 */
export async function learnerModel(api, { scopeProvider, scopeModel, scopeApiKey, scopeBaseUrl, serverUrl }) {
  if (scopeApiKey && scopeModel) {
    return { provider: scopeProvider ?? "anthropic", model: scopeModel, api_key: scopeApiKey, base_url: scopeBaseUrl };
  }
  const chosen = api.config?.agents?.defaults?.model;
  const [name = "", ...rest] = (typeof chosen === "string" ? chosen : (chosen?.primary ?? "")).split("/");
  if (!rest.length) throw new Error("OpenClaw names no provider/model; set scopeModel and scopeApiKey");

  const entry = api.config?.models?.providers?.[name];
  const baseUrl = scopeBaseUrl ?? entry?.baseUrl;
  const model = scopeModel ?? rest.join("/");
  // Without a URL the sidecar knows the vendor by a prefix, and refuses one that it does not know.
  const target = baseUrl
    ? {
        provider: scopeProvider ?? PROVIDER_OF_API[entry?.api ?? ""] ?? (name === "anthropic" ? name : "litellm"),
        model,
      }
    : name === "anthropic" || name === "openai"
      ? { provider: name, model }
      : { provider: "litellm", model: `${name}/${model}` };
  if (scopeApiKey || baseUrl !== entry?.baseUrl) return { ...target, api_key: scopeApiKey ?? "", base_url: baseUrl };
  if (!isLoopback(serverUrl))
    throw new Error("OpenClaw's key stays on this machine; give the sidecar a key of its own");

  const key = await keyOf(api, name, entry?.apiKey);
  if (!key && !baseUrl) throw new Error(`OpenClaw has no API key for ${name}; set scopeModel and scopeApiKey`);
  return { ...target, api_key: key, base_url: baseUrl };
}

/**
 * @param {import("./types.js").Api} api
 * @param {string} provider
 * @param {unknown} written A key, the name of a variable, or a reference to a secret.
 */
async function keyOf(api, provider, written) {
  const literal = typeof written === "string" ? written.trim() : "";
  if (literal && !/^[A-Z][A-Z0-9_]*$/.test(literal)) return literal;
  const auth = await api.runtime?.modelAuth
    ?.resolveApiKeyForProvider({ provider, cfg: api.config })
    .catch(() => undefined);
  // A subscription's sign-in is for OpenClaw's own client, and expires.
  return (auth?.mode ?? "api-key") === "api-key" ? (auth?.apiKey ?? literal) : "";
}
