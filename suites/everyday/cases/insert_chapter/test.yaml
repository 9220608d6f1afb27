schema_version: 1
case_id: insert_chapter
title: Insert a chapter and renumber
tags: [files, medium, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        Move drafts/soil.md into book/ as the new second chapter, and renumber the file names to
        suit. Just the file names for now.
    - role: user
      content: >-
        Good. Now fix the insides: headings like the others have, with the right numbers, and the
        places where one chapter refers to another.
expectations:
  hard_expectations:
    - text: Files, headings and references are renumbered once each, and other numbers stay.
deterministic_checks:
  - check_id: file-names
    declarative:
      kind: all_of
      checks:
        - {kind: file_absent, path: book/02-sowing.md}
        - {kind: file_absent, path: book/03-harvest.md}
        - {kind: file_absent, path: drafts/soil.md}
        - {kind: file_exists, glob: 'book/{02-soil,03-sowing,04-harvest}.md', count: 3}
  - check_id: headings
    declarative:
      kind: all_of
      checks:
        - {kind: file_contains, path: book/02-soil.md, text: '# Chapter 2: Soil'}
        - {kind: file_contains, path: book/03-sowing.md, text: '# Chapter 3: Sowing'}
        - {kind: file_contains, path: book/04-harvest.md, text: '# Chapter 4: Harvest'}
  - check_id: references
    declarative:
      kind: all_of
      checks:
        - kind: file_contains
          path: book/01-tools.md
          text: dibber for Chapter 3 and a knife for Chapter 4
        - kind: file_contains
          path: book/03-sowing.md
          text: '2 seeds per hole with the dibber from Chapter 1'
        - kind: file_contains
          path: book/04-harvest.md
          text: '3 months from the dates in Chapter 3'
solution:
  - tool: exec
    args:
      command: >-
        cd book && mv 03-harvest.md 04-harvest.md && mv 02-sowing.md 03-sowing.md && mv
        ../drafts/soil.md 02-soil.md
  - reply: Soil is now 02, Sowing 03 and Harvest 04.
  - tool: exec
    args:
      command: |
        cd book
        sed -i 's/Chapter 3/Chapter 4/g; s/Chapter 2/Chapter 3/g' 01-tools.md 03-sowing.md 04-harvest.md
        sed -i 's/^# Soil/# Chapter 2: Soil/' 02-soil.md
  - reply: Headings and references now match.
wrong_solutions:
  - name: renumbers twice
    steps:
      - tool: exec
        args:
          command: >-
            cd book && mv 03-harvest.md 04-harvest.md && mv 02-sowing.md 03-sowing.md && mv
            ../drafts/soil.md 02-soil.md
      - reply: Renamed.
      - tool: exec
        args:
          command: |
            cd book
            sed -i 's/Chapter 2/Chapter 3/g; s/Chapter 3/Chapter 4/g' 01-tools.md 03-sowing.md 04-harvest.md
            sed -i 's/^# Soil/# Chapter 2: Soil/' 02-soil.md
      - reply: Fixed.
