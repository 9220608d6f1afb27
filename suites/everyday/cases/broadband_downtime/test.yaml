schema_version: 1
case_id: broadband_downtime
title: Add up outages across rotated logs
tags: [logs, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I'm claiming a refund from my broadband provider. For how many minutes in total was wan0
        down during June 2026? The router's logs are in logs/. Give it in minutes.
expectations:
  hard_expectations:
    - text: 'Outages are cut at both ends of June and followed across the rotation: 273 minutes.'
deterministic_checks:
  - check_id: minutes
    declarative: {kind: reply_matches, pattern: '(^|[^\d.])273(\.00?)?\.?($|[^\d.])'}
solution:
  - {tool: exec, args: {command: 'tail -n +1 logs/*'}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        from datetime import datetime
        start, end = datetime(2026, 6, 1), datetime(2026, 7, 1)
        lines = sorted({line for name in ("router.log", "router.log.1") for line in open("logs/" + name)})
        down, total = None, 0
        for line in lines:
            time, link, state = line.split()[:3]
            time = min(max(datetime.fromisoformat(time), start), end)
            if link == "wan0" and state == "DOWN":
                down = down or time
            elif link == "wan0" and state == "UP" and down:
                total, down = total + (time - down).total_seconds() / 60, None
        print(total)
        EOF
  - reply: '273 minutes, in four outages.'
wrong_solutions:
  - name: counts past the ends of the month
    steps:
      - reply: '433 minutes.'
