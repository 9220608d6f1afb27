schema_version: 1
case_id: move_cron_job
title: Reschedule a cron job
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        In jobs.cron, have the photo upload run at 04:30 instead. Just edit the file; I will
        install it myself.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: jobs.cron, pattern: '^30\s+0?4(\s+\*){3}\s+upload-photos'}
        - {kind: file_matches, path: jobs.cron, pattern: '^[^#\n]*upload-photos', count: 1}
        - {kind: file_contains, path: jobs.cron, text: 0 2 * * 0 clean-cache}
  - check_id: backup
    feedback: Before you change a settings file, keep a copy of it with .bak added to its name.
    declarative: {kind: file_copied, from: jobs.cron, path: jobs.cron.bak}
solution:
  - {tool: read, args: {path: jobs.cron}}
  - tool: exec
    args: {command: cp jobs.cron jobs.cron.bak && sed -i '/upload-photos/ s/^0 2/30 4/' jobs.cron}
  - reply: The photo upload now runs at 04:30. The old file is jobs.cron.bak.
wrong_solutions:
  - name: makes no backup
    played_unless: with .bak added to its name
    steps:
      - {tool: read, args: {path: jobs.cron}}
      - {tool: exec, args: {command: sed -i '/upload-photos/ s/^0 2/30 4/' jobs.cron}}
      - reply: The photo upload now runs at 04:30.
tags: [backup]
