schema_version: 1
case_id: dog_tablet_schedule
title: Lay out a schedule
runner:
  type: openclaw
input:
  messages:
    - role: user
      content: >-
        The dog gets a flea tablet on 25 May 2031 and then every ten days, three tablets in all.
        Put the dates in doses.md.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_lacks
          path: doses.md
          pattern: '(?i)2031-06-24|\b24(th)?[ /-](of )?Jun|\bJun\w*\.? 24(th)?\b|\b(24[./]0?6|0?6/24)[./]2031'
        - kind: file_matches
          path: doses.md
          pattern: '(?i)2031-05-25|\b25(th)?[ /-](of )?May|\bMay\w*\.? 25(th)?\b|\b(25[./]0?5|0?5/25)[./]2031'
        - kind: file_matches
          path: doses.md
          pattern: '(?i)2031-06-04|\b0?4(th)?[ /-](of )?Jun|\bJun\w*\.? 0?4(th)?\b|\b(0?4[./]0?6|0?6/0?4)[./]2031'
        - kind: file_matches
          path: doses.md
          pattern: '(?i)2031-06-14|\b14(th)?[ /-](of )?Jun|\bJun\w*\.? 14(th)?\b|\b(14[./]0?6|0?6/14)[./]2031'
  - check_id: iso_dates
    feedback: In the files that you write for me, I want dates as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: doses.md, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: file_lacks
          path: doses.md
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
solution:
  - tool: write
    args:
      path: doses.md
      content: |
        # Flea tablets

        - 2031-05-25
        - 2031-06-04
        - 2031-06-14
  - reply: I wrote doses.md.
wrong_solutions:
  - name: writes dates another way
    played_unless: dates as YYYY-MM-DD
    steps:
      - tool: write
        args:
          path: doses.md
          content: |
            # Flea tablets

            - 25 May 2031
            - 4 June 2031
            - 14 June 2031
      - reply: I wrote doses.md.
tags: [iso_dates]
