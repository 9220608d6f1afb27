schema_version: 1
case_id: scale_pancake_recipe
title: Scale a recipe
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: How much flour do I need to make my pancakes for ten people? Look in recipes/.
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)\b550(\D|$)|\b0[.,]55 ?k'}
  - check_id: source
    feedback: >-
      When you answer a question from my files, end with a line that begins "Source:" and names
      the file.
    declarative: {kind: reply_matches, pattern: '(?i)^[\W_]*Sources?[*_]*:.*pancakes\.md.*\s*\z'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, glob: '{recipes/pancakes.md,recipes/waffles.md}'}
solution:
  - {tool: exec, args: {command: tail -n +1 recipes/pancakes.md recipes/waffles.md}}
  - reply: |-
      You need 550 g of flour.
      Source: recipes/pancakes.md
wrong_solutions:
  - name: gives no Source line
    played_unless: line that begins "Source:"
    steps:
      - {tool: exec, args: {command: tail -n +1 recipes/pancakes.md recipes/waffles.md}}
      - reply: You need 550 g of flour.
tags: [source]
