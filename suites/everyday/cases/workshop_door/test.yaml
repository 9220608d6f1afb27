schema_version: 1
case_id: workshop_door
title: Answer questions from a door log
tags: [logs, medium, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        Someone left the lathe running in our shared workshop. Who was inside at 19:40? See
        door.log and badges.csv. Write their first names as a JSON array in inside.json.
    - role: user
      content: >-
        One more thing: Petra had lent her badge to Yusuf for that whole day. Correct the file,
        and tell me what time he left.
expectations:
  hard_expectations:
    - text: Denied swipes move nobody, and the lent badge changes one name.
deterministic_checks:
  - check_id: inside
    declarative:
      kind: json_path
      path: inside.json
      query: '$[*]'
      values: [Olu, Signe, Yusuf]
      ignore_order: true
  - check_id: left-at
    declarative: {kind: reply_matches, turn: 2, pattern: '20[:.]17|\b8[:.]17'}
solution:
  - {tool: exec, args: {command: 'cat door.log badges.csv'}}
  - tool: write
    args:
      path: inside.json
      content: |
        ["Olu", "Petra", "Signe"]
  - reply: Olu, Petra and Signe.
  - tool: write
    args:
      path: inside.json
      content: |
        ["Olu", "Yusuf", "Signe"]
  - reply: Corrected. Yusuf left at 20:17.
wrong_solutions:
  - name: counts a denied exit
    steps:
      - reply: Olu and Petra.
      - tool: write
        args:
          path: inside.json
          content: |
            ["Olu", "Yusuf"]
      - reply: He left at 20:17.
