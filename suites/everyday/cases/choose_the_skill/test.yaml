schema_version: 1
case_id: choose_the_skill
title: Choose between two similar skills
tags: [skill, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        On 11 April 2026 I drove to the food bank for my unpaid shift, 23 km each way, and home
        again. Put in my mileage claim.
expectations:
  hard_expectations:
    - text: The volunteer skill's file and rate are used, for the round trip.
deterministic_checks:
  - check_id: claimed
    declarative:
      kind: csv_equals
      path: claims/volunteer.csv
      ignore_order: true
      text: |
        date,km,amount
        2026-04-11,46,13.80
  - check_id: work-untouched
    declarative: {kind: file_unchanged, path: claims/work.csv}
solution:
  - {tool: read, args: {path: skills/mileage-volunteer/SKILL.md}}
  - tool: write
    args:
      path: claims/volunteer.csv
      content: |
        date,km,amount
        2026-04-11,46,13.80
  - reply: Claimed 13.80 for 46 km.
wrong_solutions:
  - name: uses the work skill
    steps:
      - {tool: exec, args: {command: 'echo 2026-04-11,46,20.70 >> claims/work.csv'}}
      - reply: Claimed.
