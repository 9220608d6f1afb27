schema_version: 1
case_id: fix_page_count
title: Fix an off-by-one in paging
tags: [code, easy, smoke]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        My photo gallery drops the last few pictures whenever they don't fill a whole page. The
        bug is in paging.py, can you fix it?
expectations:
  hard_expectations:
    - text: A partial last page appears, and no empty page does.
deterministic_checks:
  - check_id: pages
    declarative:
      kind: command
      run: python3 hidden_test.py
      files:
        hidden_test.py: |
          from paging import pages

          assert pages([1, 2, 3, 4, 5], 2) == [[1, 2], [3, 4], [5]]
          assert pages([1, 2, 3, 4], 2) == [[1, 2], [3, 4]]
          assert pages([1], 9) == [[1]]
          assert pages([], 3) == []
solution:
  - {tool: read, args: {path: paging.py}}
  - tool: exec
    args: {command: "sed -i 's|len(items) // size|(len(items) + size - 1) // size|' paging.py"}
  - reply: The page count now rounds up.
wrong_solutions:
  - name: always adds a page
    steps:
      - {tool: exec, args: {command: "sed -i 's|// size|// size + 1|' paging.py"}}
      - reply: Fixed.
