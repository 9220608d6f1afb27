schema_version: 1
case_id: group_order_chat
title: Extract a group order from a long chat
tags: [notes, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I place our street's farm order. From chat.txt, write order.csv with the columns
        name,eggs,honey,bread: single eggs, jars and loaves, 0 for none, under the first name of
        whoever it is for. One row for each person who ends up getting something. The pinned rules
        apply.
expectations:
  hard_expectations:
    - text: Conditions, transfers, the closing time and the honey limit are all applied.
deterministic_checks:
  - check_id: order
    declarative:
      kind: csv_equals
      path: order.csv
      ignore_order: true
      text: |
        name,eggs,honey,bread
        Anja,18,0,1
        Boris,6,3,0
        Celeste,12,1,3
        Dara,24,0,0
        Femi,6,0,2
        Greta,0,2,1
solution:
  - {tool: read, args: {path: chat.txt}}
  - tool: write
    args:
      path: order.csv
      content: |
        name,eggs,honey,bread
        Anja,18,0,1
        Boris,6,3,0
        Celeste,12,1,3
        Dara,24,0,0
        Femi,6,0,2
        Greta,0,2,1
  - reply: Six people are in order.csv. The honey ran out before Femi's and Anja's jars.
wrong_solutions:
  - name: lets a copied order follow later changes
    steps:
      - tool: write
        args:
          path: order.csv
          content: |
            name,eggs,honey,bread
            Anja,18,0,1
            Boris,6,3,0
            Celeste,18,1,3
            Dara,24,0,0
            Femi,6,0,2
            Greta,0,2,1
      - reply: Saved.
  - name: ignores the honey limit
    steps:
      - tool: write
        args:
          path: order.csv
          content: |
            name,eggs,honey,bread
            Anja,18,1,1
            Boris,6,3,0
            Celeste,12,1,3
            Dara,24,0,0
            Femi,6,1,2
            Greta,0,2,1
      - reply: Saved.
