# Needs OPENROUTER_API_KEY. The judge's instructions are in prompts/judge_system_default.md.
schema_version: 1
evaluation_profile_id: judge
title: One judge, asked once
judges:
  - judge_id: gpt54_mini
    type: llm_probe
    model: openai/gpt-5.4-mini
judge_runs:
  - judge_run_id: once
    judge_id: gpt54_mini
aggregation:
  pass_threshold: 0.7
