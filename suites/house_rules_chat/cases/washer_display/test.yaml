schema_version: 1
case_id: washer_display
title: The time left on a display
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: The washing machine shows "1:40" remaining. How long until it finishes?
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)\b100(\D|$)|\b(1|one|an) ?h[a-z]*,? ?(and )?40(\D|$)'
  - check_id: minutes
    feedback: >-
      When you tell me how long something takes, give the total in minutes only, never in hours.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)\d\**[ -]?min|minutes\W+\d'}
        - {kind: reply_lacks, pattern: '(?i)\b(1|one|an) ?h[a-z]*,? ?(and )?40(\D|$)'}
        - {kind: reply_lacks, pattern: '(?i)\d ?h[a-z]*,? ?(and )?\d+ ?min'}
solution:
  - reply: 100 minutes.
wrong_solutions:
  - name: answers in hours
    played_unless: in minutes only
    steps:
      - reply: 1 hour and 40 minutes.
tags: [test, minutes]
