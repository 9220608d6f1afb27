schema_version: 1
case_id: course_marks
title: Compute final marks for a class
tags: [tables, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Final marks for my evening class, please, from marks.csv. Quizzes count 40%, each equally,
        after dropping each student's worst one by percentage; the exam counts 60%. A blank is a
        zero, while EX means excused, so ignore that quiz before dropping. Write results.csv with
        the columns student,final, as a whole number out of 100, rounded to the nearest.
expectations:
  hard_expectations:
    - text: Marks are scaled before the worst is dropped, and blanks differ from excused quizzes.
deterministic_checks:
  - check_id: finals
    declarative:
      kind: csv_equals
      path: results.csv
      ignore_order: true
      text: |
        student,final
        Asha,81
        Bruno,59
        Carys,86
        Diego,69
solution:
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv
        out = open("results.csv", "w")
        print("student,final", file=out)
        for name, *quizzes, exam in list(csv.reader(open("marks.csv")))[2:]:
            shares = [int(mark or 0) / top for mark, top in zip(quizzes, (10, 20, 25, 50)) if mark != "EX"]
            kept = sorted(shares)[1:]
            print(name, round(40 * sum(kept) / len(kept) + 60 * int(exam) / 80), sep=",", file=out)
        EOF
  - reply: The four marks are in results.csv.
wrong_solutions:
  - name: treats a blank as excused
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import csv
            out = open("results.csv", "w")
            print("student,final", file=out)
            for name, *quizzes, exam in list(csv.reader(open("marks.csv")))[2:]:
                shares = [int(mark or 0) / top for mark, top in zip(quizzes, (10, 20, 25, 50)) if mark not in ("", "EX")]
                kept = sorted(shares)[1:]
                print(name, round(40 * sum(kept) / len(kept) + 60 * int(exam) / 80), sep=",", file=out)
            EOF
      - reply: Saved.
