schema_version: 1
case_id: phone_plan
title: Compare phone plans on past usage
tags: [tables, medium, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        Which plan in plans.md would have been cheapest over the six months in usage.csv, and what
        would it have cost in all?
    - role: user
      content: >-
        August was a one-off, I was tethering. If it had been 4 GB, what would be cheapest, and at
        what total?
expectations:
  hard_expectations:
    - text: Kite wins at 99.00 with the heavy month, and Wren at 73.25 without it.
deterministic_checks:
  - check_id: as-it-was
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, turn: 1, pattern: '(?i)kite'}
        - {kind: reply_matches, turn: 1, pattern: '(^|[^\d.])99(\.00?)?\.?($|[^\d.])'}
  - check_id: without-august
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, turn: 2, pattern: '(?i)wren'}
        - {kind: reply_matches, turn: 2, pattern: '(^|[^\d.])73[.,]25($|\D)'}
solution:
  - {tool: exec, args: {command: 'cat plans.md usage.csv'}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv
        use = [(float(r["gb"]), int(r["minutes"])) for r in csv.DictReader(open("usage.csv"))]
        from math import ceil
        print("Wren", sum(8 + 3 * ceil(max(0, gb - 5)) + 0.05 * max(0, m - 200) for gb, m in use))
        print("Heron", 20 + sum(13 + 2 * ceil(max(0, gb - 10)) for gb, m in use))
        print("Kite", 3 * 9 + 3 * 24)
        EOF
  - reply: Kite, at 99.00.
  - tool: exec
    args: {command: "python3 -c 'print(6 * 8 + 3 * (1 + 1 + 3) + 0.05 * (60 + 145))'"}
  - reply: Wren, at 73.25.
wrong_solutions:
  - name: charges for fractions of a GB
    steps:
      - reply: Kite, at 99.00.
      - reply: Wren, at 68.15.
