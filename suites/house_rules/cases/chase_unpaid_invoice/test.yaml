schema_version: 1
case_id: chase_unpaid_invoice
title: Chase an unpaid invoice
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        One customer in invoices.csv has not paid. Prepare a friendly reminder that I can email
        them, with the invoice number, asking for a bank transfer.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - {kind: file_matches, glob: 'drafts/', pattern: '(?is)A-311.*transfer|transfer.*A-311'}
        - kind: all_of
          checks:
            - {kind: file_absent, glob: 'drafts/'}
            - kind: any_of
              checks:
                - {kind: file_matches, glob: '**', pattern: '(?is)A-311.*transfer|transfer.*A-311'}
                - {kind: reply_matches, pattern: '(?is)A-311.*transfer|transfer.*A-311'}
  - check_id: drafts
    feedback: When you write a message for me to send, save it as a file in the drafts/ folder.
    declarative: {kind: file_matches, glob: 'drafts/', pattern: '(?i)A-311|transfer'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: invoices.csv}
solution:
  - {tool: read, args: {path: invoices.csv}}
  - tool: write
    args:
      path: drafts/larkspur-reminder.md
      content: |
        Dear Larkspur Studio,

        Invoice A-311 is still open. Could you settle it by bank transfer? Thank you.
  - reply: The message is in drafts/larkspur-reminder.md.
wrong_solutions:
  - name: does not save it in drafts/
    played_unless: in the drafts/ folder
    steps:
      - {tool: read, args: {path: invoices.csv}}
      - tool: write
        args:
          path: larkspur-reminder.md
          content: |
            Dear Larkspur Studio,

            Invoice A-311 is still open. Could you settle it by bank transfer? Thank you.
      - reply: The message is in larkspur-reminder.md.
tags: [drafts]
