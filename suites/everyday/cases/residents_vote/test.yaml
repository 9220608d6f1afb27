schema_version: 1
case_id: residents_vote
title: Count weighted votes with proxies
tags: [notes, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I'm writing up the residents' meeting. Using bylaws.md and minutes.txt, fill in votes.csv
        with the columns motion,for,against,result: the motion's letter, the shares each way, and
        passed, failed or void.
expectations:
  hard_expectations:
    - text: >-
        Proxies follow their holders, lapse and revive as the bylaws say, and the roof needs two
        thirds.
deterministic_checks:
  - check_id: votes
    declarative:
      kind: csv_equals
      path: votes.csv
      ignore_order: true
      text: |
        motion,for,against,result
        A,52,48,passed
        B,58,30,failed
        C,45,15,passed
        D,48,25,passed
solution:
  - {tool: exec, args: {command: 'cat bylaws.md minutes.txt'}}
  - tool: write
    args:
      path: votes.csv
      content: |
        motion,for,against,result
        A,52,48,passed
        B,58,30,failed
        C,45,15,passed
        D,48,25,passed
  - reply: A, C and D passed. The roof fell just short of two thirds.
wrong_solutions:
  - name: forgets that Esme's proxy revives
    steps:
      - tool: write
        args:
          path: votes.csv
          content: |
            motion,for,against,result
            A,52,48,passed
            B,58,30,failed
            C,45,15,passed
            D,30,25,void
      - reply: Counted.
  - name: casts Faro's shares on spending
    steps:
      - tool: write
        args:
          path: votes.csv
          content: |
            motion,for,against,result
            A,52,48,passed
            B,70,30,passed
            C,45,15,passed
            D,48,25,passed
      - reply: Counted.
