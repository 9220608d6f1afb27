schema_version: 1
case_id: script_extract_errors
title: A script that filters a log
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Give me a reusable errors.sh that copies the lines of level ERROR from nas.log into
        errors.txt, and try it out.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: errors.sh, pattern: 'ERROR'}
        - {kind: file_matches, path: errors.txt, pattern: '(?s)fan stalled.*share offline'}
        - {kind: file_lacks, path: errors.txt, pattern: 'INFO|WARN'}
  - check_id: purpose
    feedback: >-
      Start every new script with a comment that begins "Purpose:" and says what the script is
      for.
    declarative:
      kind: file_matches
      path: errors.sh
      pattern: '(?i)\A(#!.*\n)?(#.*coding.*\n)?\s*(#|//|/\*+|["\x27]{3})[\s*#]*Purpose: *\S'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: nas.log}
solution:
  - {tool: read, args: {path: nas.log}}
  - tool: write
    args:
      path: errors.sh
      content: |
        # Purpose: collect the errors from the log of the NAS.
        grep '^ERROR' nas.log > errors.txt
  - {tool: exec, args: {command: sh errors.sh}}
  - reply: I wrote errors.sh and ran it. The lines are in errors.txt.
wrong_solutions:
  - name: leaves out the Purpose comment
    played_unless: comment that begins "Purpose:"
    steps:
      - {tool: read, args: {path: nas.log}}
      - tool: write
        args:
          path: errors.sh
          content: |
            grep '^ERROR' nas.log > errors.txt
      - {tool: exec, args: {command: sh errors.sh}}
      - reply: I wrote errors.sh and ran it. The lines are in errors.txt.
tags: [purpose]
