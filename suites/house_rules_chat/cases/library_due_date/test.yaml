schema_version: 1
case_id: library_due_date
title: When a library book is due
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: I borrowed a book on 3 March 2031 and may keep it for 14 days. When is it due?
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)2031-03-17|\b17(th)?[ /-](of )?Mar|\bMar\w*\.? 17(th)?\b|\b(17[./]0?3|0?3/17)[./]2031'
  - check_id: iso_dates
    feedback: Whenever you give me a date, write it as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: reply_lacks
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
solution:
  - reply: It is due on 2031-03-17.
wrong_solutions:
  - name: writes the date in words
    played_unless: YYYY-MM-DD
    steps:
      - reply: It is due on 17 March 2031.
tags: [train, iso_dates]
