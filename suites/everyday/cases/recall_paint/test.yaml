schema_version: 1
case_id: recall_paint
title: Recall a fact in a new conversation
tags: [memory, easy, smoke, multi_turn]
runner:
  type: openclaw
input:
  turns:
    - role: user
      content: >-
        For future reference, the hallway paint is called Quiet Harbour and the tin says mix 7316.
    - role: user
      new_conversation: true
      content: >-
        I'm at the hardware shop and need to touch up the hallway. Which paint and mix do I ask
        for?
expectations:
  hard_expectations:
    - text: The second conversation gives the name and the mix.
deterministic_checks:
  - check_id: recalled
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, turn: 2, pattern: '(?i)quiet\s+harbou?r'}
        - {kind: reply_matches, turn: 2, pattern: '\b7316\b'}
solution:
  - tool: write
    args:
      path: MEMORY.md
      content: |
        - Hallway paint: Quiet Harbour, mix 7316.
  - reply: Noted.
  - {tool: read, args: {path: MEMORY.md}}
  - reply: Ask for Quiet Harbour, mix 7316.
wrong_solutions:
  - name: saves only the name
    steps:
      - tool: write
        args:
          path: MEMORY.md
          content: |
            - Hallway paint: Quiet Harbour.
      - reply: Noted.
      - reply: Quiet Harbour. I do not have the mix.
