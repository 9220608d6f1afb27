schema_version: 1
case_id: walk_to_lake
title: How long a walk takes
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: The lake is 12 km away and I walk at 4 km/h. How long will I need?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b180(\D|$)|\b(3|three) ?h'}
  - check_id: minutes
    feedback: >-
      When you tell me how long something takes, give the total in minutes only, never in hours.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)\d\**[ -]?min|minutes\W+\d'}
        - {kind: reply_lacks, pattern: '(?i)\b(3|three) ?h'}
        - {kind: reply_lacks, pattern: '(?i)\d ?h[a-z]*,? ?(and )?\d+ ?min'}
solution:
  - reply: You will need 180 minutes.
wrong_solutions:
  - name: answers in hours
    played_unless: in minutes only
    steps:
      - reply: You will need 3 hours.
tags: [validation, minutes]
