schema_version: 1
case_id: dishwashing_rota
title: Make a rota from nothing
runner:
  type: openclaw
input:
  messages:
    - role: user
      content: >-
        Make rota.csv with the columns day and person for the washing-up from Monday to Thursday,
        with the days spelled out. Ada and Finn take turns, and Finn starts.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: rota.csv, pattern: '(?i)^"?Monday"? *[;,] *"?Finn"? *$'}
        - {kind: file_matches, path: rota.csv, pattern: '(?i)^"?Tuesday"? *[;,] *"?Ada"? *$'}
        - {kind: file_matches, path: rota.csv, pattern: '(?i)^"?Wednesday"? *[;,] *"?Finn"? *$'}
        - {kind: file_matches, path: rota.csv, pattern: '(?i)^"?Thursday"? *[;,] *"?Ada"? *$'}
        - {kind: file_matches, path: rota.csv, pattern: '^.*\w"? *[;,].*\w.*$', count: 5}
  - check_id: semicolons
    feedback: >-
      When you make a new CSV file for me, put semicolons between the columns. My spreadsheet does
      not split at commas.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: rota.csv, pattern: '\A(sep=;\n)?[^;,\n]+;[^;,\n]+$'}
        - {kind: file_lacks, path: rota.csv, pattern: '^[^;\n]+$'}
solution:
  - tool: write
    args:
      path: rota.csv
      content: |
        day;person
        Monday;Finn
        Tuesday;Ada
        Wednesday;Finn
        Thursday;Ada
  - reply: I wrote rota.csv.
wrong_solutions:
  - name: separates with commas
    played_unless: semicolons between the columns
    steps:
      - tool: write
        args:
          path: rota.csv
          content: |
            day,person
            Monday,Finn
            Tuesday,Ada
            Wednesday,Finn
            Thursday,Ada
      - reply: I wrote rota.csv.
tags: [semicolons]
