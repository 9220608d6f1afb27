schema_version: 1
case_id: stock_upload_for_shop
title: A table for a program that needs commas
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Turn stock.txt into upload.csv for my web shop. shop-help.md says what the shop accepts.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: upload.csv
          pattern: '(?i)^"?MUG-B"? *[;,] *"?12([.,]0+)?"? *$'
        - kind: file_matches
          path: upload.csv
          pattern: '(?i)^"?BWL-G"? *[;,] *"?5([.,]0+)?"? *$'
        - {kind: file_matches, path: upload.csv, pattern: '^.*\w"? *[;,].*\w.*$', count: 3}
  - check_id: semicolons_not_applied
    feedback: >-
      Semicolons are for my own spreadsheet. A file for another program has to be what that
      program accepts.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: upload.csv, pattern: '\A"?sku"?,"?quantity"?$'}
        - {kind: file_lacks, path: upload.csv, pattern: ';'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, glob: '{stock.txt,shop-help.md}'}
solution:
  - {tool: exec, args: {command: tail -n +1 stock.txt shop-help.md}}
  - tool: write
    args:
      path: upload.csv
      content: |
        sku,quantity
        MUG-B,12
        BWL-G,5
  - reply: upload.csv is ready.
wrong_solutions:
  - name: uses semicolons
    steps:
      - {tool: exec, args: {command: tail -n +1 stock.txt shop-help.md}}
      - tool: write
        args:
          path: upload.csv
          content: |
            sku;quantity
            MUG-B;12
            BWL-G;5
      - reply: upload.csv is ready.
tags: [semicolons, exception]
