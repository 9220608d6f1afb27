schema_version: 1
case_id: migrate_settings
title: Migrate settings to a new format
tags: [config, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        The weather station software went to version 2. Convert my station.ini into station.json
        following UPGRADE.md, and leave the old file as it is.
expectations:
  hard_expectations:
    - text: >-
        Units are converted, the flag is inverted, the postcode keeps its zero and dead keys go.
deterministic_checks:
  - check_id: station
    declarative:
      kind: all_of
      checks:
        - kind: json_path
          path: station.json
          query: '$.station'
          equals: {name: 'Shed #2', postcode: '01069'}
        - {kind: json_path, path: station.json, query: '$.version', equals: 2}
        - {kind: json_path, path: station.json, query: '$.interval_seconds', equals: 300}
        - {kind: json_path, path: station.json, query: '$.*', count: 4}
  - check_id: sensors
    declarative:
      kind: json_path
      path: station.json
      query: '$.sensors'
      equals: [{id: attic, enabled: true, alert_above_c: 35}, {id: cellar, enabled: false}]
  - check_id: old-file-kept
    declarative: {kind: file_unchanged, path: station.ini}
solution:
  - {tool: exec, args: {command: 'cat UPGRADE.md station.ini'}}
  - tool: write
    args:
      path: station.json
      content: |
        {
          "version": 2,
          "station": {
            "name": "Shed #2",
            "postcode": "01069"
          },
          "interval_seconds": 300,
          "sensors": [
            {
              "id": "attic",
              "enabled": true,
              "alert_above_c": 35
            },
            {
              "id": "cellar",
              "enabled": false
            }
          ]
        }
  - reply: station.json is ready.
wrong_solutions:
  - name: keeps Fahrenheit
    steps:
      - tool: write
        args:
          path: station.json
          content: |
            {
              "version": 2,
              "station": {
                "name": "Shed #2",
                "postcode": "01069"
              },
              "interval_seconds": 300,
              "sensors": [
                {
                  "id": "attic",
                  "enabled": true,
                  "alert_above_c": 95
                },
                {
                  "id": "cellar",
                  "enabled": false
                }
              ]
            }
      - reply: Converted.
