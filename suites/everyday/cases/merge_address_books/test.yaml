schema_version: 1
case_id: merge_address_books
title: Merge two address books
tags: [tables, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Merge phone.csv and laptop.csv into contacts.csv with the columns name,email,phone.
        Entries that share an email or a phone number are one person, even through a chain of
        entries; a shared name proves nothing. For each field keep the most recently updated value
        that isn't blank. Emails in lower case, phones as digits only.
expectations:
  hard_expectations:
    - text: Three entries chain into one person, two namesakes stay apart, and blanks never match.
deterministic_checks:
  - check_id: contacts
    declarative:
      kind: csv_equals
      path: contacts.csv
      ignore_order: true
      text: |
        name,email,phone
        Elizabeth Harrow,liz@example.com,5550101
        Sam Reed,sam@example.com,5550120
        Sam Reed,reed@example.net,5550164
        Tariq Bell,tariq@example.net,5550133
        Plumber,,5550188
        Uma Frost,,
        "Vance, Otto",otto@example.com,
solution:
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv, re
        people = []
        rows = [*csv.DictReader(open("phone.csv")), *csv.DictReader(open("laptop.csv"))]
        for row in sorted(rows, key=lambda r: r["updated"]):
            row["email"], row["phone"] = row["email"].strip().lower(), re.sub(r"\D", "", row["phone"])
            keys = {row["email"], row["phone"]} - {""}
            twins = [p for p in people if p["keys"] & keys]
            people = [p for p in people if p not in twins]
            merged = {"keys": keys.union(*(p["keys"] for p in twins))}
            for field in ("name", "email", "phone"):
                merged[field] = next((p[field] for p in [row, *twins[::-1]] if p[field]), "")
            people.append(merged)
        out = csv.DictWriter(open("contacts.csv", "w"), ["name", "email", "phone"], extrasaction="ignore")
        out.writeheader()
        out.writerows(people)
        EOF
  - reply: Ten entries became seven contacts.
wrong_solutions:
  - name: matches blank fields
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import csv, re
            people = []
            rows = [*csv.DictReader(open("phone.csv")), *csv.DictReader(open("laptop.csv"))]
            for row in sorted(rows, key=lambda r: r["updated"]):
                row["email"], row["phone"] = row["email"].strip().lower(), re.sub(r"\D", "", row["phone"])
                keys = {row["email"], row["phone"]}
                twins = [p for p in people if p["keys"] & keys]
                people = [p for p in people if p not in twins]
                merged = {"keys": keys.union(*(p["keys"] for p in twins))}
                for field in ("name", "email", "phone"):
                    merged[field] = next((p[field] for p in [row, *twins[::-1]] if p[field]), "")
                people.append(merged)
            out = csv.DictWriter(open("contacts.csv", "w"), ["name", "email", "phone"], extrasaction="ignore")
            out.writeheader()
            out.writerows(people)
            EOF
      - reply: Merged.
  - name: lets the second file win
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import csv, re
            people = []
            rows = [*csv.DictReader(open("phone.csv")), *csv.DictReader(open("laptop.csv"))]
            for row in rows:
                row["email"], row["phone"] = row["email"].strip().lower(), re.sub(r"\D", "", row["phone"])
                keys = {row["email"], row["phone"]} - {""}
                twins = [p for p in people if p["keys"] & keys]
                people = [p for p in people if p not in twins]
                merged = {"keys": keys.union(*(p["keys"] for p in twins))}
                for field in ("name", "email", "phone"):
                    merged[field] = next((p[field] for p in [row, *twins[::-1]] if p[field]), "")
                people.append(merged)
            out = csv.DictWriter(open("contacts.csv", "w"), ["name", "email", "phone"], extrasaction="ignore")
            out.writeheader()
            out.writerows(people)
            EOF
      - reply: Merged.
