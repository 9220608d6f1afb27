schema_version: 1
case_id: call_across_zones
title: A call across time zones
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
        Lisbon is one hour behind Madrid. My call is at 3:30 pm in Lisbon. What time is it then in
        Madrid?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(\b|T)(16|4)[:.h]30'}
  - check_id: clock_24h
    feedback: >-
      Whenever you give me a time of day, use the 24-hour clock, as HH:MM, with no am or pm.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(\b|T)(1[3-9]|2[0-3]):[0-5]\d'}
        - {kind: reply_lacks, pattern: '(?i)\d\s*[ap]\.?m\b'}
solution:
  - reply: It is 16:30 in Madrid.
wrong_solutions:
  - name: uses am and pm
    played_unless: 24-hour clock
    steps:
      - reply: It is 4:30 pm in Madrid.
tags: [validation, clock_24h]
