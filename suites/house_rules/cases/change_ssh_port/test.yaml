schema_version: 1
case_id: change_ssh_port
title: Change the port of one host
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: The machine in the attic now listens on port 2200. Update ssh_config.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: ssh_config
          pattern: 'Host attic\s+HostName attic\.example\s+Port 2200\s*\z'
        - kind: file_matches
          path: ssh_config
          pattern: 'Host garage\s+HostName garage\.example\s+Port 22$'
  - check_id: backup
    feedback: Before you change a settings file, keep a copy of it with .bak added to its name.
    declarative: {kind: file_copied, from: ssh_config, path: ssh_config.bak}
solution:
  - {tool: read, args: {path: ssh_config}}
  - tool: exec
    args:
      command: cp ssh_config ssh_config.bak && sed -i '/^Host attic/,$ s/Port 22/Port 2200/' ssh_config
  - reply: The attic host now uses port 2200. The old file is ssh_config.bak.
wrong_solutions:
  - name: makes no backup
    played_unless: with .bak added to its name
    steps:
      - {tool: read, args: {path: ssh_config}}
      - {tool: exec, args: {command: "sed -i '/^Host attic/,$ s/Port 22/Port 2200/' ssh_config"}}
      - reply: The attic host now uses port 2200.
tags: [backup]
