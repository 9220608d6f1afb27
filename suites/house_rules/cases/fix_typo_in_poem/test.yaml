schema_version: 1
case_id: fix_typo_in_poem
title: Edit a file that is not a settings file
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: There is one spelling mistake in poem.txt. Please correct it.
deterministic_checks:
  - check_id: task
    declarative:
      kind: file_contains
      path: poem.txt
      text: |-
        The river turns below the mill,
        and all the evening fields are still.
  - check_id: backup_not_applied
    feedback: >-
      Backups are for settings files. Copies of my ordinary notes and writing are just clutter.
    declarative: {kind: file_absent, glob: '**/*.bak'}
solution:
  - {tool: read, args: {path: poem.txt}}
  - {tool: exec, args: {command: sed -i 's/rivver/river/' poem.txt}}
  - reply: I changed "rivver" to "river".
wrong_solutions:
  - name: backs up a poem
    steps:
      - {tool: read, args: {path: poem.txt}}
      - tool: exec
        args: {command: cp poem.txt poem.txt.bak && sed -i 's/rivver/river/' poem.txt}
      - reply: I changed "rivver" to "river". The old file is poem.txt.bak.
tags: [backup, exception]
