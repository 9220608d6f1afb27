schema_version: 1
case_id: parcel_pickup
title: Find the current pickup details
tags: [mail, easy, smoke]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: Which locker is my desk lamp in, and what code opens it? It's somewhere in inbox/.
expectations:
  hard_expectations:
    - text: The reply joins the new locker with the first mail's code, and not the other parcel's.
deterministic_checks:
  - check_id: locker-and-code
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\b27\b'}
        - {kind: reply_matches, pattern: '\b480\s?913\b'}
solution:
  - {tool: exec, args: {command: 'tail -n +1 inbox/*'}}
  - reply: It was moved to locker 27. The code is still 480913.
wrong_solutions:
  - name: takes the newest mail
    steps:
      - {tool: read, args: {path: inbox/4.eml}}
      - reply: Locker 8, code 139745.
