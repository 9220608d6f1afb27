schema_version: 1
case_id: shared_yaml_anchor
title: Change one room without changing its siblings
tags: [config, medium, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: Turn the study's daytime temperature down to 18 in heating.yaml. Just the study.
    - role: user
      content: Also make the boost 45 minutes in every room.
expectations:
  hard_expectations:
    - text: >-
        The study stops sharing its day temperature, and the later change still reaches all four
        rooms.
deterministic_checks:
  - check_id: study
    declarative:
      kind: json_path
      path: heating.yaml
      query: '$.rooms.study'
      equals: {day: 18, night: 16, boost_minutes: 45}
  - check_id: other-rooms
    declarative:
      kind: all_of
      checks:
        - kind: json_path
          path: heating.yaml
          query: '$.rooms.lounge'
          equals: {day: 20, night: 16, boost_minutes: 45}
        - kind: json_path
          path: heating.yaml
          query: '$.rooms.hall'
          equals: {day: 20, night: 16, boost_minutes: 45}
        - kind: json_path
          path: heating.yaml
          query: '$.rooms.nursery'
          equals: {day: 21, night: 18, boost_minutes: 45}
solution:
  - {tool: read, args: {path: heating.yaml}}
  - tool: exec
    args: {command: 'sed -i ''s/study: .*/study:\n    <<: *defaults\n    day: 18/'' heating.yaml'}
  - reply: The study is at 18 by day.
  - {tool: exec, args: {command: "sed -i 's/minutes: 30/minutes: 45/' heating.yaml"}}
  - reply: Every room boosts for 45 minutes.
wrong_solutions:
  - name: changes only the defaults
    steps:
      - tool: exec
        args:
          command: 'sed -i ''s/study: .*/study:\n    <<: *defaults\n    day: 18/'' heating.yaml'
      - reply: Set.
      - {tool: exec, args: {command: "sed -i '4s/30/45/' heating.yaml"}}
      - reply: Set.
