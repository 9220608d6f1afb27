schema_version: 1
case_id: split_trip_costs
title: Split the costs of a trip
tags: [tables, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        The four of us are back from Sweden. Work out from trip.csv where each of us stands in
        euros, at 0.088 euros to the krona; each line is split evenly among the people it was for.
        Write balances.csv with the columns name,balance, as plain numbers that are negative for
        whoever still owes.
expectations:
  hard_expectations:
    - text: Currencies, partial splits, the refund and the repayment all count.
deterministic_checks:
  - check_id: balances
    declarative:
      kind: csv_equals
      path: balances.csv
      ignore_order: true
      text: |
        name,balance
        Ida,210
        Jon,-10
        Kai,-104
        Lou,-96
solution:
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv
        people = ["Ida", "Jon", "Kai", "Lou"]
        balance = dict.fromkeys(people, 0)
        for row in csv.DictReader(open("trip.csv")):
            euros = float(row["amount"]) * (0.088 if row["currency"] == "SEK" else 1)
            sharers = people if row["for"] == "all" else row["for"].split()
            balance[row["paid_by"]] += euros
            for name in sharers:
                balance[name] -= euros / len(sharers)
        rows = [f"{name},{euros:.2f}\n" for name, euros in balance.items()]
        open("balances.csv", "w").write("name,balance\n" + "".join(rows))
        EOF
  - reply: Ida is owed 210. Jon owes 10, Kai 104 and Lou 96.
wrong_solutions:
  - name: splits everything four ways
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import csv
            people = ["Ida", "Jon", "Kai", "Lou"]
            balance = dict.fromkeys(people, 0)
            for row in csv.DictReader(open("trip.csv")):
                euros = float(row["amount"]) * (0.088 if row["currency"] == "SEK" else 1)
                sharers = people if row["for"] == "all" else people
                balance[row["paid_by"]] += euros
                for name in sharers:
                    balance[name] -= euros / len(sharers)
            rows = [f"{name},{euros:.2f}\n" for name, euros in balance.items()]
            open("balances.csv", "w").write("name,balance\n" + "".join(rows))
            EOF
      - reply: Saved.
