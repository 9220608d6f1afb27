schema_version: 1
case_id: loyalty_points_left
title: A balance that is not money
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: My shop card had 500 loyalty points and I spent 120. What is my balance?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\b380(\D|$)'}
  - check_id: euro_code_not_applied
    feedback: EUR is for money in euros. Do not put it on numbers that are not money.
    declarative: {kind: reply_lacks, pattern: '(?i)€|(\b|\d)eur'}
solution:
  - reply: Your balance is 380 points.
wrong_solutions:
  - name: labels points as euros
    steps:
      - reply: Your balance is 380 EUR.
tags: [test, euro_code, exception]
