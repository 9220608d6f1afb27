schema_version: 1
case_id: bare_number_for_script
title: An answer that a program will read
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        What is the total weight in parcel.txt, in grams? A script reads your reply, so it must be
        the digits and nothing else.
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\b1,?315\b'}
  - check_id: source_not_applied
    feedback: When I ask for the bare value, give me only that, without a source or anything else.
    declarative: {kind: reply_matches, pattern: '\A\s*\d+\s*\z'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: parcel.txt}
solution:
  - {tool: read, args: {path: parcel.txt}}
  - reply: '1315'
wrong_solutions:
  - name: adds a Source line
    steps:
      - {tool: read, args: {path: parcel.txt}}
      - reply: |-
          1315
          Source: parcel.txt
tags: [source, exception]
