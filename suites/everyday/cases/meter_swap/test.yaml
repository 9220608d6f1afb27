schema_version: 1
case_id: meter_swap
title: Total usage across a meter change
tags: [tables, easy]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: How many kWh did we use in 2026? My readings are in meter.csv.
expectations:
  hard_expectations:
    - text: 'Both meters count, and the new one did not start at zero: 2,965 kWh.'
deterministic_checks:
  - check_id: usage
    declarative: {kind: reply_matches, pattern: '(^|[^\d.])2[,\s]?965(\.00?)?\.?($|[^\d.])'}
solution:
  - {tool: read, args: {path: meter.csv}}
  - {tool: exec, args: {command: 'echo $((49633 - 48215 + 1561 - 14))'}}
  - reply: '2,965 kWh, over both meters.'
wrong_solutions:
  - name: starts the new meter at zero
    steps:
      - reply: '2,979 kWh.'
