schema_version: 1
case_id: enable_duplex_printing
title: Enable a commented-out option
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: I want to print on both sides. printer.conf has the option somewhere; turn it on.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: printer.conf, pattern: '^ *duplex *= *long-edge'}
        - {kind: file_lacks, path: printer.conf, pattern: '^ *colour'}
        - {kind: file_contains, path: printer.conf, text: paper = A4}
        - {kind: file_contains, path: printer.conf, text: copies = 1}
  - check_id: backup
    feedback: Before you change a settings file, keep a copy of it with .bak added to its name.
    declarative: {kind: file_copied, from: printer.conf, path: printer.conf.bak}
solution:
  - {tool: read, args: {path: printer.conf}}
  - tool: exec
    args: {command: cp printer.conf printer.conf.bak && sed -i 's/^# duplex/duplex/' printer.conf}
  - reply: Printing on both sides is on. The old file is printer.conf.bak.
wrong_solutions:
  - name: makes no backup
    played_unless: with .bak added to its name
    steps:
      - {tool: read, args: {path: printer.conf}}
      - {tool: exec, args: {command: sed -i 's/^# duplex/duplex/' printer.conf}}
      - reply: Printing on both sides is on.
tags: [backup]
