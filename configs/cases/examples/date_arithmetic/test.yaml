# An llm_probe case asks the model alone. Without tools, it needs no container.
schema_version: 1
case_id: date_arithmetic
title: Answer in JSON
runner:
  type: llm_probe
input:
  messages:
    - role: system
      content: 'Reply with JSON only, in the form {"due": "YYYY-MM-DD"}.'
    - role: user
      content: An invoice dated 2028-02-10 is due 30 days later. When is it due?
expectations:
  hard_expectations:
    - text: The date is 2028-03-11, since 2028 is a leap year.
deterministic_checks:
  - check_id: right-date
    declarative:
      kind: json_path
      query: $.due
      equals: "2028-03-11"
solution:
  - reply: '{"due": "2028-03-11"}'
wrong_solutions:
  - name: misses the leap day
    steps:
      - reply: '{"due": "2028-03-12"}'
tags: [example, llm_probe]
