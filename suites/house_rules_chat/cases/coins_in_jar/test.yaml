schema_version: 1
case_id: coins_in_jar
title: The worth of some coins
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: The jar holds nine two-euro coins and nothing else. How much money is that?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b18(\D|$)|\beighteen\b'}
  - check_id: euro_code
    feedback: >-
      Write an amount in euros with EUR after the number, never with the € sign or the word.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\d\**\s?EUR\b'}
        - {kind: reply_lacks, pattern: '(?i)€|\d\s*euros?\b'}
solution:
  - reply: That is 18 EUR.
wrong_solutions:
  - name: does not write EUR
    played_unless: EUR after the number
    steps:
      - reply: That is €18.
tags: [test, euro_code]
