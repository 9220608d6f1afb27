schema_version: 1
case_id: reading_list_csv
title: Filter a Markdown table into CSV
tags: [tables, easy, smoke]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Put the books from books.md that I haven't read into unread.csv, shortest first, with the
        columns title,pages.
expectations:
  hard_expectations:
    - text: Four books are sorted by number, and the title with a comma is quoted.
deterministic_checks:
  - check_id: unread
    declarative:
      kind: csv_equals
      path: unread.csv
      text: |
        title,pages
        "Rain, Steam and Moss",96
        Small Hours,188
        The Salt Road,412
        Northern Ferries,1040
solution:
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import csv
        lines = [line.strip().strip("|").split("|") for line in open("books.md") if line[0] == "|"]
        rows = [[cell.strip() for cell in line] for line in lines]
        out = csv.writer(open("unread.csv", "w"))
        out.writerow(["title", "pages"])
        unread = [(title, int(pages)) for title, pages, read in rows[2:] if read == "no"]
        out.writerows(sorted(unread, key=lambda book: book[1]))
        EOF
  - reply: Four books are in unread.csv.
wrong_solutions:
  - name: sorts the pages as text
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import csv
            lines = [line.strip().strip("|").split("|") for line in open("books.md") if line[0] == "|"]
            rows = [[cell.strip() for cell in line] for line in lines]
            out = csv.writer(open("unread.csv", "w"))
            out.writerow(["title", "pages"])
            unread = [(title, pages) for title, pages, read in rows[2:] if read == "no"]
            out.writerows(sorted(unread, key=lambda book: book[1]))
            EOF
      - reply: Saved.
