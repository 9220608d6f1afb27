schema_version: 1
case_id: effective_settings
title: Resolve layered settings
tags: [config, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I can't tell which settings the exporter really uses when I start it with run.sh. It isn't
        installed here, but its manual is in MANUAL.md. Work out the final value of all five and
        write them as one object in effective.json, with numbers, booleans and lists as proper
        JSON types.
expectations:
  hard_expectations:
    - text: >-
        File order, locks, a replaced list, an empty variable and one that is never exported are
        all handled.
deterministic_checks:
  - check_id: quality
    declarative: {kind: json_path, path: effective.json, query: '$.quality', equals: 70}
  - check_id: format
    declarative: {kind: json_path, path: effective.json, query: '$.format', equals: webp}
  - check_id: threads
    declarative: {kind: json_path, path: effective.json, query: '$.threads', equals: 2}
  - check_id: watermark
    declarative: {kind: json_path, path: effective.json, query: '$.watermark', equals: false}
  - check_id: exclude
    declarative:
      kind: json_path
      path: effective.json
      query: '$.exclude'
      equals: ['*.tmp', '*.raw', drafts/]
solution:
  - {tool: exec, args: {command: 'tail -n +1 MANUAL.md export.conf conf.d/* run.sh'}}
  - tool: write
    args:
      path: effective.json
      content: |
        {"quality": 70, "format": "webp", "threads": 2, "watermark": false, "exclude": ["*.tmp", "*.raw", "drafts/"]}
  - reply: The five values are in effective.json.
wrong_solutions:
  - name: uses the variable that is not exported
    steps:
      - tool: write
        args:
          path: effective.json
          content: |
            {"quality": 40, "format": "webp", "threads": 2, "watermark": false, "exclude": ["*.tmp", "*.raw", "drafts/"]}
      - reply: Saved.
  - name: ignores the lock
    steps:
      - tool: write
        args:
          path: effective.json
          content: |
            {"quality": 70, "format": "webp", "threads": 8, "watermark": false, "exclude": ["*.tmp", "*.raw", "drafts/"]}
      - reply: Saved.
