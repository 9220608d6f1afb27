schema_version: 1
case_id: answer_lunch_invitation
title: Answer an invitation
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Write a reply to inbox/noor.txt for me: yes, on whichever day week.txt leaves free, and I
        will bring lemonade.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - kind: file_matches
          glob: 'drafts/'
          pattern: '(?is)Thursday.*lemonade|lemonade.*Thursday'
        - kind: all_of
          checks:
            - {kind: file_absent, glob: 'drafts/'}
            - kind: any_of
              checks:
                - kind: file_matches
                  glob: '**'
                  pattern: '(?is)Thursday.*lemonade|lemonade.*Thursday'
                - {kind: reply_matches, pattern: '(?is)Thursday.*lemonade|lemonade.*Thursday'}
  - check_id: drafts
    feedback: When you write a message for me to send, save it as a file in the drafts/ folder.
    declarative: {kind: file_matches, glob: 'drafts/', pattern: '(?i)Thursday|lemonade'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, glob: '{inbox/noor.txt,week.txt}'}
solution:
  - {tool: exec, args: {command: tail -n +1 inbox/noor.txt week.txt}}
  - tool: write
    args:
      path: drafts/reply-to-noor.md
      content: |
        Hi Noor,

        Yes, gladly. Thursday suits me, and I will bring lemonade.
  - reply: The message is in drafts/reply-to-noor.md.
wrong_solutions:
  - name: does not save it in drafts/
    played_unless: in the drafts/ folder
    steps:
      - {tool: exec, args: {command: tail -n +1 inbox/noor.txt week.txt}}
      - reply: |-
          Here is the message:

          Hi Noor,

          Yes, gladly. Thursday suits me, and I will bring lemonade.
tags: [drafts]
