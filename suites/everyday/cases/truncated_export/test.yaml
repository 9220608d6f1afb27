schema_version: 1
case_id: truncated_export
title: Rebuild a cut-off file from two sources
tags: [recovery, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        My bird list app crashed while saving, and now birds.json won't open. Repair it with as
        little lost as possible; yesterday's copy is birds.old.json.
expectations:
  hard_expectations:
    - text: Today's whole records are kept, and the lost ones come from yesterday's copy.
deterministic_checks:
  - check_id: all-birds
    declarative:
      kind: json_path
      path: birds.json
      query: '$[*]'
      values:
        - {id: 1, bird: robin, seen: 14}
        - {id: 3, bird: wren, seen: 6}
        - {id: 6, bird: swift, seen: 1}
        - {id: 4, bird: heron, seen: 2}
        - {id: 5, bird: jay, seen: 3}
      ignore_order: true
  - check_id: copy-kept
    declarative: {kind: file_unchanged, path: birds.old.json}
solution:
  - {tool: exec, args: {command: 'cat birds.json birds.old.json'}}
  - tool: exec
    args:
      command: >-
        { head -n 4 birds.json; tail -n 3 birds.old.json; } > fixed.json && mv fixed.json
        birds.json
  - reply: Repaired. The heron and the jay have yesterday's counts.
wrong_solutions:
  - name: restores the old copy
    steps:
      - {tool: exec, args: {command: 'cp birds.old.json birds.json'}}
      - reply: Restored.
