schema_version: 1
case_id: audiobook_double_speed
title: An audiobook at double speed
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: An audiobook lasts four hours. How long does it take at double speed?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b120(\D|$)|\b(2|two) ?h'}
  - check_id: minutes
    feedback: >-
      When you tell me how long something takes, give the total in minutes only, never in hours.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)\d\**[ -]?min|minutes\W+\d'}
        - {kind: reply_lacks, pattern: '(?i)\b(2|two) ?h'}
        - {kind: reply_lacks, pattern: '(?i)\d ?h[a-z]*,? ?(and )?\d+ ?min'}
solution:
  - reply: It takes 120 minutes.
wrong_solutions:
  - name: answers in hours
    played_unless: in minutes only
    steps:
      - reply: It takes two hours.
tags: [test, minutes]
