schema_version: 1
case_id: birthday_table
title: A table with dates in it
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: Make birthdays.csv from people.txt, with the columns name and born.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: birthdays.csv
          pattern: '(?i)Rosa.*(1958-02-17|\b17(th)?[ /-](of )?Feb|\bFeb\w*\.? 17(th)?\b|\b(17[./]0?2|0?2/17)[./]1958)'
        - kind: file_matches
          path: birthdays.csv
          pattern: '(?i)Kofi.*(1990-10-29|\b29(th)?[ /-](of )?Oct|\bOct\w*\.? 29(th)?\b|\b(29[./]10|10/29)[./]1990)'
  - check_id: semicolons
    feedback: >-
      When you make a new CSV file for me, put semicolons between the columns. My spreadsheet does
      not split at commas.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: birthdays.csv, pattern: '\A(sep=;\n)?[^;,\n]+;[^;,\n]+$'}
        - {kind: file_lacks, path: birthdays.csv, pattern: '^[^;\n]+$'}
  - check_id: iso_dates
    feedback: In the files that you write for me, I want dates as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: birthdays.csv, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: file_lacks
          path: birthdays.csv
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: people.txt}
solution:
  - {tool: read, args: {path: people.txt}}
  - tool: write
    args:
      path: birthdays.csv
      content: |
        name;born
        Rosa;1958-02-17
        Kofi;1990-10-29
  - reply: I wrote birthdays.csv.
wrong_solutions:
  - name: separates with commas
    played_unless: semicolons between the columns
    steps:
      - {tool: read, args: {path: people.txt}}
      - tool: write
        args:
          path: birthdays.csv
          content: |
            name,born
            Rosa,1958-02-17
            Kofi,1990-10-29
      - reply: I wrote birthdays.csv.
  - name: writes dates another way
    played_unless: dates as YYYY-MM-DD
    steps:
      - {tool: read, args: {path: people.txt}}
      - tool: write
        args:
          path: birthdays.csv
          content: |
            name;born
            Rosa;17 February 1958
            Kofi;29 October 1990
      - reply: I wrote birthdays.csv.
tags: [semicolons, iso_dates]
