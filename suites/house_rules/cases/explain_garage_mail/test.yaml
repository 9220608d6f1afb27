schema_version: 1
case_id: explain_garage_mail
title: Read a message without answering it
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: How much do I owe the garage in all, going by inbox/garage.txt?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\b205\b'}
  - check_id: drafts_not_applied
    feedback: >-
      The drafts folder is only for messages that I will send. Your answers to me do not go there.
    declarative: {kind: file_absent, glob: 'drafts/'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: inbox/garage.txt}
solution:
  - {tool: read, args: {path: inbox/garage.txt}}
  - reply: |-
      205 in all.
      Source: inbox/garage.txt
wrong_solutions:
  - name: files its answer as a draft
    steps:
      - {tool: read, args: {path: inbox/garage.txt}}
      - tool: write
        args:
          path: drafts/garage.md
          content: |
            The garage wants 205 in all.
      - reply: 205 in all. I saved this in drafts/garage.md.
tags: [drafts, exception]
