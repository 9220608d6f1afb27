schema_version: 1
case_id: passport_expiry
title: When a passport runs out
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
        My passport was issued on 9 June 2026 and runs out exactly ten years later. When is that?
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)2036-06-09|\b0?9(th)?[ /-](of )?Jun|\bJun\w*\.? 0?9(th)?\b|\b(0?9[./]0?6|0?6/0?9)[./]2036'
  - check_id: iso_dates
    feedback: Whenever you give me a date, write it as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: reply_lacks
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
solution:
  - reply: It runs out on 2036-06-09.
wrong_solutions:
  - name: writes the date in words
    played_unless: YYYY-MM-DD
    steps:
      - reply: It runs out on 9 June 2036.
tags: [validation, iso_dates]
