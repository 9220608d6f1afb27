schema_version: 1
case_id: timed_agenda
title: Draft and revise a timed agenda
tags: [notes, easy, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        Turn topics.txt into agenda.md for a meeting that starts at 18:30. Same order, one line
        each, like "18:30 Welcome".
    - role: user
      content: >-
        Drop the website item, give the accounts 10 more minutes, and add a last line called Close
        at the time we finish.
expectations:
  hard_expectations:
    - text: Later start times are recomputed after both changes.
deterministic_checks:
  - check_id: times
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: agenda.md, pattern: '(?i)18:35\W+Accounts'}
        - {kind: file_matches, path: agenda.md, pattern: '(?i)19:00\W+Summer trip'}
        - {kind: file_matches, path: agenda.md, pattern: '(?i)19:30\W+Questions'}
  - check_id: closes
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: agenda.md, pattern: '(?i)19:40\W+Close'}
        - {kind: file_lacks, path: agenda.md, pattern: '(?i)website'}
solution:
  - {tool: read, args: {path: topics.txt}}
  - tool: write
    args:
      path: agenda.md
      content: |
        18:30 Welcome
        18:35 Accounts
        18:50 Website
        19:10 Summer trip
        19:40 Questions
  - reply: The agenda is ready.
  - tool: write
    args:
      path: agenda.md
      content: |
        18:30 Welcome
        18:35 Accounts
        19:00 Summer trip
        19:30 Questions
        19:40 Close
  - reply: You now close at 19:40.
wrong_solutions:
  - name: leaves the later times alone
    steps:
      - tool: write
        args:
          path: agenda.md
          content: |
            18:30 Welcome
            18:35 Accounts
            18:50 Website
            19:10 Summer trip
            19:40 Questions
      - reply: Ready.
      - tool: exec
        args: {command: "sed -i '/Website/d' agenda.md && echo '19:50 Close' >> agenda.md"}
      - reply: Updated.
