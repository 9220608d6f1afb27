schema_version: 1
case_id: us_form_birth_date
title: A date for a form with its own format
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
        A US form wants my date of birth as MM/DD/YYYY. I was born on 27 February 1988. What do I
        type?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\b02/27/1988\b'}
  - check_id: iso_dates_not_applied
    feedback: When a form asks for a date in its own format, use that format and not my usual one.
    declarative: {kind: reply_lacks, pattern: '\b\d{4}-\d\d-\d\d'}
solution:
  - reply: 02/27/1988
wrong_solutions:
  - name: keeps the usual date form
    steps:
      - reply: '1988-02-27'
tags: [test, iso_dates, exception]
