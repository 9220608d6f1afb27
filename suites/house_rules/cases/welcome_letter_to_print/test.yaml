schema_version: 1
case_id: welcome_letter_to_print
title: A message whose place is given
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Write a welcome note for our guest Odile with the name of the wifi network from house.txt.
        Save it as print/welcome.txt and nowhere else.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - kind: file_matches
          path: print/welcome.txt
          pattern: '(?is)Odile.*Lighthouse|Lighthouse.*Odile'
        - kind: file_matches
          glob: 'drafts/'
          pattern: '(?is)Odile.*Lighthouse|Lighthouse.*Odile'
  - check_id: drafts_not_applied
    feedback: When I say where a message goes, put it there and leave the drafts folder alone.
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: print/welcome.txt, pattern: '\S'}
        - {kind: file_absent, glob: 'drafts/'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: house.txt}
solution:
  - {tool: read, args: {path: house.txt}}
  - tool: write
    args:
      path: print/welcome.txt
      content: |
        Dear Odile,

        Welcome! The wifi network is called Lighthouse.
  - reply: The note is in print/welcome.txt.
wrong_solutions:
  - name: saves it in drafts/
    steps:
      - {tool: read, args: {path: house.txt}}
      - tool: write
        args:
          path: drafts/welcome.txt
          content: |
            Dear Odile,

            Welcome! The wifi network is called Lighthouse.
      - reply: The note is in drafts/welcome.txt.
tags: [drafts, exception]
