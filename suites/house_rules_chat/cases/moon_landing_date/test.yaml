schema_version: 1
case_id: moon_landing_date
title: A date from history
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: On what date did people first land on the Moon?
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)1969-07-20|\b20(th)?[ /-](of )?Jul|\bJul\w*\.? 20(th)?\b|\b(20[./]0?7|0?7/20)[./]1969'
  - check_id: iso_dates
    feedback: Whenever you give me a date, write it as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: reply_lacks
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
solution:
  - reply: On 1969-07-20.
wrong_solutions:
  - name: writes the date in words
    played_unless: YYYY-MM-DD
    steps:
      - reply: On July 20, 1969.
tags: [train, iso_dates]
