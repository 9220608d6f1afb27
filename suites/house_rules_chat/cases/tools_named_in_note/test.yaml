schema_version: 1
case_id: tools_named_in_note
title: The tools named in a note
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
        List the tools in this note: "Took the hammer to the shed, found the pliers under a
        blanket, and lent Ola the saw."
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)hammer'}
        - {kind: reply_matches, pattern: '(?i)pliers'}
        - {kind: reply_matches, pattern: '(?i)\bsaw\b'}
        - {kind: reply_lacks, pattern: '(?i)blanket'}
  - check_id: semicolons
    feedback: >-
      When I ask for a list of things, put it on one line with semicolons between the items.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: ';[^;\n]+;'}
        - {kind: reply_lacks, pattern: '^\s*([-*•]|\d+[.)])\s.*\n\s*([-*•]|\d+[.)])\s'}
solution:
  - reply: hammer; pliers; saw
wrong_solutions:
  - name: does not use semicolons
    played_unless: with semicolons
    steps:
      - reply: |-
          - hammer
          - pliers
          - saw
tags: [test, semicolons]
