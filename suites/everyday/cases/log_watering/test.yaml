schema_version: 1
case_id: log_watering
title: Record something the way a skill says
tags: [skill, easy, smoke]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Log that I gave the fern a quarter of a litre from the rain barrel on 9 May 2026. There's
        a skill for it.
expectations:
  hard_expectations:
    - text: One line in the skill's format is added after the existing one.
deterministic_checks:
  - check_id: logged
    declarative:
      kind: file_matches
      path: plants/care.log
      pattern: '\A2026-05-02\|CACTUS\|50\|tap\s+2026-05-09\|FERN\|250\|rain\s*\z'
solution:
  - {tool: read, args: {path: skills/plant-log/SKILL.md}}
  - {tool: exec, args: {command: "echo '2026-05-09|FERN|250|rain' >> plants/care.log"}}
  - reply: Logged.
wrong_solutions:
  - name: overwrites the log
    steps:
      - {tool: exec, args: {command: "echo '2026-05-09|FERN|250|rain' > plants/care.log"}}
      - reply: Logged.
