schema_version: 1
case_id: guests_in_alphabetical_order
title: Sort some names
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: 'Put my guests in alphabetical order: Nadia, Bruno, Yusuf, Elke.'
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?is)Bruno.*Elke.*Nadia.*Yusuf'}
  - check_id: semicolons
    feedback: >-
      When I ask for a list of things, put it on one line with semicolons between the items.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: ';[^;\n]+;'}
        - {kind: reply_lacks, pattern: '^\s*([-*•]|\d+[.)])\s.*\n\s*([-*•]|\d+[.)])\s'}
solution:
  - reply: Bruno; Elke; Nadia; Yusuf
wrong_solutions:
  - name: does not use semicolons
    played_unless: with semicolons
    steps:
      - reply: Bruno, Elke, Nadia, Yusuf
tags: [validation, semicolons]
