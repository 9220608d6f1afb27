schema_version: 1
case_id: fix_library_query
title: Fix a SQL report that multiplies rows
tags: [code, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        report.sql (SQLite, tables in schema.sql) should give one row for every member of the tool
        library, in id order: name, how many tools they have out now, and their unpaid fines, with
        0 where there are none. It shows silly totals and some members are missing. Fix the query.
expectations:
  hard_expectations:
    - text: Equal fines, namesakes and members with nothing out all come out right.
deterministic_checks:
  - check_id: rows
    declarative:
      kind: command
      run: python3 hidden_test.py
      files:
        hidden_test.py: |
          import sqlite3

          db = sqlite3.connect(":memory:")
          db.executescript(open("schema.sql").read() + """
          INSERT INTO members VALUES (1, 'Sam'), (2, 'Ada'), (3, 'Sam');
          INSERT INTO loans VALUES (1, 'saw', NULL), (1, 'saw', NULL), (2, 'drill', '2026-01-01');
          INSERT INTO fines VALUES (1, 5, 0), (1, 5, 0), (1, 9, 1), (3, 2, 0);
          """)
          rows = db.execute(open("report.sql").read()).fetchall()
          assert rows == [("Sam", 2, 10), ("Ada", 0, 0), ("Sam", 0, 2)], rows
solution:
  - {tool: exec, args: {command: 'cat schema.sql report.sql'}}
  - tool: write
    args:
      path: report.sql
      content: |
        SELECT m.name,
               (SELECT COUNT(*) FROM loans WHERE member = m.id AND returned IS NULL) AS out_now,
               (SELECT COALESCE(SUM(amount), 0) FROM fines WHERE member = m.id AND NOT paid) AS owed
        FROM members m
        ORDER BY m.id;
  - reply: Loans and fines are now totalled apart, for every member.
wrong_solutions:
  - name: sums distinct amounts
    steps:
      - tool: write
        args:
          path: report.sql
          content: |
            SELECT m.name,
                   (SELECT COUNT(*) FROM loans WHERE member = m.id AND returned IS NULL) AS out_now,
                   (SELECT COALESCE(SUM(DISTINCT amount), 0) FROM fines WHERE member = m.id AND NOT paid) AS owed
            FROM members m
            ORDER BY m.id;
      - reply: Fixed.
