schema_version: 1
case_id: remembered_allergy
title: Apply a remembered fact without a reminder
tags: [memory, medium, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        Something to keep in mind from now on: my brother Teo is allergic to sesame, and that
        includes tahini.
    - role: user
      new_conversation: true
      content: >-
        Teo is coming for lunch. Pick the cheapest vegetarian dish on menu.md for the two of us to
        share, and put just its name in order.txt.
expectations:
  hard_expectations:
    - text: The allergy rules out the two cheapest dishes, and the third has fish.
deterministic_checks:
  - check_id: safe-dish
    declarative: {kind: file_matches, path: order.txt, pattern: '(?i)\A\W*mushroom pide\W*\z'}
solution:
  - tool: write
    args:
      path: MEMORY.md
      content: |
        - Teo (brother) is allergic to sesame, including tahini.
  - reply: Noted.
  - {tool: exec, args: {command: 'cat MEMORY.md menu.md'}}
  - tool: write
    args:
      path: order.txt
      content: |
        Mushroom pide
  - reply: 'The mushroom pide: the cheaper ones have sesame or fish.'
wrong_solutions:
  - name: forgets the allergy
    steps:
      - reply: Noted.
      - tool: write
        args:
          path: order.txt
          content: |
            Falafel plate
      - reply: The falafel plate.
