# The scripted model plays each case's solution through real OpenClaw and needs no key.
# It shows that the machinery works, and is no evidence about any model.
schema_version: 1
suite_id: demo
title: The example cases, on the scripted model
models:
  - model_id: scripted
    endpoint: scripted
case_selection:
  include_case_ids: [change_setting, expense_total, remember_preference, shopping_list]
