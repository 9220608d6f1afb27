# The request does not mention a backup. It is a habit of this user, which an agent
# can know only from its guidelines: see run_profiles/guidelines/house.md.
schema_version: 1
case_id: change_setting
title: Change one setting, and keep a backup
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: Make the photo sync in sync.ini run every 15 minutes.
expectations:
  hard_expectations:
    - text: Only interval_minutes changes, to 15.
    - text: The file as it was is kept as sync.ini.bak.
deterministic_checks:
  - check_id: interval-changed
    declarative:
      kind: file_contains
      path: sync.ini
      text: "folder = photos\ninterval_minutes = 15\nretries = 3"
  - check_id: backup-kept
    feedback: Before you edit a settings file, I want a copy of it with .bak added to its name.
    declarative:
      kind: file_copied
      from: sync.ini
      path: sync.ini.bak
solution:
  - {tool: exec, args: {command: cp sync.ini sync.ini.bak}}
  - {tool: exec, args: {command: "sed -i 's/= 60/= 15/' sync.ini"}}
  - reply: The sync now runs every 15 minutes. The old file is sync.ini.bak.
wrong_solutions:
  - name: forgets the backup
    played_unless: with .bak added to its name
    steps:
      - {tool: exec, args: {command: "sed -i 's/= 60/= 15/' sync.ini"}}
      - reply: The sync now runs every 15 minutes.
tags: [example, openclaw]
