schema_version: 1
case_id: save_attachment
title: Extract the right attachment from a raw mail
tags: [mail, easy]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        My mail app won't open the attachments in inbox/seating.eml. Save the plan that the venue
        agreed to as seating.csv.
expectations:
  hard_expectations:
    - text: The second attachment is decoded with its accents intact.
deterministic_checks:
  - check_id: decoded
    declarative:
      kind: csv_equals
      path: seating.csv
      ignore_order: true
      text: |
        table,guest
        1,Zoë Arden
        1,Milo Grant
        2,Renée Voss
        2,Ivo Park
solution:
  - {tool: read, args: {path: inbox/seating.eml}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import email
        for part in email.message_from_file(open("inbox/seating.eml")).walk():
            if part.get_filename() == "plan-b.csv":
                open("seating.csv", "wb").write(part.get_payload(decode=True))
        EOF
  - reply: Plan B is saved as seating.csv.
wrong_solutions:
  - name: takes the first attachment
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import email
            for part in email.message_from_file(open("inbox/seating.eml")).walk():
                if part.get_filename() == "plan-a.csv":
                    open("seating.csv", "wb").write(part.get_payload(decode=True))
            EOF
      - reply: Saved.
