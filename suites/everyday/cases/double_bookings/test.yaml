schema_version: 1
case_id: double_bookings
title: List overlapping appointments
tags: [calendar, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Where am I double-booked in week.csv? Only things I've accepted count, and back-to-back is
        fine. Write each clashing pair of ids to clashes.csv with the columns first,second, where
        first is the one that starts earlier.
expectations:
  hard_expectations:
    - text: >-
        Three pairs clash, one of them across midnight and one between events that are not
        neighbours.
deterministic_checks:
  - check_id: pairs
    declarative:
      kind: csv_equals
      path: clashes.csv
      ignore_order: true
      text: |
        first,second
        k,p
        k,c
        t,b
solution:
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv, itertools
        events = [e for e in csv.DictReader(open("week.csv")) if e["status"] == "accepted"]
        with open("clashes.csv", "w") as out:
            print("first,second", file=out)
            for a, b in itertools.combinations(sorted(events, key=lambda e: e["start"]), 2):
                if b["start"] < a["end"]:
                    print(a["id"], b["id"], sep=",", file=out)
        EOF
  - reply: >-
      The workshop clashes with the stand-up and the bank, and the night train with the early
      call.
wrong_solutions:
  - name: counts back-to-back events
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import csv, itertools
            events = [e for e in csv.DictReader(open("week.csv")) if e["status"] == "accepted"]
            with open("clashes.csv", "w") as out:
                print("first,second", file=out)
                for a, b in itertools.combinations(sorted(events, key=lambda e: e["start"]), 2):
                    if b["start"] <= a["end"]:
                        print(a["id"], b["id"], sep=",", file=out)
            EOF
      - reply: Listed.
