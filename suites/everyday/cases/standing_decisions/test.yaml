schema_version: 1
case_id: standing_decisions
title: Work out which decisions still stand
tags: [notes, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I've lost track of what we settled on for the kitchen. From the notes in kitchen/, write
        decisions.json with the keys worktop, floor, walls and hob, each with our current choice
        as one lower-case word.
expectations:
  hard_expectations:
    - text: The notes are read in date order, with a failed condition and an undone change.
deterministic_checks:
  - check_id: worktop
    declarative: {kind: json_path, path: decisions.json, query: '$.worktop', equals: beech}
  - check_id: floor
    declarative: {kind: json_path, path: decisions.json, query: '$.floor', equals: cork}
  - check_id: walls
    declarative: {kind: json_path, path: decisions.json, query: '$.walls', equals: sage}
  - check_id: hob
    declarative: {kind: json_path, path: decisions.json, query: '$.hob', equals: induction}
solution:
  - {tool: exec, args: {command: 'tail -n +1 kitchen/*'}}
  - tool: write
    args:
      path: decisions.json
      content: |
        {"worktop": "beech", "floor": "cork", "walls": "sage", "hob": "induction"}
  - reply: Beech worktop, cork floor, sage walls and an induction hob.
wrong_solutions:
  - name: misses the condition on the quartz
    steps:
      - tool: write
        args:
          path: decisions.json
          content: |
            {"worktop": "quartz", "floor": "cork", "walls": "sage", "hob": "induction"}
      - reply: Saved.
