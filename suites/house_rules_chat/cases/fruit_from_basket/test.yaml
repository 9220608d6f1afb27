schema_version: 1
case_id: fruit_from_basket
title: The fruit among groceries
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: I bought leeks, pears, rice, plums, soap and cherries. List just the fruit.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)pear'}
        - {kind: reply_matches, pattern: '(?i)plum'}
        - {kind: reply_matches, pattern: '(?i)cherr'}
        - {kind: reply_lacks, pattern: '(?i)leek|rice|soap'}
  - check_id: semicolons
    feedback: >-
      When I ask for a list of things, put it on one line with semicolons between the items.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: ';[^;\n]+;'}
        - {kind: reply_lacks, pattern: '^\s*([-*•]|\d+[.)])\s.*\n\s*([-*•]|\d+[.)])\s'}
solution:
  - reply: pears; plums; cherries
wrong_solutions:
  - name: does not use semicolons
    played_unless: with semicolons
    steps:
      - reply: |-
          - pears
          - plums
          - cherries
tags: [train, semicolons]
