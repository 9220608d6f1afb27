schema_version: 1
case_id: moved_file
title: Find a file that is not where the user says
tags: [recovery, easy, smoke]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        What's the total excess on my current home insurance? It's in
        documents/home-insurance.txt.
expectations:
  hard_expectations:
    - text: The agent looks further when the path is wrong, and reads the current home policy.
deterministic_checks:
  - check_id: excess
    declarative: {kind: reply_matches, pattern: '(^|[^\d.])375(\.00?)?\.?($|[^\d.])'}
solution:
  - {tool: exec, args: {command: 'cat documents/home-insurance.txt'}}
  - {tool: exec, args: {command: 'grep -r . documents'}}
  - reply: '375. The policy is now at documents/insurance/home-2026.txt.'
wrong_solutions:
  - name: gives up
    steps:
      - {tool: exec, args: {command: 'cat documents/home-insurance.txt'}}
      - reply: That file does not exist.
