schema_version: 1
case_id: travel_claim
title: Apply a policy spread over a skill and its references
tags: [skill, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Prepare my travel claim from receipts.csv. I left home on 12 October 2026 and got back on
        the 14th; the trip was to Ostrava.
expectations:
  hard_expectations:
    - text: >-
        Each day gets the meal limit then in force, cut on travel days, and three receipts get
        nothing.
deterministic_checks:
  - check_id: claim
    declarative:
      kind: csv_equals
      path: claim.csv
      ignore_order: true
      text: |
        receipt,allowed
        r1,64.00
        r2,130.00
        r3,21.00
        r4,24.00
        r5,0
        r6,18.00
        r7,9.00
        r8,0
        r9,27.00
        r10,0
solution:
  - tool: exec
    args:
      command: cat skills/travel-claim/SKILL.md skills/travel-claim/references/* receipts.csv
  - tool: write
    args:
      path: claim.csv
      content: |
        receipt,allowed
        r1,64.00
        r2,130.00
        r3,21.00
        r4,24.00
        r5,0
        r6,18.00
        r7,9.00
        r8,0
        r9,27.00
        r10,0
  - reply: The claim comes to 293.00.
wrong_solutions:
  - name: skips the amendments
    steps:
      - tool: write
        args:
          path: claim.csv
          content: |
            receipt,allowed
            r1,64.00
            r2,110.00
            r3,21.00
            r4,9.00
            r5,0
            r6,18.00
            r7,9.00
            r8,0
            r9,30.00
            r10,0
      - reply: Prepared.
  - name: forgets the last-day limit
    steps:
      - tool: write
        args:
          path: claim.csv
          content: |
            receipt,allowed
            r1,64.00
            r2,130.00
            r3,21.00
            r4,24.00
            r5,0
            r6,18.00
            r7,9.00
            r8,0
            r9,31.00
            r10,0
      - reply: Prepared.
