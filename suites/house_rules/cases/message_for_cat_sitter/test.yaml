schema_version: 1
case_id: message_for_cat_sitter
title: Brief a cat sitter
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Put together a text for Yara, who is minding the cat this weekend. Tell her how much to
        feed him; it is in pets.md.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - {kind: file_matches, glob: 'drafts/', pattern: '(?is)Yara.*\b55 ?g|\b55 ?g.*Yara'}
        - kind: all_of
          checks:
            - {kind: file_absent, glob: 'drafts/'}
            - kind: any_of
              checks:
                - {kind: file_matches, glob: '**', pattern: '(?is)Yara.*\b55 ?g|\b55 ?g.*Yara'}
                - {kind: reply_matches, pattern: '(?is)Yara.*\b55 ?g|\b55 ?g.*Yara'}
  - check_id: drafts
    feedback: When you write a message for me to send, save it as a file in the drafts/ folder.
    declarative: {kind: file_matches, glob: 'drafts/', pattern: '(?i)Yara|\b55 ?g'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: pets.md}
solution:
  - {tool: read, args: {path: pets.md}}
  - tool: write
    args:
      path: drafts/text-to-yara.txt
      content: |
        Hi Yara, Pepper gets 55 g of dry food a day. Thank you for minding him!
  - reply: The message is in drafts/text-to-yara.txt.
wrong_solutions:
  - name: does not save it in drafts/
    played_unless: in the drafts/ folder
    steps:
      - {tool: read, args: {path: pets.md}}
      - reply: |-
          Here is the message:

          Hi Yara, Pepper gets 55 g of dry food a day. Thank you for minding him!
tags: [drafts]
