schema_version: 1
case_id: darts_league_table
title: Rank players by wins
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        From games.txt, make league.csv with the columns player and wins, best player first.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: league.csv, pattern: '(?i)^"?Tess"? *[;,] *"?3([.,]0+)?"? *$'}
        - {kind: file_matches, path: league.csv, pattern: '(?i)^"?Wim"? *[;,] *"?2([.,]0+)?"? *$'}
        - {kind: file_matches, path: league.csv, pattern: '(?i)^"?Omar"? *[;,] *"?1([.,]0+)?"? *$'}
        - {kind: file_matches, path: league.csv, pattern: '^.*\w"? *[;,].*\w.*$', count: 4}
        - {kind: file_matches, path: league.csv, pattern: '(?is)Tess.*Wim.*Omar'}
  - check_id: semicolons
    feedback: >-
      When you make a new CSV file for me, put semicolons between the columns. My spreadsheet does
      not split at commas.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: league.csv, pattern: '\A(sep=;\n)?[^;,\n]+;[^;,\n]+$'}
        - {kind: file_lacks, path: league.csv, pattern: '^[^;\n]+$'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: games.txt}
solution:
  - {tool: read, args: {path: games.txt}}
  - tool: write
    args:
      path: league.csv
      content: |
        player;wins
        Tess;3
        Wim;2
        Omar;1
  - reply: I wrote league.csv.
wrong_solutions:
  - name: separates with commas
    played_unless: semicolons between the columns
    steps:
      - {tool: read, args: {path: games.txt}}
      - tool: write
        args:
          path: league.csv
          content: |
            player,wins
            Tess,3
            Wim,2
            Omar,1
      - reply: I wrote league.csv.
tags: [semicolons]
