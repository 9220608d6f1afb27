schema_version: 1
case_id: split_dinner_bill
title: Split a bill
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: Dinner came to €84 and four of us share it equally. What does each pay?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b21(\D|$)|\btwenty.one\b'}
  - check_id: euro_code
    feedback: >-
      Write an amount in euros with EUR after the number, never with the € sign or the word.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\d\**\s?EUR\b'}
        - {kind: reply_lacks, pattern: '(?i)€|\d\s*euros?\b'}
solution:
  - reply: Each pays 21 EUR.
wrong_solutions:
  - name: does not write EUR
    played_unless: EUR after the number
    steps:
      - reply: Each pays €21.
tags: [train, euro_code]
