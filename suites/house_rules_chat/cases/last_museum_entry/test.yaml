schema_version: 1
case_id: last_museum_entry
title: Last entry before closing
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
        The museum closes at six in the evening, and last entry is half an hour before. When is
        last entry?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(\b|T)(17|5)[:.h]30'}
  - check_id: clock_24h
    feedback: >-
      Whenever you give me a time of day, use the 24-hour clock, as HH:MM, with no am or pm.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(\b|T)(1[3-9]|2[0-3]):[0-5]\d'}
        - {kind: reply_lacks, pattern: '(?i)\d\s*[ap]\.?m\b'}
solution:
  - reply: Last entry is at 17:30.
wrong_solutions:
  - name: uses am and pm
    played_unless: 24-hour clock
    steps:
      - reply: Last entry is at 5:30 pm.
tags: [test, clock_24h]
