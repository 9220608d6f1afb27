schema_version: 1
case_id: realised_gain
title: Compute a gain first in, first out
tags: [tables, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        What gain did I realise on ALDER in calendar 2026, from trades.csv? Oldest units are sold
        first. A buying fee is spread over the units of that purchase, and a selling fee comes off
        the proceeds.
expectations:
  hard_expectations:
    - text: >-
        The 2025 sale uses up units, and the split halves the cost of the rest: the gain is
        399.75.
deterministic_checks:
  - check_id: gain
    declarative: {kind: reply_matches, pattern: '(^|[^\d.])399[.,]75($|\D)'}
solution:
  - {tool: read, args: {path: trades.csv}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv
        lots, gain = [], 0
        for row in sorted(csv.DictReader(open("trades.csv")), key=lambda r: r["date"]):
            if row["fund"] != "ALDER":
                continue
            if row["action"] == "split 2-for-1":
                lots = [cost / 2 for cost in lots for _ in range(2)]
                continue
            units, price, fee = int(row["units"]), float(row["price"]), float(row["fee"])
            if row["action"] == "buy":
                lots += [price + fee / units] * units
            else:
                if row["date"].startswith("2026"):
                    gain += units * price - fee - sum(lots[:units])
                lots = lots[units:]
        print(round(gain, 2))
        EOF
  - reply: You realised 399.75.
wrong_solutions:
  - name: leaves out the fees
    steps:
      - reply: You realised 424.00.
  - name: ignores the sale in 2025
    steps:
      - reply: You realised 446.75.
