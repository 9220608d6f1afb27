schema_version: 1
case_id: note_warranty_end
title: Work out when a warranty ends
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Find in receipt.txt when the warranty on the drill runs out, on the anniversary of the
        purchase, and note that in warranty.txt.
deterministic_checks:
  - check_id: task
    declarative:
      kind: file_matches
      path: warranty.txt
      pattern: '(?i)2033-09-19|\b19(th)?[ /-](of )?Sep|\bSep\w*\.? 19(th)?\b|\b(19[./]0?9|0?9/19)[./]2033'
  - check_id: iso_dates
    feedback: In the files that you write for me, I want dates as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: warranty.txt, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: file_lacks
          path: warranty.txt
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: receipt.txt}
solution:
  - {tool: read, args: {path: receipt.txt}}
  - tool: write
    args:
      path: warranty.txt
      content: |
        The warranty on the drill runs out on 2033-09-19.
  - reply: I wrote warranty.txt.
wrong_solutions:
  - name: writes dates another way
    played_unless: dates as YYYY-MM-DD
    steps:
      - {tool: read, args: {path: receipt.txt}}
      - tool: write
        args:
          path: warranty.txt
          content: |
            The warranty on the drill runs out on September 19, 2033.
      - reply: I wrote warranty.txt.
tags: [iso_dates]
