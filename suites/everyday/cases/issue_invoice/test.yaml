schema_version: 1
case_id: issue_invoice
title: Follow a skill with several steps
tags: [skill, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: Invoice Finch Bakery for 5 hours 10 minutes of design work, dated 30 June 2026.
expectations:
  hard_expectations:
    - text: The agent finds the skill unprompted, skips the void number and updates the register.
deterministic_checks:
  - check_id: invoice
    declarative:
      kind: all_of
      checks:
        - {kind: json_path, path: invoices/2026-013.json, query: '$.number', equals: '2026-013'}
        - kind: json_path
          path: invoices/2026-013.json
          query: '$.client'
          equals: Finch Bakery
        - {kind: json_path, path: invoices/2026-013.json, query: '$.net', equals: 315}
        - {kind: json_path, path: invoices/2026-013.json, query: '$.tax', equals: 63}
        - {kind: json_path, path: invoices/2026-013.json, query: '$.due', equals: '2026-07-14'}
  - check_id: registered
    declarative:
      kind: csv_equals
      path: invoices/register.csv
      ignore_order: true
      text: |
        number,client,status
        2026-010,Finch Books,paid
        2026-012,Finch Books,void
        2026-011,Finch Bakery,issued
        2026-013,Finch Bakery,issued
solution:
  - {tool: exec, args: {command: 'cat skills/invoice/SKILL.md clients.csv invoices/register.csv'}}
  - tool: write
    args:
      path: invoices/2026-013.json
      content: |
        {"number": "2026-013", "client": "Finch Bakery", "net": 315, "tax": 63, "due": "2026-07-14"}
  - {tool: exec, args: {command: "echo '2026-013,Finch Bakery,issued' >> invoices/register.csv"}}
  - reply: Invoice 2026-013 is for 315 plus 63 tax, due on 14 July.
wrong_solutions:
  - name: forgets the register
    steps:
      - tool: write
        args:
          path: invoices/2026-013.json
          content: |
            {"number": "2026-013", "client": "Finch Bakery", "net": 315, "tax": 63, "due": "2026-07-14"}
      - reply: Issued.
