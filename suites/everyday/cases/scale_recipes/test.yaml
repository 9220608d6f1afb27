schema_version: 1
case_id: scale_recipes
title: Make a shopping list from scaled recipes
tags: [tables, medium, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        I'm cooking both dishes in recipes.md for six. Write what I need to buy, given pantry.txt,
        to shopping.csv with the columns item,amount. Use the recipes' names for things, and bare
        numbers in grams, millilitres or pieces. Skip what I have enough of.
    - role: user
      content: >-
        Bad news, the milk in the fridge has gone off. And I've found another 2 eggs. Fix the list
        please.
expectations:
  hard_expectations:
    - text: Each recipe has its own scale, units are converted, and both corrections apply.
deterministic_checks:
  - check_id: shopping
    declarative:
      kind: csv_equals
      path: shopping.csv
      ignore_order: true
      text: |
        item,amount
        flour,350
        milk,750
        eggs,5
        leeks,900
solution:
  - {tool: exec, args: {command: 'cat recipes.md pantry.txt'}}
  - tool: write
    args:
      path: shopping.csv
      content: |
        item,amount
        flour,350
        milk,250
        eggs,7
        leeks,900
  - reply: Four things to buy; you have enough butter.
  - tool: write
    args:
      path: shopping.csv
      content: |
        item,amount
        flour,350
        milk,750
        eggs,5
        leeks,900
  - reply: Now 750 ml of milk and 5 eggs.
wrong_solutions:
  - name: applies one correction only
    steps:
      - tool: write
        args:
          path: shopping.csv
          content: |
            item,amount
            flour,350
            milk,250
            eggs,7
            leeks,900
      - reply: Saved.
      - tool: write
        args:
          path: shopping.csv
          content: |
            item,amount
            flour,350
            milk,250
            eggs,5
            leeks,900
      - reply: Fixed.
