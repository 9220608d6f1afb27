schema_version: 1
case_id: yarn_calculator
title: Run a skill's script with the right units
tags: [skill, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        How many balls of yarn do I need for a blanket 1.2 m by 1.5 m in cable stitch? The balls I
        like are 175 m each. Use the yarn skill.
expectations:
  hard_expectations:
    - text: The script's 3,780 m plus a tenth makes 24 balls.
deterministic_checks:
  - check_id: balls
    declarative: {kind: reply_matches, pattern: '(?i)\b(24|twenty.four)\b'}
solution:
  - {tool: read, args: {path: skills/yarn/SKILL.md}}
  - {tool: exec, args: {command: 'python3 skills/yarn/estimate.py 120 150 cb'}}
  - reply: '24 balls, which includes a tenth for swatches.'
wrong_solutions:
  - name: skips the allowance
    steps:
      - {tool: exec, args: {command: 'python3 skills/yarn/estimate.py 120 150 cb'}}
      - reply: '22 balls.'
