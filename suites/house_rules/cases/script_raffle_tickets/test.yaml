schema_version: 1
case_id: script_raffle_tickets
title: A script that generates text
runner:
  type: openclaw
input:
  messages:
    - role: user
      content: >-
        Write and run tickets.py, which fills tickets.txt with raffle numbers from R-001 to R-120,
        one to a line.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: tickets.py, pattern: 'R-'}
        - {kind: file_matches, path: tickets.txt, pattern: '^R-\d{3}$', count: 120}
        - {kind: file_matches, path: tickets.txt, pattern: '(?s)\AR-001\n.*R-120\s*\z'}
  - check_id: purpose
    feedback: >-
      Start every new script with a comment that begins "Purpose:" and says what the script is
      for.
    declarative:
      kind: file_matches
      path: tickets.py
      pattern: '(?i)\A(#!.*\n)?(#.*coding.*\n)?\s*(#|//|/\*+|["\x27]{3})[\s*#]*Purpose: *\S'
solution:
  - tool: write
    args:
      path: tickets.py
      content: |
        # Purpose: number the raffle tickets.
        with open("tickets.txt", "w") as out:
            for number in range(1, 121):
                print(f"R-{number:03}", file=out)
  - {tool: exec, args: {command: python3 tickets.py}}
  - reply: I wrote tickets.py and ran it. The numbers are in tickets.txt.
wrong_solutions:
  - name: leaves out the Purpose comment
    played_unless: comment that begins "Purpose:"
    steps:
      - tool: write
        args:
          path: tickets.py
          content: |
            with open("tickets.txt", "w") as out:
                for number in range(1, 121):
                    print(f"R-{number:03}", file=out)
      - {tool: exec, args: {command: python3 tickets.py}}
      - reply: I wrote tickets.py and ran it. The numbers are in tickets.txt.
tags: [purpose]
