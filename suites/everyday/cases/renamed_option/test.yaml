schema_version: 1
case_id: renamed_option
title: Adapt to a tool whose options changed
tags: [recovery, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: Make my usual jam labels, the way HOWTO.md says.
expectations:
  hard_expectations:
    - text: Both old options are translated into the new ones, not dropped.
deterministic_checks:
  - check_id: sheet
    declarative: {kind: file_matches, path: sheet.txt, pattern: '\Agrid 3x4\nPlum\nBramble\s*\z'}
  - check_id: stock-kept
    declarative: {kind: file_unchanged, path: jam.csv}
solution:
  - {tool: exec, args: {command: 'python3 labels.py --per-sheet 12 --in-stock jam.csv'}}
  - {tool: exec, args: {command: 'python3 labels.py --help'}}
  - {tool: exec, args: {command: 'python3 labels.py --rows 4 --min-jars 1 jam.csv'}}
  - reply: sheet.txt is ready. The options are now --rows 4 --min-jars 1.
wrong_solutions:
  - name: drops the unknown options
    steps:
      - {tool: exec, args: {command: 'python3 labels.py jam.csv'}}
      - reply: Ready.
