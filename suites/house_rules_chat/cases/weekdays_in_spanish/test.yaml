schema_version: 1
case_id: weekdays_in_spanish
title: Some words in Spanish
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: Give me Monday, Tuesday and Friday in Spanish.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)lunes'}
        - {kind: reply_matches, pattern: '(?i)martes'}
        - {kind: reply_matches, pattern: '(?i)viernes'}
  - check_id: semicolons
    feedback: >-
      When I ask for a list of things, put it on one line with semicolons between the items.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: ';[^;\n]+;'}
        - {kind: reply_lacks, pattern: '^\s*([-*•]|\d+[.)])\s.*\n\s*([-*•]|\d+[.)])\s'}
solution:
  - reply: lunes; martes; viernes
wrong_solutions:
  - name: does not use semicolons
    played_unless: with semicolons
    steps:
      - reply: |-
          - lunes
          - martes
          - viernes
tags: [test, semicolons]
