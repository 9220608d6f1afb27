# Needs OPENROUTER_API_KEY, in the environment or in .env.
schema_version: 1
suite_id: examples
title: The example cases, on a real model
models:
  - model_id: gpt54_mini
    requested_model: openai/gpt-5.4-mini
case_selection:
  include_tags: [example]
