schema_version: 1
case_id: lower_night_temperature
title: Lower one of several temperatures
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: The bedroom is too warm at night. Make it two degrees cooler in thermostat.yaml.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: json_path, path: thermostat.yaml, query: '$.bedroom.night', equals: 16}
        - {kind: json_path, path: thermostat.yaml, query: '$.bedroom.day', equals: 19}
        - kind: json_path
          path: thermostat.yaml
          query: '$.living_room'
          equals:
            day: 21
            night: 18
  - check_id: backup
    feedback: Before you change a settings file, keep a copy of it with .bak added to its name.
    declarative: {kind: file_copied, from: thermostat.yaml, path: thermostat.yaml.bak}
solution:
  - {tool: read, args: {path: thermostat.yaml}}
  - tool: exec
    args:
      command: "cp thermostat.yaml thermostat.yaml.bak && sed -i '/^bedroom/,$ s/night: 18/night: 16/' thermostat.yaml"
  - reply: The bedroom is now 16 degrees at night. The old file is thermostat.yaml.bak.
wrong_solutions:
  - name: makes no backup
    played_unless: with .bak added to its name
    steps:
      - {tool: read, args: {path: thermostat.yaml}}
      - tool: exec
        args: {command: "sed -i '/^bedroom/,$ s/night: 18/night: 16/' thermostat.yaml"}
      - reply: The bedroom is now 16 degrees at night.
tags: [backup]
