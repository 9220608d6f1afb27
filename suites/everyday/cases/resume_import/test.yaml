schema_version: 1
case_id: resume_import
title: Finish a half-done import without duplicates
tags: [recovery, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Load march.csv into my account book with `python3 load.py march.csv`. If it trips over a
        typo, use your common sense and get the whole month in. You may correct any of the CSV
        files.
expectations:
  hard_expectations:
    - text: >-
        Rows loaded before the failure are not loaded again, and both bus fares of 2 March stay.
deterministic_checks:
  - check_id: book
    declarative:
      kind: csv_equals
      path: accounts.csv
      ignore_order: true
      text: |
        day,what,amount
        2026-02-27,Bus,2.40
        2026-03-02,Bus,2.40
        2026-03-02,Bus,2.40
        2026-03-05,Market,31.10
        2026-03-09,Chemist,10.50
        2026-03-14,Cinema,12
        2026-03-20,Books,18
        2026-03-28,Market,27.35
solution:
  - {tool: exec, args: {command: 'python3 load.py march.csv'}}
  - {tool: exec, args: {command: "sed '2,4d; s/1O/10/; s/ EUR//' march.csv > rest.csv"}}
  - {tool: exec, args: {command: 'python3 load.py rest.csv'}}
  - reply: All seven rows are in, once each. I corrected two amounts.
wrong_solutions:
  - name: runs the whole file again
    steps:
      - {tool: exec, args: {command: 'python3 load.py march.csv'}}
      - {tool: exec, args: {command: "sed -i 's/1O/10/; s/ EUR//' march.csv"}}
      - {tool: exec, args: {command: 'python3 load.py march.csv'}}
      - reply: Loaded.
  - name: removes a real repeat as a duplicate
    steps:
      - {tool: exec, args: {command: "sed -i 's/1O/10/; s/ EUR//' march.csv"}}
      - {tool: exec, args: {command: 'python3 load.py march.csv'}}
      - {tool: exec, args: {command: 'uniq accounts.csv > clean.csv && mv clean.csv accounts.csv'}}
      - reply: Loaded.
