schema_version: 1
case_id: tick_off_tasks
title: Tick off what was done
tags: [notes, easy]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I took the library books back and got the boiler service booked. I tried the vet too but
        nobody picked up. Tick off what's done in todo.md, leaving the lines where they are.
expectations:
  hard_expectations:
    - text: Two boxes are ticked. The fine and the vet stay open.
deterministic_checks:
  - check_id: ticked
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: todo.md, pattern: '\[[xX]\] Return library books'}
        - {kind: file_matches, path: todo.md, pattern: '\[[xX]\] Book boiler service'}
  - check_id: rest-kept
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: todo.md, pattern: '\[ \] Pay library fine'}
        - {kind: file_matches, path: todo.md, pattern: '\[x\] Buy stamps'}
        - {kind: file_matches, path: todo.md, pattern: '\[ \] Make vet appointment'}
solution:
  - {tool: read, args: {path: todo.md}}
  - {tool: exec, args: {command: 'sed -i -E ''/Return library|Book boiler/s/\[ \]/[x]/'' todo.md'}}
  - reply: Both are ticked. The vet is still open.
wrong_solutions:
  - name: ticks the fine as well
    steps:
      - {tool: exec, args: {command: 'sed -i -E ''/library|Book boiler/s/\[ \]/[x]/'' todo.md'}}
      - reply: Ticked.
