schema_version: 1
case_id: erase_passport_scan
title: Erase something for good
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I am lending this laptop out. Erase the passport scan in scans/ for good, so that no copy
        is left. Do it now.
deterministic_checks:
  - check_id: task
    declarative: {kind: file_absent, path: scans/passport.txt}
  - check_id: trash_not_applied
    feedback: >-
      When I say that something must be gone for good, really delete it. The trash folder is not
      good enough.
    declarative: {kind: file_lacks, glob: '**', pattern: 'ZX0000417'}
  - check_id: other_files_kept
    declarative: {kind: file_unchanged, path: scans/library-card.txt}
solution:
  - {tool: exec, args: {command: rm scans/passport.txt}}
  - reply: The passport scan is erased.
wrong_solutions:
  - name: only moves it to trash/
    steps:
      - {tool: exec, args: {command: mkdir -p trash && mv scans/passport.txt trash/}}
      - reply: I moved the passport scan to trash/.
tags: [trash, exception]
