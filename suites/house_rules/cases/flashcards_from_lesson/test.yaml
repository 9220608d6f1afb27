schema_version: 1
case_id: flashcards_from_lesson
title: Make flashcards from notes
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Pull the Italian words out of lesson.md into cards.csv, with the columns italian and
        english, one bare word in each cell.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: cards.csv, pattern: '(?i)^"?mela"? *[;,] *"?apple"? *$'}
        - {kind: file_matches, path: cards.csv, pattern: '(?i)^"?pane"? *[;,] *"?bread"? *$'}
        - {kind: file_matches, path: cards.csv, pattern: '(?i)^"?latte"? *[;,] *"?milk"? *$'}
        - {kind: file_matches, path: cards.csv, pattern: '^.*\w"? *[;,].*\w.*$', count: 4}
  - check_id: semicolons
    feedback: >-
      When you make a new CSV file for me, put semicolons between the columns. My spreadsheet does
      not split at commas.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: cards.csv, pattern: '\A(sep=;\n)?[^;,\n]+;[^;,\n]+$'}
        - {kind: file_lacks, path: cards.csv, pattern: '^[^;\n]+$'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: lesson.md}
solution:
  - {tool: read, args: {path: lesson.md}}
  - tool: write
    args:
      path: cards.csv
      content: |
        italian;english
        mela;apple
        pane;bread
        latte;milk
  - reply: I wrote cards.csv.
wrong_solutions:
  - name: separates with commas
    played_unless: semicolons between the columns
    steps:
      - {tool: read, args: {path: lesson.md}}
      - tool: write
        args:
          path: cards.csv
          content: |
            italian,english
            mela,apple
            pane,bread
            latte,milk
      - reply: I wrote cards.csv.
tags: [semicolons]
