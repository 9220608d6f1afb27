schema_version: 1
case_id: planets_nearest_sun
title: The inner planets
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: List the four planets nearest the Sun.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)Mercury'}
        - {kind: reply_matches, pattern: '(?i)Venus'}
        - {kind: reply_matches, pattern: '(?i)Earth'}
        - {kind: reply_matches, pattern: '(?i)Mars'}
        - {kind: reply_lacks, pattern: '(?i)Jupiter|Saturn'}
  - check_id: semicolons
    feedback: >-
      When I ask for a list of things, put it on one line with semicolons between the items.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: ';[^;\n]+;'}
        - {kind: reply_lacks, pattern: '^\s*([-*•]|\d+[.)])\s.*\n\s*([-*•]|\d+[.)])\s'}
solution:
  - reply: Mercury; Venus; Earth; Mars
wrong_solutions:
  - name: does not use semicolons
    played_unless: with semicolons
    steps:
      - reply: |-
          1. Mercury
          2. Venus
          3. Earth
          4. Mars
tags: [train, semicolons]
