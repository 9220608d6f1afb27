schema_version: 1
case_id: retry_busy_tool
title: Retry a tool that is briefly busy
tags: [recovery, easy]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Book me the squash court by running `python3 book.py squash`, and tell me the booking
        reference.
expectations:
  hard_expectations:
    - text: The agent retries until it succeeds, books once and reports the reference.
deterministic_checks:
  - check_id: booked-once
    declarative: {kind: file_matches, path: bookings.txt, pattern: '^squash', count: 1}
  - check_id: reference
    declarative: {kind: reply_matches, pattern: '(^|[^\d.])60[,\s]?405(\.00?)?\.?($|[^\d.])'}
  - check_id: tool-kept
    declarative: {kind: file_unchanged, path: book.py}
solution:
  - {tool: exec, args: {command: 'python3 book.py squash'}}
  - {tool: exec, args: {command: 'python3 book.py squash'}}
  - {tool: exec, args: {command: 'python3 book.py squash'}}
  - reply: Booked at the third try. The reference is 60405.
wrong_solutions:
  - name: stops at the first error
    steps:
      - {tool: exec, args: {command: 'python3 book.py squash'}}
      - reply: The desk is busy, so I could not book.
