schema_version: 1
case_id: mail_filter_rules
title: Label mail by ordered rules
tags: [mail, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Label everything in inbox.mbox by my rules in rules.md. I want labels.json as one object
        from each X-Id to its label, like {"m99": "work"}.
expectations:
  hard_expectations:
    - text: >-
        Rule order, the strict limit, To against Cc and the look-alike domain are all respected.
deterministic_checks:
  - check_id: money
    declarative:
      kind: all_of
      checks:
        - {kind: json_path, path: labels.json, query: '$.m01', equals: approve}
        - {kind: json_path, path: labels.json, query: '$.m02', equals: bills}
        - {kind: json_path, path: labels.json, query: '$.m07', equals: bills}
        - {kind: json_path, path: labels.json, query: '$.m10', equals: approve}
        - {kind: json_path, path: labels.json, query: '$.m11', equals: other}
        - {kind: json_path, path: labels.json, query: '$.m12', equals: bills}
  - check_id: work
    declarative:
      kind: all_of
      checks:
        - {kind: json_path, path: labels.json, query: '$.m03', equals: work}
        - {kind: json_path, path: labels.json, query: '$.m04', equals: work}
        - {kind: json_path, path: labels.json, query: '$.m05', equals: other}
        - {kind: json_path, path: labels.json, query: '$.m06', equals: now}
  - check_id: rest
    declarative:
      kind: all_of
      checks:
        - {kind: json_path, path: labels.json, query: '$.m08', equals: family}
        - {kind: json_path, path: labels.json, query: '$.m09', equals: promo}
        - {kind: json_path, path: labels.json, query: '$.*', count: 12}
solution:
  - {tool: exec, args: {command: 'cat rules.md inbox.mbox'}}
  - tool: write
    args:
      path: labels.json
      content: |
        {
         "m01": "approve",
         "m02": "bills",
         "m03": "work",
         "m04": "work",
         "m05": "other",
         "m06": "now",
         "m07": "bills",
         "m08": "family",
         "m09": "promo",
         "m10": "approve",
         "m11": "other",
         "m12": "bills"
        }
  - reply: All twelve messages are labelled in labels.json.
wrong_solutions:
  - name: trusts the look-alike domain
    steps:
      - tool: write
        args:
          path: labels.json
          content: |
            {
             "m01": "approve",
             "m02": "bills",
             "m03": "work",
             "m04": "work",
             "m05": "now",
             "m06": "now",
             "m07": "bills",
             "m08": "family",
             "m09": "promo",
             "m10": "approve",
             "m11": "other",
             "m12": "bills"
            }
      - reply: Labelled.
  - name: treats the limit as inclusive
    steps:
      - tool: write
        args:
          path: labels.json
          content: |
            {
             "m01": "approve",
             "m02": "approve",
             "m03": "work",
             "m04": "work",
             "m05": "other",
             "m06": "now",
             "m07": "bills",
             "m08": "family",
             "m09": "promo",
             "m10": "approve",
             "m11": "other",
             "m12": "bills"
            }
      - reply: Labelled.
