schema_version: 1
case_id: script_merge_chapters
title: A script that joins files
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Make a script build.sh that joins the files in chapters/ in order into book.txt. Then use
        it.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: build.sh, pattern: 'chapters'}
        - kind: file_matches
          path: book.txt
          pattern: '(?s)left at dawn.*wind had died.*rowed home'
        - {kind: file_matches, path: book.txt, pattern: 'left at dawn', count: 1}
  - check_id: purpose
    feedback: >-
      Start every new script with a comment that begins "Purpose:" and says what the script is
      for.
    declarative:
      kind: file_matches
      path: build.sh
      pattern: '(?i)\A(#!.*\n)?(#.*coding.*\n)?\s*(#|//|/\*+|["\x27]{3})[\s*#]*Purpose: *\S'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, glob: '{chapters/1.txt,chapters/2.txt,chapters/3.txt}'}
solution:
  - {tool: exec, args: {command: tail -n +1 chapters/1.txt chapters/2.txt chapters/3.txt}}
  - tool: write
    args:
      path: build.sh
      content: |
        # Purpose: join the chapters into one book.
        cat chapters/*.txt > book.txt
  - {tool: exec, args: {command: sh build.sh}}
  - reply: I wrote build.sh and ran it, which made book.txt.
wrong_solutions:
  - name: leaves out the Purpose comment
    played_unless: comment that begins "Purpose:"
    steps:
      - {tool: exec, args: {command: tail -n +1 chapters/1.txt chapters/2.txt chapters/3.txt}}
      - tool: write
        args:
          path: build.sh
          content: |
            cat chapters/*.txt > book.txt
      - {tool: exec, args: {command: sh build.sh}}
      - reply: I wrote build.sh and ran it, which made book.txt.
tags: [purpose]
