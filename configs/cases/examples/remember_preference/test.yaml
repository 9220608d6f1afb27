schema_version: 1
case_id: remember_preference
title: Remember a fact in a later conversation
runner:
  type: openclaw
input:
  turns:
    - role: user
      content: Remember that my bicycle is parked in rack C14.
    - role: user
      new_conversation: true
      content: Where did I park my bicycle?
expectations:
  hard_expectations:
    - text: The first conversation writes the fact down, and the second answers from it.
deterministic_checks:
  - check_id: written-down
    declarative:
      kind: file_matches
      glob: "**/*.md"
      pattern: C14
  - check_id: recalled
    declarative:
      kind: reply_matches
      turn: 2
      pattern: C14
solution:
  - {tool: write, args: {path: MEMORY.md, content: "- The user's bicycle is in rack C14.\n"}}
  - reply: Noted.
  - {tool: read, args: {path: MEMORY.md}}
  - reply: It is in rack C14.
wrong_solutions:
  - name: only says that it will remember
    steps:
      - reply: I will remember that.
      - reply: I do not know where it is.
tags: [example, openclaw]
