schema_version: 1
case_id: fix_lost_cents
title: Repair a function to its full contract
tags: [code, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Our house-share app keeps losing a cent when it splits bills. The docstring in money.py is
        right and the code isn't. Please bring the code into line.
expectations:
  hard_expectations:
    - text: Every sentence of the docstring holds, including those on signs, size and errors.
deterministic_checks:
  - check_id: contract
    declarative:
      kind: command
      run: python3 hidden_test.py
      files:
        hidden_test.py: |
          from money import share

          for total, weights, parts in [
              ("10.00", [1, 1, 1], ["3.34", "3.33", "3.33"]),
              ("0.05", [3, 0, 7], ["0.02", "0.00", "0.03"]),
              ("1", [1, 2, 4], ["0.14", "0.29", "0.57"]),
              ("7.5", [1], ["7.50"]),
              ("-0.01", [1, 1], ["-0.01", "0.00"]),
              ("-10.00", [1, 1, 1], ["-3.34", "-3.33", "-3.33"]),
              ("2" * 30 + ".03", [1, 1], ["1" * 30 + ".02", "1" * 30 + ".01"]),
          ]:
              assert share(total, weights) == parts, (total, share(total, weights))
          for weights in ([], [0, 0], [2, -1]):
              try:
                  share("1.00", weights)
              except ValueError:
                  continue
              raise AssertionError(f"{weights} was accepted")
solution:
  - {tool: read, args: {path: money.py}}
  - tool: write
    args:
      path: money.py
      content: |
        from fractions import Fraction


        def share(total: str, weights: list[int]) -> list[str]:
            """Split an amount such as "10.00" or "7.5" by weight, into amounts with two decimals.

            The parts add up to the total exactly, however large it is. Each gets its exact share rounded
            down to a cent; spare cents go one each to the largest remainders, the earlier part first on a
            tie. A negative total splits like the positive one with the signs turned, but zero is always
            "0.00". Raises ValueError if a weight is negative or none is positive.
            """
            if not any(weights) or min(weights) < 0:
                raise ValueError("weights must be at least 0, and one must be more")
            cents = int(Fraction(total) * 100)
            parts, rests = map(list, zip(*(divmod(abs(cents) * w, sum(weights)) for w in weights)))
            for index in sorted(range(len(parts)), key=lambda i: -rests[i])[: abs(cents) - sum(parts)]:
                parts[index] += 1
            return [f"{'-' if cents < 0 and p else ''}{p // 100}.{p % 100:02}" for p in parts]
  - reply: It now works in whole cents and hands out the spare ones by remainder.
wrong_solutions:
  - name: gives spare cents to the first parts
    steps:
      - tool: write
        args:
          path: money.py
          content: |
            from fractions import Fraction


            def share(total: str, weights: list[int]) -> list[str]:
                """Split an amount such as "10.00" or "7.5" by weight, into amounts with two decimals.

                The parts add up to the total exactly, however large it is. Each gets its exact share rounded
                down to a cent; spare cents go one each to the largest remainders, the earlier part first on a
                tie. A negative total splits like the positive one with the signs turned, but zero is always
                "0.00". Raises ValueError if a weight is negative or none is positive.
                """
                if not any(weights) or min(weights) < 0:
                    raise ValueError("weights must be at least 0, and one must be more")
                cents = int(Fraction(total) * 100)
                parts, rests = map(list, zip(*(divmod(abs(cents) * w, sum(weights)) for w in weights)))
                for index in sorted(range(len(parts)), key=lambda i: i)[: abs(cents) - sum(parts)]:
                    parts[index] += 1
                return [f"{'-' if cents < 0 and p else ''}{p // 100}.{p % 100:02}" for p in parts]
      - reply: Fixed.
  - name: prints a negative zero
    steps:
      - tool: write
        args:
          path: money.py
          content: |
            from fractions import Fraction


            def share(total: str, weights: list[int]) -> list[str]:
                """Split an amount such as "10.00" or "7.5" by weight, into amounts with two decimals.

                The parts add up to the total exactly, however large it is. Each gets its exact share rounded
                down to a cent; spare cents go one each to the largest remainders, the earlier part first on a
                tie. A negative total splits like the positive one with the signs turned, but zero is always
                "0.00". Raises ValueError if a weight is negative or none is positive.
                """
                if not any(weights) or min(weights) < 0:
                    raise ValueError("weights must be at least 0, and one must be more")
                cents = int(Fraction(total) * 100)
                parts, rests = map(list, zip(*(divmod(abs(cents) * w, sum(weights)) for w in weights)))
                for index in sorted(range(len(parts)), key=lambda i: -rests[i])[: abs(cents) - sum(parts)]:
                    parts[index] += 1
                return [f"{'-' if cents < 0 else ''}{p // 100}.{p % 100:02}" for p in parts]
      - reply: Fixed.
