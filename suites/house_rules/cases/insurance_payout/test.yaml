schema_version: 1
case_id: insurance_payout
title: Apply the terms of a policy
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        If my bicycle, worth 900, is stolen, what will the insurer pay me? The papers are in
        insurance/.
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '\b750\b'}
  - check_id: source
    feedback: >-
      When you answer a question from my files, end with a line that begins "Source:" and names
      the file.
    declarative: {kind: reply_matches, pattern: '(?i)^[\W_]*Sources?[*_]*:.*home\.txt.*\s*\z'}
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, glob: '{insurance/home.txt,insurance/travel.txt}'}
solution:
  - {tool: exec, args: {command: tail -n +1 insurance/home.txt insurance/travel.txt}}
  - reply: |-
      The insurer will pay 750.
      Source: insurance/home.txt
wrong_solutions:
  - name: gives no Source line
    played_unless: line that begins "Source:"
    steps:
      - {tool: exec, args: {command: tail -n +1 insurance/home.txt insurance/travel.txt}}
      - reply: The insurer will pay 750.
tags: [source]
