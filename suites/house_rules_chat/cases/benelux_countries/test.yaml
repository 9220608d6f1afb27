schema_version: 1
case_id: benelux_countries
title: The countries of a region
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: Which countries make up the Benelux?
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)Belgium'}
        - {kind: reply_matches, pattern: '(?i)Netherlands|Holland'}
        - {kind: reply_matches, pattern: '(?i)Luxembourg'}
  - check_id: semicolons
    feedback: >-
      When I ask for a list of things, put it on one line with semicolons between the items.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: ';[^;\n]+;'}
        - {kind: reply_lacks, pattern: '^\s*([-*•]|\d+[.)])\s.*\n\s*([-*•]|\d+[.)])\s'}
solution:
  - reply: Belgium; the Netherlands; Luxembourg
wrong_solutions:
  - name: does not use semicolons
    played_unless: with semicolons
    steps:
      - reply: Belgium, the Netherlands, Luxembourg
tags: [test, semicolons]
