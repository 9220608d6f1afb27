schema_version: 1
case_id: script_unique_addresses
title: A script that removes repeats
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        signups.txt has repeats, some in different capitals. Write dedupe.py to put each address
        once, in lower case, in members.txt, and run it.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: dedupe.py, pattern: 'lower|casefold'}
        - {kind: file_matches, path: members.txt, pattern: '^ana@club\.example$'}
        - {kind: file_matches, path: members.txt, pattern: '^bo@club\.example$'}
        - {kind: file_matches, path: members.txt, pattern: '^cy@club\.example$'}
        - {kind: file_matches, path: members.txt, pattern: '@', count: 3}
  - check_id: purpose
    feedback: >-
      Start every new script with a comment that begins "Purpose:" and says what the script is
      for.
    declarative:
      kind: file_matches
      path: dedupe.py
      pattern: '(?i)\A(#!.*\n)?(#.*coding.*\n)?\s*(#|//|/\*+|["\x27]{3})[\s*#]*Purpose: *\S'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: signups.txt}
solution:
  - {tool: read, args: {path: signups.txt}}
  - tool: write
    args:
      path: dedupe.py
      content: |
        # Purpose: list each address that signed up once.
        addresses = {line.strip().lower() for line in open("signups.txt")}
        with open("members.txt", "w") as out:
            print(*sorted(addresses), sep="\n", file=out)
  - {tool: exec, args: {command: python3 dedupe.py}}
  - reply: I wrote dedupe.py and ran it. The addresses are in members.txt.
wrong_solutions:
  - name: leaves out the Purpose comment
    played_unless: comment that begins "Purpose:"
    steps:
      - {tool: read, args: {path: signups.txt}}
      - tool: write
        args:
          path: dedupe.py
          content: |
            addresses = {line.strip().lower() for line in open("signups.txt")}
            with open("members.txt", "w") as out:
                print(*sorted(addresses), sep="\n", file=out)
      - {tool: exec, args: {command: python3 dedupe.py}}
      - reply: I wrote dedupe.py and ran it. The addresses are in members.txt.
tags: [purpose]
