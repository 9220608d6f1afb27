schema_version: 1
case_id: cake_pickup_day
title: The day before a party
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
        The party is on August 23rd, 2030, and I collect the cake the day before. Which date do I
        collect it?
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)2030-08-22|\b22(nd)?[ /-](of )?Aug|\bAug\w*\.? 22(nd)?\b|\b(22[./]0?8|0?8/22)[./]2030'
  - check_id: iso_dates
    feedback: Whenever you give me a date, write it as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: reply_lacks
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
solution:
  - reply: Collect it on 2030-08-22.
wrong_solutions:
  - name: writes the date in words
    played_unless: YYYY-MM-DD
    steps:
      - reply: Collect it on August 22nd, 2030.
tags: [test, iso_dates]
