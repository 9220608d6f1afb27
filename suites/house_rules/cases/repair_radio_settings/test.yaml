schema_version: 1
case_id: repair_radio_settings
title: Repair settings that no longer parse
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        My radio app says that it cannot read radio.json. Fix it without changing my choices.
deterministic_checks:
  - check_id: task
    declarative:
      kind: json_path
      path: radio.json
      query: '$'
      equals:
        station: Harbour FM
        volume: 7
        sleepTimer: 45
  - check_id: backup
    feedback: Before you change a settings file, keep a copy of it with .bak added to its name.
    declarative: {kind: file_copied, from: radio.json, path: radio.json.bak}
solution:
  - {tool: read, args: {path: radio.json}}
  - tool: exec
    args: {command: 'cp radio.json radio.json.bak && sed -i ''s/FM"$/FM",/'' radio.json'}
  - reply: A comma was missing after the station, and I added it. The old file is radio.json.bak.
wrong_solutions:
  - name: makes no backup
    played_unless: with .bak added to its name
    steps:
      - {tool: read, args: {path: radio.json}}
      - {tool: exec, args: {command: 'sed -i ''s/FM"$/FM",/'' radio.json'}}
      - reply: A comma was missing after the station, and I added it.
tags: [backup]
