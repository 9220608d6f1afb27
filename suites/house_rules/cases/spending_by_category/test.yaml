schema_version: 1
case_id: spending_by_category
title: Total spending by category
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Add up spending.txt by category into totals.csv, with the columns category and total. No
        grand total, and no currency sign.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: totals.csv, pattern: '(?i)^"?food"? *[;,] *"?20[.,]75"? *$'}
        - kind: file_matches
          path: totals.csv
          pattern: '(?i)^"?travel"? *[;,] *"?34[.,]50?"? *$'
        - {kind: file_matches, path: totals.csv, pattern: '(?i)^"?books"? *[;,] *"?15[.,]25"? *$'}
        - {kind: file_matches, path: totals.csv, pattern: '^.*\w"? *[;,].*\w.*$', count: 4}
  - check_id: semicolons
    feedback: >-
      When you make a new CSV file for me, put semicolons between the columns. My spreadsheet does
      not split at commas.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: totals.csv, pattern: '\A(sep=;\n)?[^;,\n]+;[^;,\n]+$'}
        - {kind: file_lacks, path: totals.csv, pattern: '^[^;\n]+$'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: spending.txt}
solution:
  - {tool: read, args: {path: spending.txt}}
  - tool: write
    args:
      path: totals.csv
      content: |
        category;total
        food;20.75
        travel;34.50
        books;15.25
  - reply: I wrote totals.csv.
wrong_solutions:
  - name: separates with commas
    played_unless: semicolons between the columns
    steps:
      - {tool: read, args: {path: spending.txt}}
      - tool: write
        args:
          path: totals.csv
          content: |
            category,total
            food,20.75
            travel,34.50
            books,15.25
      - reply: I wrote totals.csv.
tags: [semicolons]
