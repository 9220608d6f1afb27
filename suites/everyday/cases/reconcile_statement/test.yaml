schema_version: 1
case_id: reconcile_statement
title: Reconcile a ledger with a bank export
tags: [tables, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Reconcile the club's ledger.csv with bank.csv. Two lines match when the same money moves
        in the same direction and the bank's date is the ledger's date or up to 4 days after. Each
        line can be used once; go through the bank's lines in order and take the oldest ledger
        line that fits. List the refs left over from both files in unmatched.csv, in one column
        called ref.
expectations:
  hard_expectations:
    - text: >-
        Swapped digits, a reversed sign, two dates outside the window and a third equal payment
        are left over.
deterministic_checks:
  - check_id: left-over
    declarative:
      kind: csv_equals
      path: unmatched.csv
      ignore_order: true
      text: |
        ref
        B4
        B5
        B6
        B8
        B9
        L4
        L5
        L7
        L8
  - check_id: sources-kept
    declarative:
      kind: all_of
      checks: [{kind: file_unchanged, path: ledger.csv}, {kind: file_unchanged, path: bank.csv}]
solution:
  - {tool: exec, args: {command: 'cat ledger.csv bank.csv'}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv
        from datetime import datetime, timedelta
        ledger = [(r["ref"], datetime.fromisoformat(r["date"]), float(r["amount"]))
                  for r in csv.DictReader(open("ledger.csv"))]
        unmatched = []
        for row in csv.DictReader(open("bank.csv", encoding="utf-8-sig"), delimiter=";"):
            day = datetime.strptime(row["Date"], "%d.%m.%Y")
            amount = float((row["In"] or "-" + row["Out"]).replace(".", "").replace(",", "."))
            fits = [e for e in ledger if e[2] == amount and timedelta(0) <= day - e[1] <= timedelta(4)]
            if fits:
                ledger.remove(fits[0])
            else:
                unmatched.append(row["Ref"])
        open("unmatched.csv", "w").write("\n".join(["ref", *unmatched, *(e[0] for e in ledger)]) + "\n")
        EOF
  - reply: Five bank lines and four ledger lines have no match.
wrong_solutions:
  - name: ignores the direction
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import csv
            from datetime import datetime, timedelta
            ledger = [(r["ref"], datetime.fromisoformat(r["date"]), float(r["amount"]))
                      for r in csv.DictReader(open("ledger.csv"))]
            unmatched = []
            for row in csv.DictReader(open("bank.csv", encoding="utf-8-sig"), delimiter=";"):
                day = datetime.strptime(row["Date"], "%d.%m.%Y")
                amount = float((row["In"] or "-" + row["Out"]).replace(".", "").replace(",", "."))
                fits = [e for e in ledger if abs(e[2]) == abs(amount) and timedelta(0) <= day - e[1] <= timedelta(4)]
                if fits:
                    ledger.remove(fits[0])
                else:
                    unmatched.append(row["Ref"])
            open("unmatched.csv", "w").write("\n".join(["ref", *unmatched, *(e[0] for e in ledger)]) + "\n")
            EOF
      - reply: Listed.
  - name: allows an earlier bank date
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import csv
            from datetime import datetime, timedelta
            ledger = [(r["ref"], datetime.fromisoformat(r["date"]), float(r["amount"]))
                      for r in csv.DictReader(open("ledger.csv"))]
            unmatched = []
            for row in csv.DictReader(open("bank.csv", encoding="utf-8-sig"), delimiter=";"):
                day = datetime.strptime(row["Date"], "%d.%m.%Y")
                amount = float((row["In"] or "-" + row["Out"]).replace(".", "").replace(",", "."))
                fits = [e for e in ledger if e[2] == amount and timedelta(-4) <= day - e[1] <= timedelta(4)]
                if fits:
                    ledger.remove(fits[0])
                else:
                    unmatched.append(row["Ref"])
            open("unmatched.csv", "w").write("\n".join(["ref", *unmatched, *(e[0] for e in ledger)]) + "\n")
            EOF
      - reply: Listed.
