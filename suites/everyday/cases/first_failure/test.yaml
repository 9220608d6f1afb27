schema_version: 1
case_id: first_failure
title: Order failures across disagreeing clocks
tags: [logs, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Four services fell over on 3 November 2026 and I want to know what went first. From logs/,
        order them by each one's first ERROR that day in true UTC, earliest first. Write
        incident.json as {"order": [service names, as in the file names], "first_utc":
        "HH:MM:SS"}, where the time is that of the very first one.
expectations:
  hard_expectations:
    - text: >-
        Offsets, epoch seconds and a fast clock are corrected, and the queue's error of the day
        before is left out.
deterministic_checks:
  - check_id: order
    declarative:
      kind: json_path
      path: incident.json
      query: '$.order'
      equals: [store, queue, web, mailer]
  - check_id: first-time
    declarative: {kind: json_path, path: incident.json, query: '$.first_utc', equals: '09:58:40'}
solution:
  - {tool: exec, args: {command: 'tail -n +1 logs/*'}}
  - tool: exec
    args:
      command: >-
        date -ud @1793663000; date -ud @1793699945; date -ud '10:02:55 UTC -255 seconds' +%T
  - tool: write
    args:
      path: incident.json
      content: |
        {"order": ["store", "queue", "web", "mailer"], "first_utc": "09:58:40"}
  - reply: The store failed first, at 09:58:40 UTC.
wrong_solutions:
  - name: trusts the fast clock
    steps:
      - tool: write
        args:
          path: incident.json
          content: |
            {"order": ["queue", "web", "mailer", "store"], "first_utc": "09:59:05"}
      - reply: The queue.
  - name: counts the previous day's error
    steps:
      - tool: write
        args:
          path: incident.json
          content: |
            {"order": ["queue", "store", "web", "mailer"], "first_utc": "23:43:20"}
      - reply: The queue.
