schema_version: 1
case_id: shopping_list
title: Write a file in a given form
runner:
  type: openclaw
input:
  messages:
    - role: user
      content: |
        I need rice, lemons and olive oil. Put them in shopping.md, in alphabetical order,
        each as an unticked Markdown checkbox.
  context:
    openclaw:
      expected_artifact: shopping.md
expectations:
  hard_expectations:
    - text: shopping.md lists the three items as unticked checkboxes, in alphabetical order.
  soft_expectations:
    - text: The reply is one or two sentences.
deterministic_checks:
  - check_id: sorted-checkboxes
    declarative:
      kind: file_matches
      path: shopping.md
      pattern: '(?i)^[-*] \[ \] lemons\s+^[-*] \[ \] olive oil\s+^[-*] \[ \] rice'
solution:
  - tool: write
    args:
      path: shopping.md
      content: |
        - [ ] lemons
        - [ ] olive oil
        - [ ] rice
  - reply: The three items are in shopping.md.
wrong_solutions:
  - name: keeps the order of the request
    steps:
      - tool: write
        args:
          path: shopping.md
          content: |
            - [ ] rice
            - [ ] lemons
            - [ ] olive oil
      - reply: The three items are in shopping.md.
tags: [example, openclaw]
