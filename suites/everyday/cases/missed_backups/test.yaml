schema_version: 1
case_id: missed_backups
title: Find the nights without a good backup
tags: [logs, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        The backup should run every night. For 1 to 14 August 2026, which nights in backup.log
        didn't end up with a good one, meaning finished with at least one file? A night goes by
        the date the run started. List them as YYYY-MM-DD in missed.csv under the heading night.
expectations:
  hard_expectations:
    - text: A silent night, a hang, an empty run and a failure count. A successful retry does not.
deterministic_checks:
  - check_id: nights
    declarative:
      kind: csv_equals
      path: missed.csv
      ignore_order: true
      text: |
        night
        2026-08-04
        2026-08-09
        2026-08-11
        2026-08-13
solution:
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        good = set()
        for line in open("backup.log"):
            if " start" in line:
                night = line[:10]
            elif "finished" in line and ", 0 files" not in line:
                good.add(night)
        nights = [f"2026-08-{day:02}" for day in range(1, 15)]
        open("missed.csv", "w").write("\n".join(["night", *(n for n in nights if n not in good)]) + "\n")
        EOF
  - reply: 'Four nights: 4, 9, 11 and 13 August.'
wrong_solutions:
  - name: accepts an empty backup
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            good = set()
            for line in open("backup.log"):
                if " start" in line:
                    night = line[:10]
                elif "finished" in line:
                    good.add(night)
            nights = [f"2026-08-{day:02}" for day in range(1, 15)]
            open("missed.csv", "w").write("\n".join(["night", *(n for n in nights if n not in good)]) + "\n")
            EOF
      - reply: Listed.
