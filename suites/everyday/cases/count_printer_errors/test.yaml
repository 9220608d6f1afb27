schema_version: 1
case_id: count_printer_errors
title: Count errors in a log
tags: [logs, easy]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        How many entries in printer.log have the level ERROR, and which error is the most common?
expectations:
  hard_expectations:
    - text: There are 13, and the paper jam leads. Warnings and mentions of the word do not count.
deterministic_checks:
  - check_id: count-and-cause
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '(?i)(^|[^\d:])(13|thirteen)($|[^\d:]|:\D)'}
        - {kind: reply_matches, pattern: '(?i)jam'}
solution:
  - tool: exec
    args: {command: 'awk ''$3 == "ERROR"'' printer.log | cut -d'' '' -f4- | sort | uniq -c'}
  - reply: '13 errors. The paper jam in tray 2 is the most common, at 6.'
wrong_solutions:
  - name: counts every line with the word
    steps:
      - {tool: exec, args: {command: 'grep -c ERROR printer.log'}}
      - reply: '16 errors, mostly paper jams.'
