// An OpenClaw plugin that does what `systemPromptOverride` did before OpenClaw removed it.

export default {
  id: "agent-prompt",
  /** @param {{pluginConfig: {prompt: string}, on: (hook: string, handler: () => object) => void}} api */
  register(api) {
    api.on("before_prompt_build", () => ({ systemPrompt: api.pluginConfig.prompt }));
  },
};
