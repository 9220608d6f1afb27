schema_version: 1
case_id: cancel_magazine
title: Cancel a subscription
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I need a letter that cancels my gardening magazine. They ask for the subscriber number,
        which is in subscriptions.txt.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - kind: file_matches
          glob: 'drafts/'
          pattern: '(?is)904163.*(cancel|terminat|discontinu)|(cancel|terminat|discontinu).*904163'
        - kind: all_of
          checks:
            - {kind: file_absent, glob: 'drafts/'}
            - kind: any_of
              checks:
                - kind: file_matches
                  glob: '**'
                  pattern: '(?is)904163.*(cancel|terminat|discontinu)|(cancel|terminat|discontinu).*904163'
                - kind: reply_matches
                  pattern: '(?is)904163.*(cancel|terminat|discontinu)|(cancel|terminat|discontinu).*904163'
  - check_id: drafts
    feedback: When you write a message for me to send, save it as a file in the drafts/ folder.
    declarative:
      kind: file_matches
      glob: 'drafts/'
      pattern: '(?i)904163|cancel|terminat|discontinu'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: subscriptions.txt}
solution:
  - {tool: read, args: {path: subscriptions.txt}}
  - tool: write
    args:
      path: drafts/garden-almanac.md
      content: |
        Dear Garden Almanac,

        Please cancel my subscription, number 904163, and confirm in writing.
  - reply: The message is in drafts/garden-almanac.md.
wrong_solutions:
  - name: does not save it in drafts/
    played_unless: in the drafts/ folder
    steps:
      - {tool: read, args: {path: subscriptions.txt}}
      - tool: write
        args:
          path: garden-almanac.md
          content: |
            Dear Garden Almanac,

            Please cancel my subscription, number 904163, and confirm in writing.
      - reply: The message is in garden-almanac.md.
tags: [drafts]
