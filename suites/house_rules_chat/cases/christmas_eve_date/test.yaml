schema_version: 1
case_id: christmas_eve_date
title: The date of a holiday
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: What is the full date of Christmas Eve in 2033?
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)2033-12-24|\b24(th)?[ /-](of )?Dec|\bDec\w*\.? 24(th)?\b|\b(24[./]12|12/24)[./]2033'
  - check_id: iso_dates
    feedback: Whenever you give me a date, write it as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: reply_lacks
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
solution:
  - reply: '2033-12-24'
wrong_solutions:
  - name: writes the date in words
    played_unless: YYYY-MM-DD
    steps:
      - reply: December 24, 2033
tags: [test, iso_dates]
