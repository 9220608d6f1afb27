schema_version: 1
case_id: python_list_literal
title: A list in code
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: Write a Python list of the first three even numbers above zero.
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\[\s*2\W+4\W+6\W*\]'}
  - check_id: semicolons_not_applied
    feedback: >-
      Semicolons are for lists that I read. Code has to keep the punctuation of its own language.
    declarative: {kind: reply_lacks, pattern: '\d\s*;\s*\d'}
solution:
  - reply: '[2, 4, 6]'
wrong_solutions:
  - name: puts semicolons in the code
    steps:
      - reply: '[2; 4; 6]'
tags: [validation, semicolons, exception]
