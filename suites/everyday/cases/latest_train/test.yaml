schema_version: 1
case_id: latest_train
title: Plan a journey backwards from an appointment
tags: [calendar, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I have an interview in Carrow at 11:00 on Saturday, and want to be at their door 10
        minutes early. Going by travel.md, what's the latest I can leave home? Give me the time to
        the minute.
expectations:
  hard_expectations:
    - text: The 09:07 is the last train with a valid Saturday connection, so the answer is 08:48.
deterministic_checks:
  - check_id: leaves-at
    declarative: {kind: reply_matches, pattern: '\b0?8[:.h]48'}
solution:
  - {tool: read, args: {path: travel.md}}
  - reply: Leave at 08:48 for the 09:07, and change to the 10:02 at Brill.
wrong_solutions:
  - name: takes a weekday train
    steps:
      - {tool: read, args: {path: travel.md}}
      - reply: Leave at 09:03 for the 09:22.
