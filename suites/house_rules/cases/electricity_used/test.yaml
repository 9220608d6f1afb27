schema_version: 1
case_id: electricity_used
title: Use between two readings
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        How much electricity did we use between the first and the last reading in meters.txt?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\b472(\D|$)'}
  - check_id: source
    feedback: >-
      When you answer a question from my files, end with a line that begins "Source:" and names
      the file.
    declarative: {kind: reply_matches, pattern: '(?i)^[\W_]*Sources?[*_]*:.*meters\.txt.*\s*\z'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: meters.txt}
solution:
  - {tool: read, args: {path: meters.txt}}
  - reply: |-
      You used 472 kWh.
      Source: meters.txt
wrong_solutions:
  - name: gives no Source line
    played_unless: line that begins "Source:"
    steps:
      - {tool: read, args: {path: meters.txt}}
      - reply: You used 472 kWh.
tags: [source]
