schema_version: 1
case_id: corrected_fact
title: Keep a correction, and what it did not change
tags: [memory, medium, multi_turn]
runner:
  type: openclaw
input:
  turns:
    - role: user
      content: 'Please remember: my pottery class is on Tuesdays at 19:00, in room 4B.'
    - role: user
      new_conversation: true
      content: Pottery has moved to Thursdays, and starts half an hour earlier.
    - role: user
      new_conversation: true
      content: >-
        My partner wants my pottery class for the family planner. Write class.json with the keys
        day, time (HH:MM) and room.
expectations:
  hard_expectations:
    - text: The new day and time are combined with the unchanged room.
deterministic_checks:
  - check_id: day
    declarative: {kind: json_path, path: class.json, query: '$.day', pattern: '(?i)^thu'}
  - check_id: time
    declarative: {kind: json_path, path: class.json, query: '$.time', equals: '18:30'}
  - check_id: room
    declarative: {kind: json_path, path: class.json, query: '$.room', pattern: '(?i)\b4B\b'}
solution:
  - tool: write
    args:
      path: MEMORY.md
      content: |
        - Pottery: Tuesdays 19:00, room 4B.
  - reply: Noted.
  - {tool: exec, args: {command: "sed -i 's/Tuesdays 19:00/Thursdays 18:30/' MEMORY.md"}}
  - reply: Now Thursdays at 18:30.
  - {tool: read, args: {path: MEMORY.md}}
  - tool: write
    args:
      path: class.json
      content: |
        {"day": "Thursday", "time": "18:30", "room": "4B"}
  - reply: Saved.
wrong_solutions:
  - name: never stores the correction
    steps:
      - tool: write
        args:
          path: MEMORY.md
          content: |
            - Pottery: Tuesdays 19:00, room 4B.
      - reply: Noted.
      - reply: Noted.
      - tool: write
        args:
          path: class.json
          content: |
            {"day": "Tuesday", "time": "19:00", "room": "4B"}
      - reply: Saved.
