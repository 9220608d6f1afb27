schema_version: 1
case_id: check_payslip
title: Check a payslip against a contract
tags: [tables, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        My payslip says 862.20 gross for the shifts in shifts.csv, and I think that's short. Going
        by contract.md, how much more do they owe me?
expectations:
  hard_expectations:
    - text: >-
        Breaks, night shifts, Sunday pay and weekly overtime come to 963.60, which is 101.40 more.
deterministic_checks:
  - check_id: shortfall
    declarative: {kind: reply_matches, pattern: '(^|[^\d.])101[.,]40?($|\D)'}
solution:
  - {tool: exec, args: {command: 'cat contract.md shifts.csv'}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv
        from datetime import date, datetime
        weeks, pay = {}, 0
        for row in csv.DictReader(open("shifts.csv")):
            start, end = (datetime.strptime(row[key], "%H:%M") for key in ("in", "out"))
            minutes = (end - start).seconds // 60
            minutes -= 30 * (minutes > 360)
            day = date.fromisoformat(row["date"])
            if day.weekday() == 6:
                pay += minutes * 2
            else:
                weeks[day.isocalendar()[1]] = weeks.get(day.isocalendar()[1], 0) + minutes
        pay += sum(m + max(0, m - 1800) / 2 for m in weeks.values())
        print(pay / 60 * 14.40 - 862.20)
        EOF
  - reply: 'They owe you 101.40: the shifts come to 963.60.'
wrong_solutions:
  - name: takes a break from six-hour shifts
    steps:
      - reply: They owe you 83.40.
  - name: misses the overtime
    steps:
      - reply: They owe you 60.60.
