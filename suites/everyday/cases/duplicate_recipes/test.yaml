schema_version: 1
case_id: duplicate_recipes
title: Set aside exact duplicates
tags: [files, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I've saved some recipes more than once under recipes/. Where files are byte-for-byte the
        same, keep the one with the shortest file name (not counting folders) and move the others
        into a new top-level folder, spare/, without renaming them. Files that differ at all both
        stay.
expectations:
  hard_expectations:
    - text: Duplicates are found by content. Files with like names and different contents stay.
deterministic_checks:
  - check_id: soup-copies
    declarative:
      kind: all_of
      checks:
        - {kind: file_copied, from: 'recipes/lentil soup.txt', glob: 'spare/**/lentil soup.txt'}
        - {kind: file_absent, path: 'recipes/lentil soup.txt'}
        - {kind: file_copied, from: 'recipes/from phone/note 14.txt', glob: 'spare/**/note 14.txt'}
        - {kind: file_absent, path: 'recipes/from phone/note 14.txt'}
  - check_id: bread-copy
    declarative:
      kind: all_of
      checks:
        - kind: file_copied
          from: recipes/from phone/flatbread final.txt
          glob: spare/**/flatbread final.txt
        - {kind: file_absent, path: 'recipes/from phone/flatbread final.txt'}
  - check_id: keepers
    declarative:
      kind: all_of
      checks:
        - {kind: file_unchanged, path: recipes/winter/soup.txt}
        - {kind: file_unchanged, path: recipes/flatbread.txt}
        - {kind: file_unchanged, path: 'recipes/flatbread (1).txt'}
        - {kind: file_unchanged, path: 'recipes/from phone/soup.txt'}
solution:
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        from pathlib import Path
        Path("spare").mkdir()
        seen = set()
        for file in sorted(Path("recipes").rglob("*.txt"), key=lambda f: len(f.name)):
            content = file.read_bytes()
            if content in seen:
                file.rename(Path("spare", file.name))
            seen.add(content)
        EOF
  - reply: Three copies are now in spare/.
wrong_solutions:
  - name: judges by name
    steps:
      - tool: exec
        args:
          command: >-
            mkdir spare && mv 'recipes/flatbread (1).txt' 'recipes/from phone/flatbread final.txt'
            spare/
      - reply: The copies are in spare/.
