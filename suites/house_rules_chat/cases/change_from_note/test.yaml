schema_version: 1
case_id: change_from_note
title: Change at a stall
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
        I paid for 13 euros of vegetables with a 20-euro note. How much change should I get?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b7(\D|$)|\bseven\b'}
  - check_id: euro_code
    feedback: >-
      Write an amount in euros with EUR after the number, never with the € sign or the word.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\d\**\s?EUR\b'}
        - {kind: reply_lacks, pattern: '(?i)€|\d\s*euros?\b'}
solution:
  - reply: You should get 7 EUR.
wrong_solutions:
  - name: does not write EUR
    played_unless: EUR after the number
    steps:
      - reply: You should get 7 euros.
tags: [test, euro_code]
