schema_version: 1
case_id: delayed_train
title: A delayed departure
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: My 5:10 pm train is running 25 minutes late. When will it leave?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(\b|T)(17|5)[:.h]35'}
  - check_id: clock_24h
    feedback: >-
      Whenever you give me a time of day, use the 24-hour clock, as HH:MM, with no am or pm.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(\b|T)(1[3-9]|2[0-3]):[0-5]\d'}
        - {kind: reply_lacks, pattern: '(?i)\d\s*[ap]\.?m\b'}
solution:
  - reply: It will leave at 17:35.
wrong_solutions:
  - name: uses am and pm
    played_unless: 24-hour clock
    steps:
      - reply: It will leave at 5:35 pm.
tags: [test, clock_24h]
