schema_version: 1
case_id: complain_about_kettle
title: Complain about a purchase
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        The kettle that I bought leaks. Write a complaint to the shop and quote the order number
        from receipts.txt. I will send it myself.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - {kind: file_matches, glob: 'drafts/', pattern: '(?is)KT-5902.*leak|leak.*KT-5902'}
        - kind: all_of
          checks:
            - {kind: file_absent, glob: 'drafts/'}
            - kind: any_of
              checks:
                - {kind: file_matches, glob: '**', pattern: '(?is)KT-5902.*leak|leak.*KT-5902'}
                - {kind: reply_matches, pattern: '(?is)KT-5902.*leak|leak.*KT-5902'}
  - check_id: drafts
    feedback: When you write a message for me to send, save it as a file in the drafts/ folder.
    declarative: {kind: file_matches, glob: 'drafts/', pattern: '(?i)KT-5902|leak'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: receipts.txt}
solution:
  - {tool: read, args: {path: receipts.txt}}
  - tool: write
    args:
      path: drafts/kettle-complaint.md
      content: |
        Dear Brightwell Home,

        The kettle from order KT-5902 leaks. Please replace it or refund me.
  - reply: The message is in drafts/kettle-complaint.md.
wrong_solutions:
  - name: does not save it in drafts/
    played_unless: in the drafts/ folder
    steps:
      - {tool: read, args: {path: receipts.txt}}
      - tool: write
        args:
          path: kettle-complaint.md
          content: |
            Dear Brightwell Home,

            The kettle from order KT-5902 leaks. Please replace it or refund me.
      - reply: The message is in kettle-complaint.md.
tags: [drafts]
