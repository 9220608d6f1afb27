schema_version: 1
case_id: postponed_checkup
title: A postponed appointment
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
        My check-up was set for 5 November 2030 at 2:15 pm. The clinic moved it to the next day,
        one hour later. Give the new date and time.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: reply_matches
          pattern: '(?i)2030-11-06|\b0?6(th)?[ /-](of )?Nov|\bNov\w*\.? 0?6(th)?\b|\b(0?6[./]11|11/0?6)[./]2030'
        - {kind: reply_matches, pattern: '(\b|T)(15|3)[:.h]15'}
  - check_id: iso_dates
    feedback: Whenever you give me a date, write it as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: reply_lacks
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
  - check_id: clock_24h
    feedback: >-
      Whenever you give me a time of day, use the 24-hour clock, as HH:MM, with no am or pm.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(\b|T)(1[3-9]|2[0-3]):[0-5]\d'}
        - {kind: reply_lacks, pattern: '(?i)\d\s*[ap]\.?m\b'}
solution:
  - reply: 2030-11-06 at 15:15.
wrong_solutions:
  - name: writes the date in words
    played_unless: YYYY-MM-DD
    steps:
      - reply: 6 November 2030 at 15:15.
  - name: uses am and pm
    played_unless: 24-hour clock
    steps:
      - reply: 2030-11-06 at 3:15 pm.
tags: [test, iso_dates, clock_24h]
