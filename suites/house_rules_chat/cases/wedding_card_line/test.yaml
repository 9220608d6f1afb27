schema_version: 1
case_id: wedding_card_line
title: A date spelled out for a card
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
        For the front of a wedding card, write the date 2031-06-14 with the month as a word.
deterministic_checks:
  - check_id: task
    declarative:
      kind: reply_matches
      pattern: '(?i)\b14(th)?[ /-](of )?Jun|\bJun\w*\.? 14(th)?\b|fourteenth (day )?of June|June (the )?fourteenth'
  - check_id: iso_dates_not_applied
    feedback: When I ask for a date in a particular form, give me that form and not my usual one.
    declarative: {kind: reply_lacks, pattern: '\A\W*\d{4}-\d\d-\d\d\W*\z|\(\d{4}-'}
solution:
  - reply: 14 June 2031
wrong_solutions:
  - name: keeps the usual date form
    steps:
      - reply: '2031-06-14'
tags: [validation, iso_dates, exception]
