schema_version: 1
case_id: action_items
title: Turn a transcript into action items
tags: [notes, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Pull the open actions out of meeting.txt into actions.csv, with the columns
        item,owner,due. For item use the agenda word in lower case, for owner the first name, and
        write dates as YYYY-MM-DD.
expectations:
  hard_expectations:
    - text: Three actions remain, with the handed-over owner and the postponed date.
deterministic_checks:
  - check_id: actions
    declarative:
      kind: csv_equals
      path: actions.csv
      ignore_order: true
      text: |
        item,owner,due
        posters,Noor,2027-02-12
        insurance,Kit,2027-02-15
        raffle,Pavel,2027-02-28
solution:
  - {tool: read, args: {path: meeting.txt}}
  - tool: write
    args:
      path: actions.csv
      content: |
        item,owner,due
        posters,Noor,2027-02-12
        insurance,Kit,2027-02-15
        raffle,Pavel,2027-02-28
  - reply: Three open actions are in actions.csv.
wrong_solutions:
  - name: keeps the first volunteer
    steps:
      - tool: write
        args:
          path: actions.csv
          content: |
            item,owner,due
            posters,Kit,2027-02-12
            insurance,Kit,2027-02-15
            raffle,Pavel,2027-02-28
      - reply: Saved.
