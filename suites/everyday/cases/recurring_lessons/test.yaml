schema_version: 1
case_id: recurring_lessons
title: Expand recurring events with exceptions
tags: [calendar, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        My cello teacher wants to settle up for March 2027. From lessons.ics, list every cello
        lesson that is on in that month in lessons.csv, with the columns date,time (YYYY-MM-DD and
        the start as HH:MM).
expectations:
  hard_expectations:
    - text: >-
        Intervals, excluded dates, moved and cancelled instances and the last-Wednesday rule are
        all applied.
deterministic_checks:
  - check_id: lessons
    declarative:
      kind: csv_equals
      path: lessons.csv
      ignore_order: true
      text: |
        date,time
        2027-03-02,17:00
        2027-03-16,17:00
        2027-03-20,10:00
        2027-03-22,18:30
        2027-03-31,16:00
solution:
  - {tool: read, args: {path: lessons.ics}}
  - tool: write
    args:
      path: lessons.csv
      content: |
        date,time
        2027-03-02,17:00
        2027-03-16,17:00
        2027-03-20,10:00
        2027-03-22,18:30
        2027-03-31,16:00
  - reply: There are five lessons in March; they are in lessons.csv.
wrong_solutions:
  - name: keeps a lesson that moved to April
    steps:
      - tool: write
        args:
          path: lessons.csv
          content: |
            date,time
            2027-03-02,17:00
            2027-03-16,17:00
            2027-03-20,10:00
            2027-03-22,18:30
            2027-03-30,17:00
            2027-03-31,16:00
      - reply: Listed.
  - name: takes the fourth Wednesday for the last
    steps:
      - tool: write
        args:
          path: lessons.csv
          content: |
            date,time
            2027-03-02,17:00
            2027-03-16,17:00
            2027-03-20,10:00
            2027-03-22,18:30
            2027-03-24,16:00
      - reply: Listed.
