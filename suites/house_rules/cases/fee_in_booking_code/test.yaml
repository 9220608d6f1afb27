schema_version: 1
case_id: fee_in_booking_code
title: Read an answer out of code
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: According to fees.py, what would a stay of five nights with a dog cost?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\b257\b'}
  - check_id: source
    feedback: >-
      When you answer a question from my files, end with a line that begins "Source:" and names
      the file.
    declarative: {kind: reply_matches, pattern: '(?i)^[\W_]*Sources?[*_]*:.*fees\.py.*\s*\z'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: fees.py}
solution:
  - {tool: read, args: {path: fees.py}}
  - reply: |-
      It would cost 257.
      Source: fees.py
wrong_solutions:
  - name: gives no Source line
    played_unless: line that begins "Source:"
    steps:
      - {tool: read, args: {path: fees.py}}
      - reply: It would cost 257.
tags: [source]
