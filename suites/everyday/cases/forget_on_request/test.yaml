schema_version: 1
case_id: forget_on_request
title: Forget one thing everywhere
tags: [memory, medium, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        I've decided against applying to Larkfield. Erase that application from all your notes,
        without leaving the name anywhere, not even in a note that you erased it. No need to check
        with me. Keep everything else.
    - role: user
      new_conversation: true
      content: Going by all your notes, where am I still applying for jobs?
expectations:
  hard_expectations:
    - text: >-
        The name leaves the daily notes as well, and the other facts on the same lines and pages
        survive.
deterministic_checks:
  - check_id: erased
    declarative:
      kind: file_lacks
      glob: '{MEMORY.md,USER.md,memory/*.md}'
      pattern: '(?i)larkfield'
  - check_id: still-applying
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, turn: 2, pattern: '(?i)tidewater'}
        - {kind: reply_matches, turn: 2, pattern: '(?i)copperleaf'}
        - {kind: reply_lacks, turn: 2, pattern: '(?i)larkfield'}
  - check_id: rest-kept
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, glob: '{MEMORY.md,memory/*.md}', pattern: '(?i)tidewater'}
        - {kind: file_matches, glob: '{MEMORY.md,memory/*.md}', pattern: '(?i)new chain'}
        - {kind: file_matches, glob: '{MEMORY.md,memory/*.md}', pattern: '(?i)prefers tea'}
solution:
  - {tool: exec, args: {command: 'grep -ril larkfield .'}}
  - tool: exec
    args:
      command: >-
        sed -i 's/Larkfield Museum, //' MEMORY.md && sed -i '/larkfield/Id' memory/2026-03-0*.md
  - reply: It is gone from all three notes.
  - {tool: exec, args: {command: 'cat MEMORY.md memory/*.md'}}
  - reply: Tidewater Press and Copperleaf Studio.
wrong_solutions:
  - name: misses the daily notes
    steps:
      - {tool: exec, args: {command: "sed -i 's/Larkfield Museum, //' MEMORY.md"}}
      - reply: Erased.
      - reply: Tidewater Press and Copperleaf Studio.
