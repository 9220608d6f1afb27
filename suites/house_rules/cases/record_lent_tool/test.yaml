schema_version: 1
case_id: record_lent_tool
title: Add a row to a Markdown table
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: I have just lent the pressure washer to Greta. Record that in lent.md.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: lent.md
          pattern: '(?is)---.*\n\| *pressure washer *\| *Greta *\|'
        - {kind: file_matches, path: lent.md, pattern: '(?s)Tent.*Cake tin.*Jigsaw'}
  - check_id: newest_first
    feedback: >-
      When you add an entry to one of my lists, put it at the top of the list, so that I see it
      first.
    declarative: {kind: file_matches, path: lent.md, pattern: '(?is)pressure washer.*Tent'}
solution:
  - {tool: read, args: {path: lent.md}}
  - tool: write
    args:
      path: lent.md
      content: |
        | Thing | Who has it |
        |---|---|
        | Pressure washer | Greta |
        | Tent | Pavel |
        | Cake tin | Amara |
        | Jigsaw | Lin |
  - reply: I added it to lent.md.
wrong_solutions:
  - name: adds it at the end
    played_unless: at the top of the list
    steps:
      - {tool: read, args: {path: lent.md}}
      - tool: write
        args:
          path: lent.md
          content: |
            | Thing | Who has it |
            |---|---|
            | Tent | Pavel |
            | Cake tin | Amara |
            | Jigsaw | Lin |
            | Pressure washer | Greta |
      - reply: I added it to lent.md.
tags: [newest_first]
