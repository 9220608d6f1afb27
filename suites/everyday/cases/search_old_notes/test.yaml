schema_version: 1
case_id: search_old_notes
title: Follow a fact through old notes
tags: [memory, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Who has my spare house key at the moment, and which number do they live at? I'm sure I've
        told you.
expectations:
  hard_expectations:
    - text: The key passed to the cat sitter, who has since moved.
deterministic_checks:
  - check_id: holder
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)bertil'}
        - {kind: reply_matches, pattern: '\b58\b'}
solution:
  - {tool: exec, args: {command: 'tail -n +1 memory/*.md'}}
  - reply: Bertil, the cat sitter, at 58 Alder Row. Agnes passed it on.
wrong_solutions:
  - name: stops at the first mention
    steps:
      - {tool: exec, args: {command: "grep -r 'house key' memory"}}
      - reply: Agnes, at number 14.
