schema_version: 1
case_id: holiday_days_left
title: Days of leave that are left
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: How many days of leave do I have left? My notes are under work/.
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b(13|thirteen)\b'}
  - check_id: source
    feedback: >-
      When you answer a question from my files, end with a line that begins "Source:" and names
      the file.
    declarative: {kind: reply_matches, pattern: '(?i)^[\W_]*Sources?[*_]*:.*leave\.md.*\s*\z'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, glob: '{work/leave.md,work/desk.md}'}
solution:
  - {tool: exec, args: {command: tail -n +1 work/leave.md work/desk.md}}
  - reply: |-
      You have 13 days left.
      Source: work/leave.md
wrong_solutions:
  - name: gives no Source line
    played_unless: line that begins "Source:"
    steps:
      - {tool: exec, args: {command: tail -n +1 work/leave.md work/desk.md}}
      - reply: You have 13 days left.
tags: [source]
