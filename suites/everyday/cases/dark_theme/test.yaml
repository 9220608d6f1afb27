schema_version: 1
case_id: dark_theme
title: Change two settings in a JSON file
tags: [config, easy, smoke]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: In settings.json, switch the editor to the dark theme and turn its autosave off.
expectations:
  hard_expectations:
    - text: Only the editor's two settings change, and the file stays valid JSON.
deterministic_checks:
  - check_id: theme
    declarative: {kind: json_path, path: settings.json, query: '$.editor.theme', equals: dark}
  - check_id: autosave
    declarative: {kind: json_path, path: settings.json, query: '$.editor.autosave', equals: false}
  - check_id: rest-kept
    declarative:
      kind: all_of
      checks:
        - kind: json_path
          path: settings.json
          query: '$.terminal'
          equals: {theme: light, fontSize: 12}
        - {kind: json_path, path: settings.json, query: '$.editor.fontSize', equals: 14}
        - {kind: json_path, path: settings.json, query: '$.recent', equals: [notes.md]}
solution:
  - {tool: read, args: {path: settings.json}}
  - tool: exec
    args: {command: 'sed -i ''/"editor"/,/}/ {s/light/dark/; s/true/false/}'' settings.json'}
  - reply: The editor is dark, with autosave off.
wrong_solutions:
  - name: darkens the terminal too
    steps:
      - {tool: exec, args: {command: "sed -i 's/light/dark/; s/true/false/' settings.json"}}
      - reply: Changed.
