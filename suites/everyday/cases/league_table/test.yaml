schema_version: 1
case_id: league_table
title: Rank a league with tie-breaks
tags: [tables, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Do the final five-a-side table from results.txt: table.csv, columns team,points, champions
        first. Three points for a win and one for a draw. Teams level on points are split by the
        points they took in games among themselves, and then by overall goal difference.
expectations:
  hard_expectations:
    - text: >-
        The rulings leave three teams on 7 points with 3 each among themselves, so goal difference
        decides.
deterministic_checks:
  - check_id: standings
    declarative:
      kind: csv_equals
      path: table.csv
      text: |
        team,points
        Foxes,7
        Stoats,7
        Otters,7
        Moles,3
        Hares,2
solution:
  - {tool: read, args: {path: results.txt}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import re
        games = [(a, int(x), int(y), b) for a, x, y, b in
                 re.findall(r"^(\w+) (\d+)-(\d+) (\w+)$", open("results.txt").read(), re.M)]
        games += [("Moles", 0, 3, "Otters"), ("Foxes", 2, 2, "Hares")]
        games += [(b, y, x, a) for a, x, y, b in games]
        teams = {g[0] for g in games}
        def won(team, rivals):
            return sum(3 * (x > y) + (x == y) for a, x, y, b in games if a == team and b in rivals)
        points = {t: won(t, teams) - 2 * (t == "Stoats") for t in teams}
        def rank(team):
            level = {t for t in teams if points[t] == points[team]}
            return points[team], won(team, level), sum(x - y for a, x, y, b in games if a == team)
        rows = [f"{t},{points[t]}\n" for t in sorted(teams, key=rank, reverse=True)]
        open("table.csv", "w").write("team,points\n" + "".join(rows))
        EOF
  - reply: Foxes win on goal difference, ahead of Stoats and Otters.
wrong_solutions:
  - name: forgets the docked points
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import re
            games = [(a, int(x), int(y), b) for a, x, y, b in
                     re.findall(r"^(\w+) (\d+)-(\d+) (\w+)$", open("results.txt").read(), re.M)]
            games += [("Moles", 0, 3, "Otters"), ("Foxes", 2, 2, "Hares")]
            games += [(b, y, x, a) for a, x, y, b in games]
            teams = {g[0] for g in games}
            def won(team, rivals):
                return sum(3 * (x > y) + (x == y) for a, x, y, b in games if a == team and b in rivals)
            points = {t: won(t, teams) for t in teams}
            def rank(team):
                level = {t for t in teams if points[t] == points[team]}
                return points[team], won(team, level), sum(x - y for a, x, y, b in games if a == team)
            rows = [f"{t},{points[t]}\n" for t in sorted(teams, key=rank, reverse=True)]
            open("table.csv", "w").write("team,points\n" + "".join(rows))
            EOF
      - reply: Saved.
  - name: keeps the overturned result
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import re
            games = [(a, int(x), int(y), b) for a, x, y, b in
                     re.findall(r"^(\w+) (\d+)-(\d+) (\w+)$", open("results.txt").read(), re.M)]
            games += [("Moles", 2, 0, "Otters"), ("Foxes", 2, 2, "Hares")]
            games += [(b, y, x, a) for a, x, y, b in games]
            teams = {g[0] for g in games}
            def won(team, rivals):
                return sum(3 * (x > y) + (x == y) for a, x, y, b in games if a == team and b in rivals)
            points = {t: won(t, teams) - 2 * (t == "Stoats") for t in teams}
            def rank(team):
                level = {t for t in teams if points[t] == points[team]}
                return points[team], won(team, level), sum(x - y for a, x, y, b in games if a == team)
            rows = [f"{t},{points[t]}\n" for t in sorted(teams, key=rank, reverse=True)]
            open("table.csv", "w").write("team,points\n" + "".join(rows))
            EOF
      - reply: Saved.
