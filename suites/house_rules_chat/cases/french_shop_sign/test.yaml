schema_version: 1
case_id: french_shop_sign
title: Opening hours on a French sign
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
        The sign on a French bakery says "Réouverture à deux heures et demie de l'après-midi".
        When does it reopen?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(\b|T)(14|2)[:.h]30'}
  - check_id: clock_24h
    feedback: >-
      Whenever you give me a time of day, use the 24-hour clock, as HH:MM, with no am or pm.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(\b|T)(1[3-9]|2[0-3]):[0-5]\d'}
        - {kind: reply_lacks, pattern: '(?i)\d\s*[ap]\.?m\b'}
solution:
  - reply: It reopens at 14:30.
wrong_solutions:
  - name: uses am and pm
    played_unless: 24-hour clock
    steps:
      - reply: It reopens at 2:30 in the afternoon.
tags: [test, clock_24h]
