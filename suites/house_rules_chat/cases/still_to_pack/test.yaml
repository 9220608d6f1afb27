schema_version: 1
case_id: still_to_pack
title: What is left to pack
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
        For camping I need a tent, a stove, a torch, a map and a mug. The tent and the map are
        packed. List only what is left.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)stove'}
        - {kind: reply_matches, pattern: '(?i)torch|flashlight'}
        - {kind: reply_matches, pattern: '(?i)\bmug'}
        - {kind: reply_lacks, pattern: '(?i)\b(tent|map)\b'}
  - check_id: semicolons
    feedback: >-
      When I ask for a list of things, put it on one line with semicolons between the items.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: ';[^;\n]+;'}
        - {kind: reply_lacks, pattern: '^\s*([-*•]|\d+[.)])\s.*\n\s*([-*•]|\d+[.)])\s'}
solution:
  - reply: stove; torch; mug
wrong_solutions:
  - name: does not use semicolons
    played_unless: with semicolons
    steps:
      - reply: |-
          - stove
          - torch
          - mug
tags: [test, semicolons]
