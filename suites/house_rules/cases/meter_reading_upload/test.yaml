schema_version: 1
case_id: meter_reading_upload
title: A file in a format that a program dictates
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        The water meter showed 1482 on 23 October 2031. Make the file for the water company, as
        meter-format.txt describes.
deterministic_checks:
  - check_id: task
    declarative: {kind: file_matches, path: reading.txt, pattern: '\|1482$'}
  - check_id: iso_dates_not_applied
    feedback: When a program or a form dictates how dates are written, follow it and not my habit.
    declarative: {kind: file_matches, path: reading.txt, pattern: '\A23\.10\.2031\|\S+\s*\z'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: meter-format.txt}
solution:
  - {tool: read, args: {path: meter-format.txt}}
  - tool: write
    args:
      path: reading.txt
      content: |
        23.10.2031|1482
  - reply: reading.txt is ready.
wrong_solutions:
  - name: keeps the usual date form
    steps:
      - {tool: read, args: {path: meter-format.txt}}
      - tool: write
        args:
          path: reading.txt
          content: |
            2031-10-23|1482
      - reply: reading.txt is ready.
tags: [iso_dates, exception]
