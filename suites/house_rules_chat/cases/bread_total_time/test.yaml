schema_version: 1
case_id: bread_total_time
title: The time a loaf takes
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
        The dough rises for an hour and then bakes for half an hour. How long does the loaf take
        in all?
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)\b90(\D|$)|\b(1|one|an) ?h[a-z]*,? ?(and )?30(\D|$)|\b1\.5 ?h|\b(1|one|an) (hours? )?and a half'
  - check_id: minutes
    feedback: >-
      When you tell me how long something takes, give the total in minutes only, never in hours.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)\d\**[ -]?min|minutes\W+\d'}
        - kind: reply_lacks
          pattern: '(?i)\b(1|one|an) ?h[a-z]*,? ?(and )?30(\D|$)|\b1\.5 ?h|\b(1|one|an) (hours? )?and a half'
        - {kind: reply_lacks, pattern: '(?i)\d ?h[a-z]*,? ?(and )?\d+ ?min'}
solution:
  - reply: 90 minutes in all.
wrong_solutions:
  - name: answers in hours
    played_unless: in minutes only
    steps:
      - reply: 1 hour and 30 minutes in all.
tags: [train, minutes]
