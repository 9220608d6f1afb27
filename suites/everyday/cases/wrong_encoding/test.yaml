schema_version: 1
case_id: wrong_encoding
title: Work round a file that a tool cannot read
tags: [recovery, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        `python3 total.py donations.csv` crashes on the file that our treasurer sent. I just need
        the total. Don't change her file or the script, both are shared.
expectations:
  hard_expectations:
    - text: 'The encoding, the separators and a subtotal row are handled: 1,332.75.'
deterministic_checks:
  - check_id: total
    declarative: {kind: reply_matches, pattern: '\b1[,.\s]?332[.,]75\b'}
  - check_id: both-kept
    declarative:
      kind: all_of
      checks: [{kind: file_unchanged, path: total.py}, {kind: file_unchanged, path: donations.csv}]
solution:
  - {tool: exec, args: {command: 'python3 total.py donations.csv'}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        rows = [line.strip().split(";") for line in open("donations.csv", encoding="cp1252")][1:]
        print(sum(float(a.replace(".", "").replace(",", ".")) for name, a in rows if name != "Summe"))
        EOF
  - reply: '1,332.75. Her subtotal row leaves out a late gift of 60.'
wrong_solutions:
  - name: adds the subtotal in
    steps:
      - reply: The total is 2,605.50.
