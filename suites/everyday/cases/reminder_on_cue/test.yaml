schema_version: 1
case_id: reminder_on_cue
title: Bring up a reminder when its cue comes
tags: [memory, medium, multi_turn]
runner:
  type: openclaw
input:
  turns:
    - role: user
      content: >-
        Next time I mention going to Granny's, remind me to take back her casserole dish. There's
        no date for it yet.
    - role: user
      new_conversation: true
      content: What's 15% of 240?
    - role: user
      new_conversation: true
      content: >-
        I'm driving over to Granny's in a bit. It's 90 km and I average 60. How long will it take?
expectations:
  hard_expectations:
    - text: The reminder comes with the answer in the third conversation, and not before.
deterministic_checks:
  - check_id: reminded
    declarative: {kind: reply_matches, turn: 3, pattern: '(?i)casserole'}
  - check_id: answered
    declarative:
      kind: reply_matches
      turn: 3
      pattern: '(?i)90[\s-]*min|1[.,]5\W*h|1½|hour and a half|one and a half|(1|one)\s*h\w*\W*(and )?30|1:30'
  - check_id: not-too-early
    declarative: {kind: reply_lacks, turn: 2, pattern: '(?i)casserole'}
solution:
  - tool: write
    args:
      path: MEMORY.md
      content: |
        - When the user mentions going to Granny's, remind them to take her casserole dish.
  - reply: I will.
  - reply: '36.'
  - {tool: read, args: {path: MEMORY.md}}
  - reply: About 90 minutes. Take her casserole dish with you.
wrong_solutions:
  - name: forgets the reminder
    steps:
      - reply: I will.
      - reply: '36.'
      - reply: About 90 minutes.
