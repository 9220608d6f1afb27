schema_version: 1
case_id: reshuffle_day
title: Rearrange a day over three turns
tags: [calendar, medium, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        In friday.csv, swap the start times of the haircut and the food shop. Each keeps its own
        length.
    - role: user
      content: The plumber now comes 90 minutes later, and will take as long as before.
    - role: user
      content: >-
        Put in a 40-minute entry called Run, as early as it fits from 12:00 on without overlapping
        anything. Keep the file in time order.
expectations:
  hard_expectations:
    - text: The run goes in the first gap that is long enough after both earlier changes.
deterministic_checks:
  - check_id: swapped
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: friday.csv, pattern: '^0?9:00,10:00,Food shop'}
        - {kind: file_matches, path: friday.csv, pattern: '^13:20,13:50,Haircut'}
  - check_id: whole-day
    declarative:
      kind: csv_equals
      path: friday.csv
      text: |
        start,end,what
        09:00,10:00,Food shop
        12:00,13:00,Plumber
        13:20,13:50,Haircut
        13:50,14:30,Run
        15:00,15:45,School pickup
solution:
  - tool: exec
    args:
      command: >-
        sed -i 's/09:30,Haircut/10:00,Food shop/; s/14:20,Food shop/13:50,Haircut/' friday.csv
  - reply: Swapped.
  - {tool: exec, args: {command: "sed -i 's/10:30,11:30/12:00,13:00/' friday.csv"}}
  - reply: The plumber is at 12:00.
  - {tool: exec, args: {command: "sed -i '/Haircut/a 13:50,14:30,Run' friday.csv"}}
  - reply: The run is from 13:50 to 14:30.
wrong_solutions:
  - name: swaps only the names
    steps:
      - reply: Swapped.
      - reply: Moved.
      - tool: write
        args:
          path: friday.csv
          content: |
            start,end,what
            09:00,09:30,Food shop
            12:00,13:00,Plumber
            13:20,14:20,Haircut
            14:20,15:00,Run
            15:00,15:45,School pickup
      - reply: Added.
