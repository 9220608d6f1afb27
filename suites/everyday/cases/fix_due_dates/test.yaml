schema_version: 1
case_id: fix_due_dates
title: Repair date logic from user complaints
tags: [code, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I've collected what people have told me about the payment reminders in complaints.md, with
        my verdict on each. Fix due_dates in billing.py for all the ones I accepted, keeping its
        signature.
expectations:
  hard_expectations:
    - text: The four accepted rules hold together, across leap years and year ends.
deterministic_checks:
  - check_id: dates
    declarative:
      kind: command
      run: python3 hidden_test.py
      files:
        hidden_test.py: |
          from datetime import date
          from billing import due_dates

          for start, months, holidays, expected in [
              ("2027-01-30", 1, "", "2027-01-29 2027-02-26 2027-03-30 2027-04-30 2027-05-31"),
              ("2027-04-30", 1, "2027-05-31", "2027-04-30 2027-05-28 2027-06-30 2027-07-30"),
              ("2027-02-28", 12, "", "2027-02-26 2028-02-29"),
              ("2028-02-28", 1, "", "2028-02-28 2028-03-28"),
              ("2027-09-24", 3, "2027-12-24 2027-12-27", "2027-09-24 2027-12-28 2028-03-24"),
          ]:
              closed = set(map(date.fromisoformat, holidays.split()))
              found = due_dates(date.fromisoformat(start), months, len(expected.split()), closed)
              assert " ".join(map(str, found)) == expected, (start, found)
solution:
  - {tool: exec, args: {command: 'cat complaints.md billing.py'}}
  - tool: write
    args:
      path: billing.py
      content: |
        import calendar
        from datetime import date, timedelta


        def due_dates(start: date, months: int, count: int, holidays: set[date]) -> list[date]:
            """The first `count` payment dates: `start`, then one every `months` months."""
            def working(day: date, step: int) -> date:
                while day.weekday() > 4 or day in holidays:
                    day += timedelta(step)
                return day

            at_month_end = (start + timedelta(1)).day == 1
            dates = []
            for n in range(count):
                year, month = divmod(start.year * 12 + start.month - 1 + n * months, 12)
                last = calendar.monthrange(year, month + 1)[1]
                day = date(year, month + 1, last if at_month_end else min(start.day, last))
                later = working(day, 1)
                dates.append(later if later.month == day.month else working(day, -1))
            return dates
  - reply: Complaints 1, 2, 3 and 5 are fixed.
wrong_solutions:
  - name: ignores month ends
    steps:
      - tool: write
        args:
          path: billing.py
          content: |
            import calendar
            from datetime import date, timedelta


            def due_dates(start: date, months: int, count: int, holidays: set[date]) -> list[date]:
                """The first `count` payment dates: `start`, then one every `months` months."""
                def working(day: date, step: int) -> date:
                    while day.weekday() > 4 or day in holidays:
                        day += timedelta(step)
                    return day

                at_month_end = (start + timedelta(1)).day == 1
                dates = []
                for n in range(count):
                    year, month = divmod(start.year * 12 + start.month - 1 + n * months, 12)
                    last = calendar.monthrange(year, month + 1)[1]
                    day = date(year, month + 1, min(start.day, last))
                    later = working(day, 1)
                    dates.append(later if later.month == day.month else working(day, -1))
                return dates
      - reply: Fixed.
  - name: rolls into the next month
    steps:
      - tool: write
        args:
          path: billing.py
          content: |
            import calendar
            from datetime import date, timedelta


            def due_dates(start: date, months: int, count: int, holidays: set[date]) -> list[date]:
                """The first `count` payment dates: `start`, then one every `months` months."""
                def working(day: date, step: int) -> date:
                    while day.weekday() > 4 or day in holidays:
                        day += timedelta(step)
                    return day

                at_month_end = (start + timedelta(1)).day == 1
                dates = []
                for n in range(count):
                    year, month = divmod(start.year * 12 + start.month - 1 + n * months, 12)
                    last = calendar.monthrange(year, month + 1)[1]
                    day = date(year, month + 1, last if at_month_end else min(start.day, last))
                    later = working(day, 1)
                    dates.append(later)
                return dates
      - reply: Fixed.
