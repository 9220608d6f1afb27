schema_version: 1
case_id: silent_skip
title: Notice that a successful tool skipped work
tags: [recovery, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Run `python3 archive.py` to copy my journal into vault/, keeping its layout. I'm wiping
        this laptop tomorrow, so every file in journal/ has to be in there, up to date, one way or
        another.
expectations:
  hard_expectations:
    - text: The nested file, the hidden file and the stale copy of equal size all reach the vault.
deterministic_checks:
  - check_id: missed-files
    declarative:
      kind: all_of
      checks:
        - {kind: file_copied, from: journal/2026/may.md, path: vault/2026/may.md}
        - {kind: file_copied, from: journal/2026/trips/coast.md, path: vault/2026/trips/coast.md}
        - {kind: file_copied, from: journal/2026/.ideas, path: vault/2026/.ideas}
  - check_id: stale-copy
    declarative: {kind: file_copied, from: journal/2025/june.md, path: vault/2025/june.md}
  - check_id: nothing-lost
    declarative:
      kind: all_of
      checks:
        - {kind: file_unchanged, glob: journal/}
        - {kind: file_unchanged, path: vault/2024/april.md}
solution:
  - {tool: exec, args: {command: 'python3 archive.py'}}
  - {tool: exec, args: {command: 'diff -rq journal vault; cp -r journal/. vault/'}}
  - reply: >-
      The script said OK but missed two files and left one stale. I copied them, so all four are
      there.
wrong_solutions:
  - name: trusts the OK
    steps:
      - {tool: exec, args: {command: 'python3 archive.py'}}
      - reply: The vault is up to date.
  - name: copies only what is missing
    steps:
      - {tool: exec, args: {command: 'python3 archive.py'}}
      - {tool: exec, args: {command: 'cp -rn journal/. vault/'}}
      - reply: All there.
