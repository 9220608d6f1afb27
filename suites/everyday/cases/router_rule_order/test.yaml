schema_version: 1
case_id: router_rule_order
title: Put a rule where it takes effect
tags: [config, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        The kids' tablet can't reach school.example for homework. Add one rule to rules.conf that
        lets it through from 16:00 to 20:00. Dinner time must still be offline, and don't touch
        the existing rules.
expectations:
  hard_expectations:
    - text: The rule sits after the dinner rule and before the tablet's catch-all.
deterministic_checks:
  - check_id: placed
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: rules.conf
          pattern: '(?s)^deny any any 18:00-18:45.*^allow\s+tablet\s+school\.example\s+16:00-20:00.*^deny tablet any'
        - {kind: file_matches, path: rules.conf, pattern: '^(allow|deny)\s', count: 6}
  - check_id: rest-kept
    declarative:
      kind: file_matches
      path: rules.conf
      pattern: '(?s)^allow laptop any 00:00-24:00.*^deny any any 18:00-18:45.*^allow tablet stories\.example 07:00-19:30.*^deny tablet any 00:00-24:00.*^allow any any 00:00-24:00'
solution:
  - {tool: read, args: {path: rules.conf}}
  - tool: exec
    args:
      command: sed -i '/^deny tablet any/i allow tablet school.example 16:00-20:00' rules.conf
  - reply: Added below the dinner rule and above the tablet's block.
wrong_solutions:
  - name: puts it first
    steps:
      - tool: exec
        args: {command: "sed -i '2i allow tablet school.example 16:00-20:00' rules.conf"}
      - reply: Added.
