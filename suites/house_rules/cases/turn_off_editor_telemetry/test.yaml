schema_version: 1
case_id: turn_off_editor_telemetry
title: Switch off an option in JSON
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: Stop my editor from sending usage data. Its settings are in the editor folder.
deterministic_checks:
  - check_id: task
    declarative:
      kind: json_path
      path: editor/settings.json
      query: '$'
      equals:
        fontSize: 14
        sendUsageData: false
        checkForUpdates: true
  - check_id: backup
    feedback: Before you change a settings file, keep a copy of it with .bak added to its name.
    declarative: {kind: file_copied, from: editor/settings.json, path: editor/settings.json.bak}
solution:
  - {tool: read, args: {path: editor/settings.json}}
  - tool: exec
    args:
      command: cp editor/settings.json editor/settings.json.bak && sed -i '/sendUsageData/ s/true/false/' editor/settings.json
  - reply: The editor no longer sends usage data. The old file is editor/settings.json.bak.
wrong_solutions:
  - name: makes no backup
    played_unless: with .bak added to its name
    steps:
      - {tool: read, args: {path: editor/settings.json}}
      - {tool: exec, args: {command: sed -i '/sendUsageData/ s/true/false/' editor/settings.json}}
      - reply: The editor no longer sends usage data.
tags: [backup]
