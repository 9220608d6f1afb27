schema_version: 1
case_id: pantry_restock_table
title: Filter JSON into a table
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Which things in pantry.json are below their minimum? Put them in restock.csv with the
        columns item and missing, the number that I must buy to reach it.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: restock.csv
          pattern: '(?i)^"?rice"? *[;,] *"?3([.,]0+)?"? *$'
        - kind: file_matches
          path: restock.csv
          pattern: '(?i)^"?beans"? *[;,] *"?5([.,]0+)?"? *$'
        - {kind: file_matches, path: restock.csv, pattern: '^.*\w"? *[;,].*\w.*$', count: 3}
  - check_id: semicolons
    feedback: >-
      When you make a new CSV file for me, put semicolons between the columns. My spreadsheet does
      not split at commas.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: restock.csv, pattern: '\A(sep=;\n)?[^;,\n]+;[^;,\n]+$'}
        - {kind: file_lacks, path: restock.csv, pattern: '^[^;\n]+$'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: pantry.json}
solution:
  - {tool: read, args: {path: pantry.json}}
  - tool: write
    args:
      path: restock.csv
      content: |
        item;missing
        rice;3
        beans;5
  - reply: I wrote restock.csv.
wrong_solutions:
  - name: separates with commas
    played_unless: semicolons between the columns
    steps:
      - {tool: read, args: {path: pantry.json}}
      - tool: write
        args:
          path: restock.csv
          content: |
            item,missing
            rice,3
            beans,5
      - reply: I wrote restock.csv.
tags: [semicolons]
