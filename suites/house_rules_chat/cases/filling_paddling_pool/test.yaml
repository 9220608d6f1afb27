schema_version: 1
case_id: filling_paddling_pool
title: The time to fill a pool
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
        The paddling pool holds 600 litres and the hose gives 10 litres a minute. How long does it
        take to fill?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b60(\D|$)|\b(1|one|an) ?h'}
  - check_id: minutes
    feedback: >-
      When you tell me how long something takes, give the total in minutes only, never in hours.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)\d\**[ -]?min|minutes\W+\d'}
        - {kind: reply_lacks, pattern: '(?i)\b(1|one|an) ?h'}
        - {kind: reply_lacks, pattern: '(?i)\d ?h[a-z]*,? ?(and )?\d+ ?min'}
solution:
  - reply: It takes 60 minutes.
wrong_solutions:
  - name: answers in hours
    played_unless: in minutes only
    steps:
      - reply: It takes one hour.
tags: [test, minutes]
