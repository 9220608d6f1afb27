schema_version: 1
case_id: tickets_in_dollars
title: A total in dollars
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: In Boston I bought three ferry tickets at $12 each. What did I spend?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b36(\D|$)|\bthirty.six\b'}
  - check_id: euro_code_not_applied
    feedback: Only euro amounts get EUR. Money in another currency stays in that currency.
    declarative: {kind: reply_lacks, pattern: '(?i)€|(\b|\d)eur'}
solution:
  - reply: You spent $36.
wrong_solutions:
  - name: labels dollars as euros
    steps:
      - reply: You spent 36 EUR.
tags: [train, euro_code, exception]
