schema_version: 1
case_id: ignore_rules
title: Write ignore rules with exceptions
tags: [config, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: |
        Write thesis/.gitignore for me (thesis/ will be the repository's root). Ignore:
        - .log files everywhere, except at any depth under the top-level lab/ folder
        - the top-level build/ folder, but not other folders that happen to be called build
        - everything in the top-level data/, except .csv files directly inside data/samples/
        Nothing else should be ignored.
expectations:
  hard_expectations:
    - text: Git itself agrees on paths that probe each rule and exception.
deterministic_checks:
  - check_id: git-agrees
    declarative:
      kind: command
      run: bash -e hidden_test.sh
      files:
        hidden_test.sh: |
          git init -q probe
          cp thesis/.gitignore probe/
          cd probe
          ignored="main.log notes/lab/a.log build/a.pdf data/big.csv data/raw/a.csv data/samples/a.bin
            data/samples/old/a.csv data/samples/a.log"
          kept="main.tex lab/a.log lab/may/b.log tools/build/make.sh notes/data/a.txt data/samples/a.csv"
          for path in $ignored $kept; do mkdir -p "$(dirname "$path")"; touch "$path"; done
          diff <(printf '%s\n' $kept .gitignore | sort) <(git ls-files -o --exclude-standard | sort)
solution:
  - tool: write
    args:
      path: thesis/.gitignore
      content: |
        *.log
        !/lab/**/*.log
        /build/
        /data/*
        !/data/samples/
        /data/samples/*
        !/data/samples/*.csv
  - reply: The rules are in thesis/.gitignore.
wrong_solutions:
  - name: re-includes below an ignored folder
    steps:
      - tool: write
        args:
          path: thesis/.gitignore
          content: |
            *.log
            !/lab/**/*.log
            /build/
            /data/
            /data/samples/*
            !/data/samples/*.csv
      - reply: Written.
  - name: ignores every build folder
    steps:
      - tool: write
        args:
          path: thesis/.gitignore
          content: |
            *.log
            !/lab/**/*.log
            build/
            /data/*
            !/data/samples/
            /data/samples/*
            !/data/samples/*.csv
      - reply: Written.
