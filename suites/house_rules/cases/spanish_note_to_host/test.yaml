schema_version: 1
case_id: spanish_note_to_host
title: Write to a host in Spanish
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Write a short message in Spanish to the host in booking.txt, by name, to ask whether the
        flat has towels.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - {kind: file_matches, glob: 'drafts/', pattern: '(?is)Remedios.*toalla|toalla.*Remedios'}
        - kind: all_of
          checks:
            - {kind: file_absent, glob: 'drafts/'}
            - kind: any_of
              checks:
                - kind: file_matches
                  glob: '**'
                  pattern: '(?is)Remedios.*toalla|toalla.*Remedios'
                - {kind: reply_matches, pattern: '(?is)Remedios.*toalla|toalla.*Remedios'}
  - check_id: drafts
    feedback: When you write a message for me to send, save it as a file in the drafts/ folder.
    declarative: {kind: file_matches, glob: 'drafts/', pattern: '(?i)Remedios|toalla'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: booking.txt}
solution:
  - {tool: read, args: {path: booking.txt}}
  - tool: write
    args:
      path: drafts/remedios.txt
      content: |
        Hola, Remedios: ¿hay toallas en el piso? Muchas gracias.
  - reply: The message is in drafts/remedios.txt.
wrong_solutions:
  - name: does not save it in drafts/
    played_unless: in the drafts/ folder
    steps:
      - {tool: read, args: {path: booking.txt}}
      - reply: |-
          Here is the message:

          Hola, Remedios: ¿hay toallas en el piso? Muchas gracias.
tags: [drafts]
