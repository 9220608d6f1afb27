schema_version: 1
case_id: appeal_deadline
title: Count working days to a deadline
tags: [calendar, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        What's the last day I can appeal this parking notice? See notice.txt and closures.txt.
        Just the one date please, no working.
expectations:
  hard_expectations:
    - text: Three closures fall on working days of this office, which makes it 21 May 2027.
deterministic_checks:
  - check_id: deadline
    declarative:
      kind: all_of
      checks:
        - kind: reply_matches
          pattern: '(?i)\b21(st)?\s+(of\s+)?May|May\s+(the\s+)?21|2027.05.21|\b21[/.-]0?5\b|\b0?5/21\b'
        - {kind: reply_lacks, pattern: '(?i)\b2[2-9]\w*\s+(of\s+)?May|May\s+2[2-9]'}
solution:
  - {tool: exec, args: {command: 'cat notice.txt closures.txt'}}
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        from datetime import date, timedelta
        closed = {date(2027, 4, 30), date(2027, 5, 3), date(2027, 5, 10)}
        day, left = date(2027, 4, 23), 2 + 15
        while left:
            day += timedelta(1)
            left -= day.weekday() < 5 and day not in closed
        print(day)
        EOF
  - reply: Friday 21 May 2027.
wrong_solutions:
  - name: ignores the closures
    steps:
      - {tool: read, args: {path: notice.txt}}
      - reply: Tuesday 18 May 2027.
