schema_version: 1
case_id: label_for_jam
title: Write a label
runner:
  type: openclaw
input:
  messages:
    - role: user
      content: >-
        I made plum jam on the 21st of August 2030, and it keeps for six months. Write a label in
        jar-label.txt with what it is, when it was made and its best-before date.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: jar-label.txt, pattern: '(?i)plum'}
        - kind: file_matches
          path: jar-label.txt
          pattern: '(?i)2030-08-21|\b21(st)?[ /-](of )?Aug|\bAug\w*\.? 21(st)?\b|\b(21[./]0?8|0?8/21)[./]2030'
        - kind: file_matches
          path: jar-label.txt
          pattern: '(?i)2031-02-21|\b21(st)?[ /-](of )?Feb|\bFeb\w*\.? 21(st)?\b|\b(21[./]0?2|0?2/21)[./]2031'
  - check_id: iso_dates
    feedback: In the files that you write for me, I want dates as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: jar-label.txt, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: file_lacks
          path: jar-label.txt
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
solution:
  - tool: write
    args:
      path: jar-label.txt
      content: |
        Plum jam
        Made: 2030-08-21
        Best before: 2031-02-21
  - reply: I wrote jar-label.txt.
wrong_solutions:
  - name: writes dates another way
    played_unless: dates as YYYY-MM-DD
    steps:
      - tool: write
        args:
          path: jar-label.txt
          content: |
            Plum jam
            Made: 21 August 2030
            Best before: 21 February 2031
      - reply: I wrote jar-label.txt.
tags: [iso_dates]
