# Needs neither a key nor a container engine.
schema_version: 1
suite_id: demo_probe
title: The llm_probe example, on the scripted model
models:
  - model_id: scripted
    endpoint: scripted
case_selection:
  include_case_ids: [date_arithmetic]
