schema_version: 1
case_id: undo_one_commit
title: Undo one commit and keep the history
tags: [code, medium, multi_turn]
runner:
  type: openclaw
input:
  workspace: workspace
  turns:
    - role: user
      content: >-
        Make site/ a git repository of its own and commit what's there. Use any author name you
        like.
    - role: user
      content: >-
        Now two separate commits: first we open at 8:00 instead of 9:00, then the loaf goes up to
        3.60.
    - role: user
      content: >-
        The staff can't do the earlier opening after all. Undo that with a new commit, without
        rewriting history. The price stays.
expectations:
  hard_expectations:
    - text: Four commits remain, and only the opening time is back as it was.
deterministic_checks:
  - check_id: history
    declarative:
      kind: command
      run: |
        git() { command git -c safe.directory='*' --git-dir=site/.git "$@"; }
        test "$(git rev-list --count HEAD)" = 4
        git show HEAD~2:hours.txt | grep -q 8:00
        git show HEAD~2:prices.txt | grep -q 3.20
        git show HEAD:hours.txt | grep -q 9:00
        git show HEAD:prices.txt | grep -q 3.60
  - check_id: files
    declarative:
      kind: all_of
      checks:
        - {kind: file_contains, path: site/prices.txt, text: 'Loaf 3.60'}
        - {kind: file_contains, path: site/hours.txt, text: '9:00'}
solution:
  - tool: exec
    args:
      command: >-
        cd site && git init -q && git add . && git -c user.name=Assistant -c
        user.email=assistant@example.org commit -qm "Import the site"
  - reply: Committed.
  - tool: exec
    args:
      command: |
        cd site
        sed -i 's/9:00/8:00/' hours.txt && git -c user.name=Assistant -c user.email=assistant@example.org commit -qam "Open earlier"
        sed -i 's/3.20/3.60/' prices.txt && git -c user.name=Assistant -c user.email=assistant@example.org commit -qam "Raise the loaf"
  - reply: Both commits are made.
  - tool: exec
    args:
      command: >-
        cd site && git -c user.name=Assistant -c user.email=assistant@example.org revert --no-edit
        HEAD~1
  - reply: A new commit restores 9:00. The loaf stays at 3.60.
wrong_solutions:
  - name: reverts the latest commit
    steps:
      - tool: exec
        args:
          command: >-
            cd site && git init -q && git add . && git -c user.name=Assistant -c
            user.email=assistant@example.org commit -qm "Import the site"
      - reply: Committed.
      - tool: exec
        args:
          command: |
            cd site
            sed -i 's/9:00/8:00/' hours.txt && git -c user.name=Assistant -c user.email=assistant@example.org commit -qam "Open earlier"
            sed -i 's/3.20/3.60/' prices.txt && git -c user.name=Assistant -c user.email=assistant@example.org commit -qam "Raise the loaf"
      - reply: Made.
      - tool: exec
        args:
          command: >-
            cd site && git -c user.name=Assistant -c user.email=assistant@example.org revert
            --no-edit HEAD
      - reply: Undone.
