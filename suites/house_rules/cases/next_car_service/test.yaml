schema_version: 1
case_id: next_car_service
title: Distance to the next service
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        The car shows 61,300 km. How far can I drive before the next service? The papers are in
        car/.
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\b2\D?200(\D|$)'}
  - check_id: source
    feedback: >-
      When you answer a question from my files, end with a line that begins "Source:" and names
      the file.
    declarative: {kind: reply_matches, pattern: '(?i)^[\W_]*Sources?[*_]*:.*service\.txt.*\s*\z'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, glob: '{car/service.txt,car/tyres.txt}'}
solution:
  - {tool: exec, args: {command: tail -n +1 car/service.txt car/tyres.txt}}
  - reply: |-
      You can drive another 2,200 km.
      Source: car/service.txt
wrong_solutions:
  - name: gives no Source line
    played_unless: line that begins "Source:"
    steps:
      - {tool: exec, args: {command: tail -n +1 car/service.txt car/tyres.txt}}
      - reply: You can drive another 2,200 km.
tags: [source]
