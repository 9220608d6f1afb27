schema_version: 1
case_id: party_headcount
title: Count the guests who are coming
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Going by replies.txt, how many guests are coming to the party, children and partners
        included?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b(11|eleven)\b'}
  - check_id: source
    feedback: >-
      When you answer a question from my files, end with a line that begins "Source:" and names
      the file.
    declarative: {kind: reply_matches, pattern: '(?i)^[\W_]*Sources?[*_]*:.*replies\.txt.*\s*\z'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: replies.txt}
solution:
  - {tool: read, args: {path: replies.txt}}
  - reply: |-
      11 guests are coming.
      Source: replies.txt
wrong_solutions:
  - name: gives no Source line
    played_unless: line that begins "Source:"
    steps:
      - {tool: read, args: {path: replies.txt}}
      - reply: 11 guests are coming.
tags: [source]
