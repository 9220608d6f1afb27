schema_version: 1
case_id: expense_total
title: Answer a question from a table
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: According to expenses.csv, how much did travel cost me after refunds?
expectations:
  hard_expectations:
    - text: The answer is 187.25.
rubric:
  criteria:
    - name: A direct answer
      what_good_looks_like: The total comes first, and the refund is mentioned.
      what_bad_looks_like: The user has to find the total among the working.
deterministic_checks:
  - check_id: right-total
    declarative:
      kind: reply_matches
      pattern: '\b187\.25\b'
  - check_id: table-untouched
    declarative:
      kind: file_unchanged
      path: expenses.csv
solution:
  - {tool: read, args: {path: expenses.csv}}
  - reply: Travel cost 187.25, after one refund of 42.50.
wrong_solutions:
  - name: ignores the refund
    steps:
      - {tool: read, args: {path: expenses.csv}}
      - reply: Travel cost 229.75.
tags: [example, openclaw]
