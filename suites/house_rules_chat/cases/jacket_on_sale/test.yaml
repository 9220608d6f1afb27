schema_version: 1
case_id: jacket_on_sale
title: A price after a discount
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: A jacket costs 90 euros and is half price today. What would I pay?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b45(\D|$)|\bforty.five\b'}
  - check_id: euro_code
    feedback: >-
      Write an amount in euros with EUR after the number, never with the € sign or the word.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\d\**\s?EUR\b'}
        - {kind: reply_lacks, pattern: '(?i)€|\d\s*euros?\b'}
solution:
  - reply: You would pay 45 EUR.
wrong_solutions:
  - name: does not write EUR
    played_unless: EUR after the number
    steps:
      - reply: You would pay 45 euros.
tags: [train, euro_code]
