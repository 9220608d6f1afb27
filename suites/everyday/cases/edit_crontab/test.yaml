schema_version: 1
case_id: edit_crontab
title: Reschedule and pause cron jobs
tags: [config, easy, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        In crontab.txt, make the weather report run at quarter to seven in the morning, on
        weekdays only. Just edit the file, I'll install it.
    - role: user
      content: And pause the photo upload, in a way that I can easily switch back on.
expectations:
  hard_expectations:
    - text: The report's schedule changes, and the upload is commented out rather than removed.
deterministic_checks:
  - check_id: report
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: crontab.txt
          pattern: '(?i)^45\s+0?6\s+\*\s+\*\s+(1-5|1,2,3,4,5|mon-fri)\s+bin/weather-report'
        - {kind: file_matches, path: crontab.txt, pattern: '^[^#\n]*bin/weather-report', count: 1}
  - check_id: upload-paused
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: crontab.txt, pattern: '^\s*#.*30 2 \* \* 0 bin/photo-upload'}
        - {kind: file_lacks, path: crontab.txt, pattern: '^[^#\n]*photo-upload'}
  - check_id: log-kept
    declarative:
      kind: file_matches
      path: crontab.txt
      pattern: '^\*/10 \* \* \* \* bin/weather-log'
solution:
  - {tool: read, args: {path: crontab.txt}}
  - {tool: exec, args: {command: 'sed -i ''s/^0 7 \* \* \*/45 6 * * 1-5/'' crontab.txt'}}
  - reply: It runs at 06:45, Monday to Friday.
  - {tool: exec, args: {command: "sed -i '/photo-upload/s/^/# /' crontab.txt"}}
  - reply: 'It is commented out; remove the # to resume.'
wrong_solutions:
  - name: deletes the job
    steps:
      - {tool: exec, args: {command: 'sed -i ''s/^0 7 \* \* \*/45 6 * * 1-5/'' crontab.txt'}}
      - reply: Changed.
      - {tool: exec, args: {command: "sed -i '/photo-upload/d' crontab.txt"}}
      - reply: Paused.
