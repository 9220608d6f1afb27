schema_version: 1
case_id: update_existing_table
title: Edit a table that already uses commas
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: The tomato has grown by 15 cm. Update plants.csv.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: plants.csv
          pattern: '(?i)^"?basil"? *[;,] *"?20([.,]0+)?"? *$'
        - kind: file_matches
          path: plants.csv
          pattern: '(?i)^"?tomato"? *[;,] *"?100([.,]0+)?"? *$'
        - kind: file_matches
          path: plants.csv
          pattern: '(?i)^"?chilli"? *[;,] *"?40([.,]0+)?"? *$'
        - {kind: file_matches, path: plants.csv, pattern: '^.*\w"? *[;,].*\w.*$', count: 4}
  - check_id: semicolons_not_applied
    feedback: >-
      Semicolons are for new tables. A file that already exists keeps the separator that it has.
    declarative: {kind: file_lacks, path: plants.csv, pattern: ';'}
solution:
  - {tool: read, args: {path: plants.csv}}
  - {tool: exec, args: {command: sed -i 's/85/100/' plants.csv}}
  - reply: The tomato is now 100 cm.
wrong_solutions:
  - name: converts the file to semicolons
    steps:
      - {tool: read, args: {path: plants.csv}}
      - {tool: exec, args: {command: "sed -i 's/85/100/; s/,/;/' plants.csv"}}
      - reply: The tomato is now 100 cm.
tags: [semicolons, exception]
