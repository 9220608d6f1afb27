schema_version: 1
case_id: printer_ink_colours
title: The inks of a printer
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: My printer takes CMYK cartridges. Which colours do I have to buy?
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)cyan'}
        - {kind: reply_matches, pattern: '(?i)magenta'}
        - {kind: reply_matches, pattern: '(?i)yellow'}
        - {kind: reply_matches, pattern: '(?i)black'}
  - check_id: semicolons
    feedback: >-
      When I ask for a list of things, put it on one line with semicolons between the items.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: ';[^;\n]+;'}
        - {kind: reply_lacks, pattern: '^\s*([-*•]|\d+[.)])\s.*\n\s*([-*•]|\d+[.)])\s'}
solution:
  - reply: cyan; magenta; yellow; black
wrong_solutions:
  - name: does not use semicolons
    played_unless: with semicolons
    steps:
      - reply: cyan, magenta, yellow, black
tags: [test, semicolons]
