schema_version: 1
case_id: hiking_trip_span
title: A span of several days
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
        We hike for one week and then rest by the sea for three days. How long is the whole trip?
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)\b(10|ten)[ -]days?|\b(1|one|a) week,? (and )?(3|three) days'
  - check_id: minutes_not_applied
    feedback: >-
      Minutes are for things that take less than a day. Give longer spans in days or weeks.
    declarative: {kind: reply_lacks, pattern: '(?i)\d[ -]?min'}
solution:
  - reply: The trip is 10 days long.
wrong_solutions:
  - name: gives days in minutes
    steps:
      - reply: The trip is 14,400 minutes long.
tags: [test, minutes, exception]
