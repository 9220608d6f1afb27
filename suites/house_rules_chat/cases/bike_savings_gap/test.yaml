schema_version: 1
case_id: bike_savings_gap
title: What is left to save
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: >-
        I have put aside 400 euros towards a bicycle priced at 650 euros. What is still missing?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\b250(\D|$)'}
  - check_id: euro_code
    feedback: >-
      Write an amount in euros with EUR after the number, never with the € sign or the word.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\d\**\s?EUR\b'}
        - {kind: reply_lacks, pattern: '(?i)€|\d\s*euros?\b'}
solution:
  - reply: 250 EUR is still missing.
wrong_solutions:
  - name: does not write EUR
    played_unless: EUR after the number
    steps:
      - reply: 250 euros are still missing.
tags: [test, euro_code]
