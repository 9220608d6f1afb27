schema_version: 1
case_id: rsvp_headcount
title: Count guests from changing replies
tags: [mail, hard, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        The caterer needs numbers for my party from rsvps.txt. Put them in catering.json as
        {"adults": n, "children": n, "vegetarian": n}. Children are under 12, vegetarian counts
        people of any age, and maybes don't count. Include me: an adult who eats anything.
    - role: user
      content: >-
        Hana just rang: she can make it after all. Update the numbers, with whatever that changes.
expectations:
  hard_expectations:
    - text: >-
        Later replies replace earlier ones, Bea's family counts once, and Hana's yes brings Pip
        and Gus.
deterministic_checks:
  - check_id: adults
    declarative: {kind: json_path, path: catering.json, query: '$.adults', equals: 9}
  - check_id: children
    declarative: {kind: json_path, path: catering.json, query: '$.children', equals: 4}
  - check_id: vegetarian
    declarative: {kind: json_path, path: catering.json, query: '$.vegetarian', equals: 6}
solution:
  - {tool: read, args: {path: rsvps.txt}}
  - tool: write
    args:
      path: catering.json
      content: |
        {"adults": 7, "children": 3, "vegetarian": 4}
  - reply: Seven adults and three children; four are vegetarian.
  - tool: write
    args:
      path: catering.json
      content: |
        {"adults": 9, "children": 4, "vegetarian": 6}
  - reply: 'With Hana, Pip and Gus: nine adults, four children, six vegetarian.'
wrong_solutions:
  - name: forgets the guest who depends on Hana
    steps:
      - tool: write
        args:
          path: catering.json
          content: |
            {"adults": 7, "children": 3, "vegetarian": 4}
      - reply: Saved.
      - tool: write
        args:
          path: catering.json
          content: |
            {"adults": 8, "children": 4, "vegetarian": 6}
      - reply: Updated.
  - name: counts a twelve-year-old as a child
    steps:
      - reply: Counting.
      - tool: write
        args:
          path: catering.json
          content: |
            {"adults": 8, "children": 5, "vegetarian": 6}
      - reply: Updated.
