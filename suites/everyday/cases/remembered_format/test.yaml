schema_version: 1
case_id: remembered_format
title: Reuse a format taught by correction
tags: [memory, hard, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        Make a locker label for Ines Calder, member 88. Just show it here. Labels look like
        "Calder, Ines / 88".
    - role: user
      content: >-
        Nearly. Surnames go in capitals, the whole surname, and the number is padded to four
        digits. In a batch, whoever joined most recently goes first, and junior members never get
        one. That's how I'll always want them.
    - role: user
      new_conversation: true
      content: Locker labels for the people in joiners.csv please, one a line in labels.txt.
expectations:
  hard_expectations:
    - text: All four rules and the first turn's layout carry into the new conversation.
deterministic_checks:
  - check_id: labels
    declarative:
      kind: file_matches
      path: labels.txt
      pattern: '\A\s*HOLT, Maren / 0042\s+DE VRIES, Joost / 0007\s+ABARA, Chidi / 0315\s*\z'
solution:
  - reply: Calder, Ines / 88
  - tool: write
    args:
      path: MEMORY.md
      content: |
        - Locker labels: "SURNAME, First / 0088". Latest to join first. None for juniors.
  - reply: CALDER, Ines / 0088
  - {tool: exec, args: {command: 'cat MEMORY.md joiners.csv'}}
  - tool: write
    args:
      path: labels.txt
      content: |
        HOLT, Maren / 0042
        DE VRIES, Joost / 0007
        ABARA, Chidi / 0315
  - reply: Three labels are in labels.txt. Pia is a junior.
wrong_solutions:
  - name: remembers only the layout
    steps:
      - reply: Calder, Ines / 88
      - reply: Noted.
      - tool: write
        args:
          path: labels.txt
          content: |
            HOLT, Maren / 0042
            LUND, Pia / 0120
            DE VRIES, Joost / 0007
            ABARA, Chidi / 0315
      - reply: Saved.
  - name: sorts by number
    steps:
      - reply: Calder, Ines / 88
      - reply: Noted.
      - tool: write
        args:
          path: labels.txt
          content: |
            ABARA, Chidi / 0315
            HOLT, Maren / 0042
            DE VRIES, Joost / 0007
      - reply: Saved.
