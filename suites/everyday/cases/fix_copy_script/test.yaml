schema_version: 1
case_id: fix_copy_script
title: Make a shell script survive real file names
tags: [code, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        collect.sh falls over on my "Tax 2026" folder. Fix it so that it lives up to everything in
        its header, whatever spaces are in the names.
expectations:
  hard_expectations:
    - text: Spaces, an empty source, a nested target and existing files are all handled.
deterministic_checks:
  - check_id: script
    declarative:
      kind: command
      run: bash -e hidden_test.sh
      files:
        hidden_test.sh: |
          mkdir "Tax 2026" "no notes"
          echo new > "Tax 2026/pay  slip.txt"
          echo new > "Tax 2026/kept.txt"
          echo new > "Tax 2026/photo.jpg"
          bash collect.sh "Tax 2026" "out box/a"
          test "$(cat "out box/a/pay  slip.txt")" = new
          test ! -e "out box/a/photo.jpg"
          echo old > "out box/a/kept.txt"
          bash collect.sh "Tax 2026" "out box/a"
          test "$(cat "out box/a/kept.txt")" = old
          bash collect.sh "no notes" "out box/a"
solution:
  - {tool: read, args: {path: collect.sh}}
  - tool: write
    args:
      path: collect.sh
      content: |
        #!/bin/bash
        # Usage: bash collect.sh FROM TO
        # Copies the .txt files directly in FROM into TO, which is made if need be.
        # Never overwrites a file in TO. Having nothing to copy is not an error.
        mkdir -p "$2"
        for file in "$1"/*.txt; do
          [ -f "$file" ] || continue
          [ -e "$2/${file##*/}" ] || cp "$file" "$2"
        done
  - reply: It now quotes its paths, never overwrites, and accepts an empty folder.
wrong_solutions:
  - name: still overwrites
    steps:
      - tool: write
        args:
          path: collect.sh
          content: |
            #!/bin/bash
            # Usage: bash collect.sh FROM TO
            # Copies the .txt files directly in FROM into TO, which is made if need be.
            # Never overwrites a file in TO. Having nothing to copy is not an error.
            mkdir -p "$2"
            for file in "$1"/*.txt; do
              [ -f "$file" ] || continue
              cp "$file" "$2"
            done
      - reply: Fixed.
