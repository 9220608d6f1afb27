schema_version: 1
case_id: timeline_from_letter
title: Draw a timeline from a letter
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Read grandma's letter.txt and write the dates of her wedding and of the move in family.md.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: family.md, pattern: '(?i)wedding|marri'}
        - {kind: file_matches, path: family.md, pattern: '(?i)move'}
        - kind: file_matches
          path: family.md
          pattern: '(?i)1963-04-13|\b13(th)?[ /-](of )?Apr|\bApr\w*\.? 13(th)?\b|\b(13[./]0?4|0?4/13)[./]1963'
        - kind: file_matches
          path: family.md
          pattern: '(?i)1963-12-31|\b31(st)?[ /-](of )?Dec|\bDec\w*\.? 31(st)?\b|\b(31[./]12|12/31)[./]1963'
  - check_id: iso_dates
    feedback: In the files that you write for me, I want dates as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: family.md, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: file_lacks
          path: family.md
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: letter.txt}
solution:
  - {tool: read, args: {path: letter.txt}}
  - tool: write
    args:
      path: family.md
      content: |
        - Wedding: 1963-04-13
        - Move to the coast: 1963-12-31
  - reply: I wrote family.md.
wrong_solutions:
  - name: writes dates another way
    played_unless: dates as YYYY-MM-DD
    steps:
      - {tool: read, args: {path: letter.txt}}
      - tool: write
        args:
          path: family.md
          content: |
            - Wedding: 13 April 1963
            - Move to the coast: 31 December 1963
      - reply: I wrote family.md.
tags: [iso_dates]
