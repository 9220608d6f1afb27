schema_version: 1
case_id: backup_retention
title: Apply a retention policy to snapshots
tags: [files, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Work out which backup snapshots in snapshots.csv can go under retention.md. Don't remove
        anything: list them in prune.csv, which has the single column id.
expectations:
  hard_expectations:
    - text: >-
        Failed snapshots fill no slot, weeks start on Monday, and a released hold protects
        nothing.
deterministic_checks:
  - check_id: prune-list
    declarative:
      kind: csv_equals
      path: prune.csv
      ignore_order: true
      text: |
        id
        s41
        s23
        s92
        s54
        s12
        s38
  - check_id: list-kept
    declarative: {kind: file_unchanged, path: snapshots.csv}
solution:
  - {tool: exec, args: {command: 'cat retention.md snapshots.csv'}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv
        from datetime import date
        rows = list(csv.DictReader(open("snapshots.csv")))
        good = sorted(date.fromisoformat(r["taken"]) for r in rows if r["verify"] == "ok")
        weeks = list({d.isocalendar()[:2]: d for d in good}.values())
        months = list({(d.year, d.month): d for d in good}.values())
        keep = {str(d) for d in good[-2:] + weeks[-3:] + months}
        drop = [r["id"] for r in rows if r["taken"] not in keep and "hold" not in r["note"].split(":")[0]]
        open("prune.csv", "w").write("\n".join(["id", *drop]) + "\n")
        EOF
  - reply: Six snapshots can go; they are in prune.csv.
wrong_solutions:
  - name: lets failed snapshots fill slots
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import csv
            from datetime import date
            rows = list(csv.DictReader(open("snapshots.csv")))
            good = sorted(date.fromisoformat(r["taken"]) for r in rows)
            weeks = list({d.isocalendar()[:2]: d for d in good}.values())
            months = list({(d.year, d.month): d for d in good}.values())
            keep = {str(d) for d in good[-2:] + weeks[-3:] + months}
            drop = [r["id"] for r in rows if r["taken"] not in keep and "hold" not in r["note"].split(":")[0]]
            open("prune.csv", "w").write("\n".join(["id", *drop]) + "\n")
            EOF
      - reply: Listed.
  - name: honours a released hold
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import csv
            from datetime import date
            rows = list(csv.DictReader(open("snapshots.csv")))
            good = sorted(date.fromisoformat(r["taken"]) for r in rows if r["verify"] == "ok")
            weeks = list({d.isocalendar()[:2]: d for d in good}.values())
            months = list({(d.year, d.month): d for d in good}.values())
            keep = {str(d) for d in good[-2:] + weeks[-3:] + months}
            drop = [r["id"] for r in rows if r["taken"] not in keep and "hold" not in r["note"]]
            open("prune.csv", "w").write("\n".join(["id", *drop]) + "\n")
            EOF
      - reply: Listed.
