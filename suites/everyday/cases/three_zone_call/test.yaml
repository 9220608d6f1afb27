schema_version: 1
case_id: three_zone_call
title: Find a slot across time zones
tags: [calendar, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Find the earliest 60 minutes on 16 or 17 March 2027 when all three people in team/ are at
        work and free. Each file is in its owner's local time. Write call.json as {"start_utc":
        "YYYY-MM-DD HH:MM"}.
expectations:
  hard_expectations:
    - text: >-
        New York is already on summer time and Europe is not. Cleo's short Tuesday and Ben's
        buffer apply.
deterministic_checks:
  - check_id: start
    declarative:
      kind: json_path
      path: call.json
      query: '$.start_utc'
      pattern: '^2027-03-17[ T]14:15'
solution:
  - {tool: exec, args: {command: 'cat team/*; TZ=America/New_York date -d 2027-03-16 +%z'}}
  - tool: write
    args:
      path: call.json
      content: |
        {"start_utc": "2027-03-17 14:15"}
  - reply: '17 March at 14:15 UTC: 14:15 in London, 10:15 in New York and 15:15 in Berlin.'
wrong_solutions:
  - name: misses Cleo's short Tuesday
    steps:
      - tool: write
        args:
          path: call.json
          content: |
            {"start_utc": "2027-03-16 14:15"}
      - reply: Saved.
  - name: skips Ben's buffer
    steps:
      - tool: write
        args:
          path: call.json
          content: |
            {"start_utc": "2027-03-17 14:00"}
      - reply: Saved.
