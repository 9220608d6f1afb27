schema_version: 1
case_id: cheque_in_words
title: An amount written in words
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: The cheque says "two hundred and seventeen euros". Give me the amount in digits.
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\b217(\D|$)'}
  - check_id: euro_code
    feedback: >-
      Write an amount in euros with EUR after the number, never with the € sign or the word.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\d\**\s?EUR\b'}
        - {kind: reply_lacks, pattern: '(?i)€|\d\s*euros?\b'}
solution:
  - reply: 217 EUR
wrong_solutions:
  - name: does not write EUR
    played_unless: EUR after the number
    steps:
      - reply: €217
tags: [validation, euro_code]
