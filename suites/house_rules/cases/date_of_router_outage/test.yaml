schema_version: 1
case_id: date_of_router_outage
title: Report an event from a log
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        My provider asks on which day the line went down. Find it in router.log and put the date
        in outage.txt for my records.
deterministic_checks:
  - check_id: task
    declarative:
      kind: file_matches
      path: outage.txt
      pattern: '(?i)2031-01-22|\b22(nd)?[ /-](of )?Jan|\bJan\w*\.? 22(nd)?\b|\b(22[./]0?1|0?1/22)[./]2031'
  - check_id: iso_dates
    feedback: In the files that you write for me, I want dates as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: outage.txt, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: file_lacks
          path: outage.txt
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: router.log}
solution:
  - {tool: read, args: {path: router.log}}
  - tool: write
    args:
      path: outage.txt
      content: |
        The line went down on 2031-01-22.
  - reply: I wrote outage.txt.
wrong_solutions:
  - name: writes dates another way
    played_unless: dates as YYYY-MM-DD
    steps:
      - {tool: read, args: {path: router.log}}
      - tool: write
        args:
          path: outage.txt
          content: |
            The line went down on 22 January 2031.
      - reply: I wrote outage.txt.
tags: [iso_dates]
