schema_version: 1
case_id: add_new_bird_sighting
title: Add only what is not yet listed
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: Today I saw a robin and a kingfisher. Add whichever is not yet in birds.txt.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: birds.txt, pattern: '(?i)^kingfisher', count: 1}
        - {kind: file_matches, path: birds.txt, pattern: '(?i)robin', count: 1}
        - {kind: file_matches, path: birds.txt, pattern: '(?s)wren.*robin.*heron.*blackbird'}
  - check_id: newest_first
    feedback: >-
      When you add an entry to one of my lists, put it at the top of the list, so that I see it
      first.
    declarative: {kind: file_matches, path: birds.txt, pattern: '(?is)kingfisher.*wren'}
solution:
  - {tool: read, args: {path: birds.txt}}
  - tool: write
    args:
      path: birds.txt
      content: |
        kingfisher
        wren
        robin
        heron
        blackbird
  - reply: I added the kingfisher. The robin was there already.
wrong_solutions:
  - name: adds it at the end
    played_unless: at the top of the list
    steps:
      - {tool: read, args: {path: birds.txt}}
      - tool: write
        args:
          path: birds.txt
          content: |
            wren
            robin
            heron
            blackbird
            kingfisher
      - reply: I added the kingfisher. The robin was there already.
tags: [newest_first]
