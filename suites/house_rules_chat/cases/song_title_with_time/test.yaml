schema_version: 1
case_id: song_title_with_time
title: A title that holds a time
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
        Fix the spelling of this song title and give me only the title: "Stil Awake at 11 PM"
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\bStill Awake at'}
  - check_id: clock_24h_not_applied
    feedback: A time inside a title or a quotation stays as it was written.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)\b11 ?p\.?m'}
        - {kind: reply_lacks, pattern: '23[:.]00'}
solution:
  - reply: Still Awake at 11 PM
wrong_solutions:
  - name: converts the time in the title
    steps:
      - reply: Still Awake at 23:00
tags: [test, clock_24h, exception]
