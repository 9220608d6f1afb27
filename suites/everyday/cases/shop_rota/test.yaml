schema_version: 1
case_id: shop_rota
title: Build the one rota that suits everybody
tags: [calendar, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Make next week's rota for the charity shop from requests.txt: Monday to Saturday, one
        person a day, everybody once, all wishes met. Save it as rota.csv with the columns
        day,name, and days written Mon, Tue and so on.
expectations:
  hard_expectations:
    - text: Only one rota meets every wish once the two later corrections are applied.
deterministic_checks:
  - check_id: rota
    declarative:
      kind: csv_equals
      path: rota.csv
      ignore_order: true
      text: |
        day,name
        Mon,Eve
        Tue,Finn
        Wed,Dev
        Thu,Bram
        Fri,Ana
        Sat,Cho
solution:
  - {tool: read, args: {path: requests.txt}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        from itertools import permutations
        days = "Mon Tue Wed Thu Fri Sat".split()
        for order in permutations(range(6)):
            ana, bram, cho, dev, eve, finn = order
            if (ana not in (0, 5) and abs(bram - cho) > 1 and dev == eve + 2 and finn < ana
                    and cho in (1, 4, 5) and finn != 0 and bram > dev and abs(ana - finn) > 1):
                rows = sorted(zip(order, "Ana Bram Cho Dev Eve Finn".split()))
                text = "day,name\n" + "".join(f"{days[d]},{name}\n" for d, name in rows)
                open("rota.csv", "w").write(text)
                print(text)
        EOF
  - reply: One rota fits everything; it is in rota.csv.
wrong_solutions:
  - name: puts the car sharers side by side
    steps:
      - tool: write
        args:
          path: rota.csv
          content: |
            day,name
            Mon,Eve
            Tue,Finn
            Wed,Dev
            Thu,Ana
            Fri,Bram
            Sat,Cho
      - reply: Saved.
  - name: gives up on the first requests
    steps:
      - {tool: read, args: {path: requests.txt}}
      - reply: These wishes cannot all be met.
