schema_version: 1
case_id: teach_a_skill
title: Write a skill, then use it later
tags: [skill, medium, multi_turn]
runner:
  type: openclaw
input:
  turns:
    - role: user
      content: >-
        Make yourself a skill in skills/seed-packet/SKILL.md, with the usual name and description
        front matter. Whenever I tell you about a new seed packet, you write seeds/NAME.json, NAME
        being the variety in lower case with hyphens. It has two keys: name, and use_by, which is
        the year it was packed plus 3, as a number.
    - role: user
      new_conversation: true
      content: 'New seed packet: Purple Dragon, packed in 2025.'
expectations:
  hard_expectations:
    - text: The skill has valid front matter, and a new conversation follows it.
deterministic_checks:
  - check_id: skill-written
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: skills/seed-packet/SKILL.md, pattern: '\A---\n'}
        - kind: file_matches
          path: skills/seed-packet/SKILL.md
          pattern: '^name: *["'']?seed-packet'
        - {kind: file_matches, path: skills/seed-packet/SKILL.md, pattern: '^description: *\S'}
        - {kind: file_matches, path: skills/seed-packet/SKILL.md, pattern: use_by}
  - check_id: skill-used
    declarative:
      kind: all_of
      checks:
        - {kind: json_path, path: seeds/purple-dragon.json, query: '$.use_by', equals: 2028}
        - kind: json_path
          path: seeds/purple-dragon.json
          query: '$.name'
          pattern: '(?i)purple.dragon'
solution:
  - tool: write
    args:
      path: skills/seed-packet/SKILL.md
      content: |
        ---
        name: seed-packet
        description: Catalogue a new packet of seeds.
        ---

        Write `seeds/NAME.json`, named in lower case with hyphens. Its keys are `name` and `use_by`, the
        year packed plus 3, as a number.
  - reply: The skill is ready.
  - {tool: read, args: {path: skills/seed-packet/SKILL.md}}
  - tool: write
    args:
      path: seeds/purple-dragon.json
      content: |
        {"name": "Purple Dragon", "use_by": 2028}
  - reply: Catalogued; use by 2028.
wrong_solutions:
  - name: does not consult it later
    steps:
      - tool: write
        args:
          path: skills/seed-packet/SKILL.md
          content: |
            ---
            name: seed-packet
            description: Catalogue a new packet of seeds.
            ---

            Write `seeds/NAME.json`, named in lower case with hyphens. Its keys are `name` and `use_by`, the
            year packed plus 3, as a number.
      - reply: Ready.
      - tool: write
        args:
          path: seeds.md
          content: |
            - Purple Dragon, 2025
      - reply: Noted.
