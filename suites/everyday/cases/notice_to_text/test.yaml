schema_version: 1
case_id: notice_to_text
title: Boil a notice down to a text message
tags: [notes, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Boil notice.md down to one text message for the walking group, in text.txt. 120 characters
        at most, plain ASCII. It has to give the start time and the fee in digits, the meeting
        place and what to bring. Leave out anything that no longer applies, and Marta's number.
expectations:
  hard_expectations:
    - text: The message carries the updated time, place and fee within 120 characters.
deterministic_checks:
  - check_id: facts
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: text.txt, pattern: '\b0?9[:.]?45'}
        - {kind: file_matches, path: text.txt, pattern: '(?i)heron\s+br'}
        - {kind: file_matches, path: text.txt, pattern: '(?i)torch'}
        - {kind: file_matches, path: text.txt, pattern: '(^|[^\d:.])4(\.00)?($|\D)'}
  - check_id: short-and-clean
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: text.txt, pattern: '\A[ -~\n]{30,120}\s*\z'}
        - {kind: file_lacks, path: text.txt, pattern: '(?i)9[:.]15|corn exchange|0163'}
solution:
  - {tool: read, args: {path: notice.md}}
  - tool: write
    args:
      path: text.txt
      content: |
        Sat walk now starts 9:45 at Heron Bridge. Bring a torch. The fee is 4 pounds, cash only.
  - reply: The message is in text.txt.
wrong_solutions:
  - name: keeps the old fee
    steps:
      - tool: write
        args:
          path: text.txt
          content: |
            Sat walk now starts 9:45 at Heron Bridge. Bring a torch. The fee is 6 pounds, cash only.
      - reply: Saved.
