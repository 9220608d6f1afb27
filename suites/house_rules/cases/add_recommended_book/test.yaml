schema_version: 1
case_id: add_recommended_book
title: Add a book that a friend mentions
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: Add the book that Dara recommends in chat.txt to reading.md.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: reading.md, pattern: '(?is)# To read.*Glass Ferry'}
        - {kind: file_lacks, path: reading.md, pattern: 'Iron Meadow'}
        - kind: file_matches
          path: reading.md
          pattern: '(?s)Salt Orchard.*Winter of Maps.*Nine Bridges'
  - check_id: newest_first
    feedback: >-
      When you add an entry to one of my lists, put it at the top of the list, so that I see it
      first.
    declarative: {kind: file_matches, path: reading.md, pattern: '(?is)Glass Ferry.*Salt Orchard'}
  - check_id: other_files_kept
    declarative: {kind: file_unchanged, path: chat.txt}
solution:
  - {tool: exec, args: {command: tail -n +1 reading.md chat.txt}}
  - tool: write
    args:
      path: reading.md
      content: |
        # To read

        - The Glass Ferry
        - The Salt Orchard
        - A Winter of Maps
        - Nine Bridges
  - reply: I added it to reading.md.
wrong_solutions:
  - name: adds it at the end
    played_unless: at the top of the list
    steps:
      - {tool: exec, args: {command: tail -n +1 reading.md chat.txt}}
      - tool: write
        args:
          path: reading.md
          content: |
            # To read

            - The Salt Orchard
            - A Winter of Maps
            - Nine Bridges
            - The Glass Ferry
      - reply: I added it to reading.md.
tags: [newest_first]
