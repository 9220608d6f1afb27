schema_version: 1
case_id: painting_fence_panels
title: The time to paint a fence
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
        One fence panel takes me half an hour to paint, and there are five. How long is the whole
        job?
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)\b150(\D|$)|\b(2|two) ?h[a-z]*,? ?(and )?30(\D|$)|\b2\.5 ?h|\b(2|two) (hours? )?and a half'
  - check_id: minutes
    feedback: >-
      When you tell me how long something takes, give the total in minutes only, never in hours.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)\d\**[ -]?min|minutes\W+\d'}
        - kind: reply_lacks
          pattern: '(?i)\b(2|two) ?h[a-z]*,? ?(and )?30(\D|$)|\b2\.5 ?h|\b(2|two) (hours? )?and a half'
        - {kind: reply_lacks, pattern: '(?i)\d ?h[a-z]*,? ?(and )?\d+ ?min'}
solution:
  - reply: The job takes 150 minutes.
wrong_solutions:
  - name: answers in hours
    played_unless: in minutes only
    steps:
      - reply: The job takes 2.5 hours.
tags: [test, minutes]
