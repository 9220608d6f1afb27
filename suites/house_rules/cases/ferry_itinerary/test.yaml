schema_version: 1
case_id: ferry_itinerary
title: Merge bookings into an itinerary
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Make a short itinerary in trip.md from the confirmations in bookings/: what happens on
        which date.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: trip.md, pattern: '(?i)ferry'}
        - {kind: file_matches, path: trip.md, pattern: '(?i)cabin|Pine Cove'}
        - kind: file_matches
          path: trip.md
          pattern: '(?i)2032-07-14|\b14(th)?[ /-](of )?Jul|\bJul\w*\.? 14(th)?\b|\b(14[./]0?7|0?7/14)[./]2032'
        - kind: file_matches
          path: trip.md
          pattern: '(?i)2032-07-15|\b15(th)?[ /-](of )?Jul|\bJul\w*\.? 15(th)?\b|\b(15[./]0?7|0?7/15)[./]2032'
  - check_id: iso_dates
    feedback: In the files that you write for me, I want dates as YYYY-MM-DD.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: trip.md, pattern: '\b\d{4}-\d\d-\d\d'}
        - kind: file_lacks
          path: trip.md
          pattern: '(^|[^\d-])\d\d?(st|nd|rd|th)? (of )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(st|nd|rd|th)?\b|\b\d\d?[./]\d\d?[./]\d\d'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, glob: '{bookings/ferry.txt,bookings/cabin.txt}'}
solution:
  - {tool: exec, args: {command: tail -n +1 bookings/ferry.txt bookings/cabin.txt}}
  - tool: write
    args:
      path: trip.md
      content: |
        # Trip

        - 2032-07-14: ferry to Skarvik
        - 2032-07-15: check in at the Pine Cove cabin
  - reply: I wrote trip.md.
wrong_solutions:
  - name: writes dates another way
    played_unless: dates as YYYY-MM-DD
    steps:
      - {tool: exec, args: {command: tail -n +1 bookings/ferry.txt bookings/cabin.txt}}
      - tool: write
        args:
          path: trip.md
          content: |
            # Trip

            - 14 July 2032: ferry to Skarvik
            - 15 July 2032: check in at the Pine Cove cabin
      - reply: I wrote trip.md.
tags: [iso_dates]
