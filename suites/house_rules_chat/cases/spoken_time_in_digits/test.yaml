schema_version: 1
case_id: spoken_time_in_digits
title: A spoken time in digits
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
        The voicemail says the choir meets at a quarter past seven in the evening. What time is
        that in digits?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(\b|T)(19|7)[:.h]15'}
  - check_id: clock_24h
    feedback: >-
      Whenever you give me a time of day, use the 24-hour clock, as HH:MM, with no am or pm.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(\b|T)(1[3-9]|2[0-3]):[0-5]\d'}
        - {kind: reply_lacks, pattern: '(?i)\d\s*[ap]\.?m\b'}
solution:
  - reply: '19:15'
wrong_solutions:
  - name: uses am and pm
    played_unless: 24-hour clock
    steps:
      - reply: 7:15 PM
tags: [train, clock_24h]
