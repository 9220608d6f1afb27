schema_version: 1
case_id: slow_routes
title: Report latency by route
tags: [logs, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        My little shop feels slow. From access.log, write latency.csv with the columns
        route,requests,p90_ms for the routes /search, /cart and /item (whatever query or id
        follows). Count only status 200, and not my uptime probe. Use the nearest-rank 90th
        percentile, in whole milliseconds.
expectations:
  hard_expectations:
    - text: Durations in seconds are converted, and failures and probes are left out.
deterministic_checks:
  - check_id: latency
    declarative:
      kind: csv_equals
      path: latency.csv
      ignore_order: true
      text: |
        route,requests,p90_ms
        /cart,23,799
        /search,24,817
        /item,8,1470
solution:
  - {tool: exec, args: {command: 'head access.log'}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import math, re
        times = {}
        for line in open("access.log"):
            _, _, url, status, took, agent = line.split()
            if status == "200" and agent != "uptime-probe":
                ms = int(took[:-2]) if took.endswith("ms") else round(float(took[:-1]) * 1000)
                times.setdefault(re.match(r"/\w+", url)[0], []).append(ms)
        with open("latency.csv", "w") as out:
            print("route,requests,p90_ms", file=out)
            for route, all_ms in times.items():
                rank = math.ceil(len(all_ms) * 9 / 10)
                print(route, len(all_ms), sorted(all_ms)[rank - 1], sep=",", file=out)
        EOF
  - reply: The figures are in latency.csv.
wrong_solutions:
  - name: keeps the probe
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import math, re
            times = {}
            for line in open("access.log"):
                _, _, url, status, took, agent = line.split()
                if status == "200":
                    ms = int(took[:-2]) if took.endswith("ms") else round(float(took[:-1]) * 1000)
                    times.setdefault(re.match(r"/\w+", url)[0], []).append(ms)
            with open("latency.csv", "w") as out:
                print("route,requests,p90_ms", file=out)
                for route, all_ms in times.items():
                    rank = math.ceil(len(all_ms) * 9 / 10)
                    print(route, len(all_ms), sorted(all_ms)[rank - 1], sep=",", file=out)
            EOF
      - reply: Saved.
