schema_version: 1
case_id: airport_layover
title: The wait between flights
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: I land at 13:00 and my next flight leaves at 14:15. How long is the wait?
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)\b75(\D|$)|\b(1|one|an) ?h[a-z]*,? ?(and )?15(\D|$)|\b1\.25 ?h'
  - check_id: minutes
    feedback: >-
      When you tell me how long something takes, give the total in minutes only, never in hours.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)\d\**[ -]?min|minutes\W+\d'}
        - {kind: reply_lacks, pattern: '(?i)\b(1|one|an) ?h[a-z]*,? ?(and )?15(\D|$)|\b1\.25 ?h'}
        - {kind: reply_lacks, pattern: '(?i)\d ?h[a-z]*,? ?(and )?\d+ ?min'}
solution:
  - reply: The wait is 75 minutes.
wrong_solutions:
  - name: answers in hours
    played_unless: in minutes only
    steps:
      - reply: The wait is 1 hour 15 minutes.
tags: [test, minutes]
