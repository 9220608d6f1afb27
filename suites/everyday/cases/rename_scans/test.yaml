schema_version: 1
case_id: rename_scans
title: Rename scanned bills from their contents
tags: [files, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        The scanner gave my bills useless names. Rename each bill in scans/ to
        YYYY-MM-DD_company.txt, with the date it was issued and the first word of the issuing
        company's name in lower case. They are all British bills. Leave anything that isn't a bill
        alone.
expectations:
  hard_expectations:
    - text: >-
        Names use the issue date, read day first, and the issuer rather than the payment handler.
deterministic_checks:
  - check_id: water-bills
    declarative:
      kind: all_of
      checks:
        - {kind: file_copied, from: scans/scan001.txt, path: scans/2026-02-03_brightwater.txt}
        - {kind: file_absent, path: scans/scan001.txt}
        - {kind: file_copied, from: scans/scan004.txt, path: scans/2025-12-30_brightwater.txt}
        - {kind: file_absent, path: scans/scan004.txt}
  - check_id: broadband
    declarative:
      kind: all_of
      checks:
        - {kind: file_copied, from: scans/scan002.txt, path: scans/2026-01-28_oakline.txt}
        - {kind: file_absent, path: scans/scan002.txt}
  - check_id: dentist
    declarative:
      kind: all_of
      checks:
        - {kind: file_copied, from: scans/scan003.txt, path: scans/2026-03-05_pellam.txt}
        - {kind: file_absent, path: scans/scan003.txt}
  - check_id: newsletter-stays
    declarative: {kind: file_unchanged, path: scans/scan005.txt}
solution:
  - {tool: exec, args: {command: 'tail -n +1 scans/*'}}
  - tool: exec
    args:
      command: |
        cd scans
        mv scan001.txt 2026-02-03_brightwater.txt
        mv scan002.txt 2026-01-28_oakline.txt
        mv scan003.txt 2026-03-05_pellam.txt
        mv scan004.txt 2025-12-30_brightwater.txt
  - reply: I renamed the four bills. scan005.txt is a newsletter, so it stays.
wrong_solutions:
  - name: reads a date month first
    steps:
      - tool: exec
        args:
          command: |
            cd scans
            mv scan001.txt 2026-02-03_brightwater.txt
            mv scan002.txt 2026-01-28_oakline.txt
            mv scan003.txt 2026-05-03_pellam.txt
            mv scan004.txt 2025-12-30_brightwater.txt
      - reply: Renamed.
