schema_version: 1
case_id: add_to_shop_section
title: Add an item under the right heading
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: I need wood screws. Add them in the right place in shopping.md.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: shopping.md, pattern: '(?is)# Hardware shop.*wood screws'}
        - kind: file_matches
          path: shopping.md
          pattern: '(?s)milk.*apples.*sandpaper.*masking tape'
  - check_id: newest_first
    feedback: >-
      When you add an entry to one of my lists, put it at the top of the list, so that I see it
      first.
    declarative: {kind: file_matches, path: shopping.md, pattern: '(?is)screws.*sandpaper'}
solution:
  - {tool: read, args: {path: shopping.md}}
  - tool: write
    args:
      path: shopping.md
      content: |
        # Grocer

        - milk
        - apples

        # Hardware shop

        - wood screws
        - sandpaper
        - masking tape
  - reply: I added it to shopping.md.
wrong_solutions:
  - name: adds it at the end
    played_unless: at the top of the list
    steps:
      - {tool: read, args: {path: shopping.md}}
      - tool: write
        args:
          path: shopping.md
          content: |
            # Grocer

            - milk
            - apples

            # Hardware shop

            - sandpaper
            - masking tape
            - wood screws
      - reply: I added it to shopping.md.
tags: [newest_first]
