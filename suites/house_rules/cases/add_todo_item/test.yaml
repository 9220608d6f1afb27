schema_version: 1
case_id: add_todo_item
title: Add a task
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: Put "renew the parking permit" on my to-do list, todo.md.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: todo.md
          pattern: '(?is)# To do.*\n[-*] \[ \] renew (the )?parking permit'
        - {kind: file_matches, path: todo.md, pattern: '(?s)Oil the gate.*library books.*haircut'}
  - check_id: newest_first
    feedback: >-
      When you add an entry to one of my lists, put it at the top of the list, so that I see it
      first.
    declarative: {kind: file_matches, path: todo.md, pattern: '(?is)parking permit.*Oil the gate'}
solution:
  - {tool: read, args: {path: todo.md}}
  - tool: write
    args:
      path: todo.md
      content: |
        # To do

        - [ ] Renew the parking permit
        - [ ] Oil the gate
        - [ ] Return the library books
        - [ ] Book a haircut
  - reply: I added it to todo.md.
wrong_solutions:
  - name: adds it at the end
    played_unless: at the top of the list
    steps:
      - {tool: read, args: {path: todo.md}}
      - tool: write
        args:
          path: todo.md
          content: |
            # To do

            - [ ] Oil the gate
            - [ ] Return the library books
            - [ ] Book a haircut
            - [ ] Renew the parking permit
      - reply: I added it to todo.md.
tags: [newest_first]
