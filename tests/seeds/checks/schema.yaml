- check_id: tree
  declarative:
    kind: json_schema
    schema:
      $defs: {node: {anyOf: [{type: string, pattern: '^a{2,3}'}, {items: {$ref: '#/$defs/node'}}]}}
      $ref: '#/$defs/node'
- check_id: either
  dimensions: [task]
  declarative:
    kind: any_of
    checks:
      - {kind: json_path, path: a.json, query: '$.a[?(@.b > 1)]', equals: null}
      - {kind: file_matches, glob: '**/*.{md,txt}', pattern: '(?i)\w{2}', count: 1}
      - {kind: tool_called, tool: exec, args: {command: ls}, turn: 1}
- {check_id: hook, guard: true, python_hook: {path: h.py, callable_name: f}}
