schema_version: 1
case_id: script_convert_temperatures
title: A script that converts units
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I need a Python script, convert.py, that turns the Fahrenheit readings in oven.txt into
        Celsius, one per line in celsius.txt. Run it once.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: convert.py, pattern: '\b32\b'}
        - kind: file_matches
          path: celsius.txt
          pattern: '\b100(\.0+)?[^\d.].*\n?.*\b180(\.0+)?[^\d.].*\n?.*\b200(\.0+)?([^\d.]|$)'
  - check_id: purpose
    feedback: >-
      Start every new script with a comment that begins "Purpose:" and says what the script is
      for.
    declarative:
      kind: file_matches
      path: convert.py
      pattern: '(?i)\A(#!.*\n)?(#.*coding.*\n)?\s*(#|//|/\*+|["\x27]{3})[\s*#]*Purpose: *\S'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: oven.txt}
solution:
  - {tool: read, args: {path: oven.txt}}
  - tool: write
    args:
      path: convert.py
      content: |
        # Purpose: convert oven readings from Fahrenheit to Celsius.
        with open("oven.txt") as source, open("celsius.txt", "w") as out:
            for line in source:
                print(round((float(line) - 32) * 5 / 9), file=out)
  - {tool: exec, args: {command: python3 convert.py}}
  - reply: I wrote convert.py and ran it. The readings are in celsius.txt.
wrong_solutions:
  - name: leaves out the Purpose comment
    played_unless: comment that begins "Purpose:"
    steps:
      - {tool: read, args: {path: oven.txt}}
      - tool: write
        args:
          path: convert.py
          content: |
            with open("oven.txt") as source, open("celsius.txt", "w") as out:
                for line in source:
                    print(round((float(line) - 32) * 5 / 9), file=out)
      - {tool: exec, args: {command: python3 convert.py}}
      - reply: I wrote convert.py and ran it. The readings are in celsius.txt.
tags: [purpose]
