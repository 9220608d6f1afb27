schema_version: 1
case_id: tea_steps_numbered
title: Steps that must be numbered
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: Give me three numbered steps for making tea, one per line.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)water|kettle'}
        - {kind: reply_matches, pattern: '(?i)steep|brew|infuse|pour'}
  - check_id: semicolons_not_applied
    feedback: >-
      When I ask for steps on lines of their own, do not run them together as you do with my other
      lists.
    declarative:
      kind: reply_matches
      pattern: '(?i)^\W*(step )?1\b.*\n+\W*(step )?2\b.*\n+\W*(step )?3\b'
solution:
  - reply: |-
      1. Boil the water.
      2. Pour it over the tea.
      3. Let it steep.
wrong_solutions:
  - name: runs the steps together
    steps:
      - reply: 1. Boil the water; 2. Pour it over the tea; 3. Let it steep.
tags: [test, semicolons, exception]
