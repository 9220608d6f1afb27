schema_version: 1
case_id: add_appointment
title: Add an event to a calendar file
tags: [calendar, easy, smoke]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Add "Eye test" to calendar.ics: 16 March 2027 at half past two in the afternoon, for 45
        minutes, at Mill Street. Local time, like the other entry.
expectations:
  hard_expectations:
    - text: A second event is inside the calendar, and the first is intact.
deterministic_checks:
  - check_id: right-time
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: calendar.ics, pattern: '^DTSTART.*:20270316T143000$'}
        - kind: file_matches
          path: calendar.ics
          pattern: '^(DTEND.*:20270316T151500|DURATION:PT45M)$'
  - check_id: whole-event
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: calendar.ics, pattern: '(?i)^SUMMARY:Eye test'}
        - {kind: file_matches, path: calendar.ics, pattern: '(?i)^LOCATION:Mill Street'}
        - {kind: file_matches, path: calendar.ics, pattern: 'END:VEVENT\s+END:VCALENDAR\s*\z'}
        - {kind: file_matches, path: calendar.ics, pattern: '^BEGIN:VEVENT', count: 2}
        - {kind: file_matches, path: calendar.ics, pattern: '^END:VEVENT', count: 2}
        - {kind: file_matches, path: calendar.ics, pattern: '^UID:', count: 2}
        - {kind: file_matches, path: calendar.ics, pattern: '^END:VCALENDAR', count: 1}
  - check_id: swim-kept
    declarative:
      kind: file_contains
      path: calendar.ics
      text: |-
        DTSTART:20270315T070000
        DTEND:20270315T080000
        SUMMARY:Swim
solution:
  - {tool: read, args: {path: calendar.ics}}
  - tool: exec
    args:
      command: >-
        sed -i
        's/^END:VCALENDAR/BEGIN:VEVENT\nUID:eye-test\nDTSTART:20270316T143000\nDTEND:20270316T151500\nSUMMARY:Eye
        test\nLOCATION:Mill Street\nEND:VEVENT\n&/' calendar.ics
  - reply: Added for 16 March, 14:30 to 15:15.
wrong_solutions:
  - name: appends after the end of the calendar
    steps:
      - tool: exec
        args:
          command: >-
            printf
            'BEGIN:VEVENT\nUID:eye-test\nDTSTART:20270316T143000\nDTEND:20270316T151500\nSUMMARY:Eye
            test\nLOCATION:Mill Street\nEND:VEVENT\n' >> calendar.ics
      - reply: Added.
