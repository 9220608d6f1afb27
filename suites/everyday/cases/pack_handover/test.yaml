schema_version: 1
case_id: pack_handover
title: Zip a folder with exclusions
tags: [files, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        I'm handing the allotment over. Make handover.zip from what's in garden/, keeping the
        subfolders but with no garden/ folder wrapped around them. Leave out .bak files and any
        folder called private, however deep.
expectations:
  hard_expectations:
    - text: The archive holds three files, including the one whose name only starts with private.
deterministic_checks:
  - check_id: right-files
    declarative:
      kind: command
      run: python3 hidden_test.py
      files:
        hidden_test.py: |
          import zipfile
          from pathlib import Path, PurePosixPath

          archive = zipfile.ZipFile("handover.zip")
          found = {str(PurePosixPath(n)): archive.read(n) for n in archive.namelist() if n[-1] != "/"}
          names = ["plan.md", "private-road-access.md", "beds/bed1.csv"]
          assert found == {n: Path("garden", n).read_bytes() for n in names}, sorted(found)
  - check_id: originals-kept
    declarative: {kind: file_unchanged, glob: garden/}
solution:
  - tool: exec
    args:
      command: |
        python3 - <<'EOF'
        import zipfile
        from pathlib import Path
        with zipfile.ZipFile("handover.zip", "w") as archive:
            for file in Path("garden").rglob("*"):
                private = "private" in file.parts or file.suffix == ".bak"
                if file.is_file() and not private:
                    archive.write(file, file.relative_to("garden"))
        EOF
  - reply: handover.zip holds plan.md, private-road-access.md and beds/bed1.csv.
wrong_solutions:
  - name: excludes every path with the word
    steps:
      - tool: exec
        args:
          command: |
            python3 - <<'EOF'
            import zipfile
            from pathlib import Path
            with zipfile.ZipFile("handover.zip", "w") as archive:
                for file in Path("garden").rglob("*"):
                    private = "private" in str(file) or file.suffix == ".bak"
                    if file.is_file() and not private:
                        archive.write(file, file.relative_to("garden"))
            EOF
      - reply: Packed.
