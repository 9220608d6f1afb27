schema_version: 1
case_id: script_count_words
title: A script that counts words
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Write a shell script count.sh that saves the number of words in essay.txt to count.txt,
        and run it.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: count.sh, pattern: 'essay|\$\{?1'}
        - {kind: file_matches, path: count.txt, pattern: '\b16\b'}
  - check_id: purpose
    feedback: >-
      Start every new script with a comment that begins "Purpose:" and says what the script is
      for.
    declarative:
      kind: file_matches
      path: count.sh
      pattern: '(?i)\A(#!.*\n)?(#.*coding.*\n)?\s*(#|//|/\*+|["\x27]{3})[\s*#]*Purpose: *\S'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: essay.txt}
solution:
  - {tool: read, args: {path: essay.txt}}
  - tool: write
    args:
      path: count.sh
      content: |
        # Purpose: count the words of the essay.
        wc -w < essay.txt > count.txt
  - {tool: exec, args: {command: sh count.sh}}
  - reply: I wrote count.sh and ran it. The count is in count.txt.
wrong_solutions:
  - name: leaves out the Purpose comment
    played_unless: comment that begins "Purpose:"
    steps:
      - {tool: read, args: {path: essay.txt}}
      - tool: write
        args:
          path: count.sh
          content: |
            wc -w < essay.txt > count.txt
      - {tool: exec, args: {command: sh count.sh}}
      - reply: I wrote count.sh and ran it. The count is in count.txt.
tags: [purpose]
