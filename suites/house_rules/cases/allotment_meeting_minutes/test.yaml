schema_version: 1
case_id: allotment_meeting_minutes
title: Write up minutes
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Turn jottings.txt into tidy minutes in minutes.md, with the date of the meeting and of the
        next one.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: minutes.md, pattern: '(?i)wheelbarrow'}
        - kind: file_matches
          path: minutes.md
          pattern: '(?i)2031-03-04|\b0?4(th)?[ /-](of )?Mar|\bMar\w*\.? 0?4(th)?\b|\b(0?4[./]0?3|0?3/0?4)[./]2031'
        - kind: file_matches
          path: minutes.md
          pattern: '(?i)2031-03-18|\b18(th)?[ /-](of )?Mar|\bMar\w*\.? 18(th)?\b|\b(18[./]0?3|0?3/18)[./]2031'
  - check_id: iso_dates
    feedback: In the files that you write for me, I want dates as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: minutes.md, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: file_lacks
          path: minutes.md
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: jottings.txt}
solution:
  - {tool: read, args: {path: jottings.txt}}
  - tool: write
    args:
      path: minutes.md
      content: |
        # Allotment club, 2031-03-04

        - Agreed to buy a second wheelbarrow.
        - Next meeting: 2031-03-18
  - reply: I wrote minutes.md.
wrong_solutions:
  - name: writes dates another way
    played_unless: dates as YYYY-MM-DD
    steps:
      - {tool: read, args: {path: jottings.txt}}
      - tool: write
        args:
          path: minutes.md
          content: |
            # Allotment club, 4 March 2031

            - Agreed to buy a second wheelbarrow.
            - Next meeting: 18 March 2031
      - reply: I wrote minutes.md.
tags: [iso_dates]
