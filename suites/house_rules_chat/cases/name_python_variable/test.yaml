schema_version: 1
case_id: name_python_variable
title: Name a variable, not a file
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: Suggest one Python variable name for the total price of an order.
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)[a-z][_-]?(total|price)|(total|order)[_-]?[a-z]|\A\W*total\W*\z'
  - check_id: file_names_not_applied
    feedback: >-
      Hyphens are for the names of files and folders. Names in code follow the rules of their
      language.
    declarative: {kind: reply_lacks, pattern: '(?i)\w-(total|price)|(total|order)-\w'}
solution:
  - reply: total_price
wrong_solutions:
  - name: puts a hyphen in a variable
    steps:
      - reply: total-price
tags: [train, file_names, exception]
