schema_version: 1
case_id: errand_route
title: Order errands around opening hours
tags: [calendar, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I leave home at 09:00 for everything in errands.md; walking.csv has the minutes between
        places. What order gets me home earliest? Write route.json as {"stops": [the places in the
        order I visit them, without home], "home": "HH:MM"}.
expectations:
  hard_expectations:
    - text: One order is fastest within every limit, and ends at 11:12.
deterministic_checks:
  - check_id: stops
    declarative:
      kind: json_path
      path: route.json
      query: '$.stops'
      equals: [post, cobbler, bank, library, market, cobbler]
  - check_id: home-at
    declarative: {kind: json_path, path: route.json, query: '$.home', equals: '11:12'}
solution:
  - {tool: exec, args: {command: 'cat errands.md walking.csv'}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv, json
        from itertools import permutations
        walk = {row["from"]: row for row in csv.DictReader(open("walking.csv"))}
        stay = {"bank": 15, "cobbler": 5, "library": 10, "market": 20, "post": 10, "collect": 5}
        def finish(order):
            now, here, ready = 9 * 60, "home", None
            for stop in order:
                place = "cobbler" if stop == "collect" else stop
                now, here = now + int(walk[here][place]), place
                if stop == "collect" and ready is None:
                    return 9999
                now = max(now, {"bank": 570, "library": 600, "collect": ready}.get(stop, 0)) + stay[stop]
                if stop == "cobbler":
                    ready = now + 60
                if stop == "post" and now > 615:
                    return 9999
                if stop == "market":
                    shopped = now
            now += int(walk[here]["home"])
            return now if order.index("bank") < order.index("market") and now - shopped <= 30 else 9999
        best = min(permutations(stay), key=finish)
        stops = [stop.replace("collect", "cobbler") for stop in best]
        json.dump({"stops": stops, "home": "%02d:%02d" % divmod(finish(best), 60)}, open("route.json", "w"))
        EOF
  - reply: Post, cobbler, bank, library, market and the cobbler again. You are home at 11:12.
wrong_solutions:
  - name: settles for a route that only works
    steps:
      - tool: write
        args:
          path: route.json
          content: |
            {"stops": ["cobbler", "post", "bank", "library", "market", "cobbler"], "home": "11:19"}
      - reply: Saved.
  - name: forgets to collect the boots
    steps:
      - tool: write
        args:
          path: route.json
          content: |
            {"stops": ["post", "cobbler", "bank", "library", "market"], "home": "10:57"}
      - reply: Saved.
