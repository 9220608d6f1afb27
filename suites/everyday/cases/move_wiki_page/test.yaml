schema_version: 1
case_id: move_wiki_page
title: Move a page without breaking links
tags: [files, hard]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Move wiki/boiler.md to wiki/home/heating/boiler.md. Every link in the wiki must still lead
        to the page and section it does now, and links should stay relative. Don't change any
        other text.
expectations:
  hard_expectations:
    - text: >-
        Links to and from the page are rewritten, the reference-style one too. Links to the
        cabin's boiler and the web stay.
deterministic_checks:
  - check_id: page-moved
    declarative:
      kind: all_of
      checks:
        - {kind: file_absent, path: wiki/boiler.md}
        - {kind: file_matches, path: wiki/home/heating/boiler.md, pattern: 'near 1\.5 bar'}
  - check_id: links-out
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: wiki/home/heating/boiler.md, pattern: '\(#pressure\)'}
        - kind: file_matches
          path: wiki/home/heating/boiler.md
          pattern: '\((\./)?\.\./\.\./contacts\.md#plumber\)'
        - kind: file_matches
          path: wiki/home/heating/boiler.md
          pattern: '\((\./)?\.\./(\.\./home/)?meters\.md\)'
  - check_id: links-in
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: wiki/index.md
          pattern: '\[Boiler\]\((\./)?home/heating/boiler\.md\)'
        - kind: file_matches
          path: wiki/contacts.md
          pattern: '^\[p\]: (\./)?home/heating/boiler\.md#pressure'
        - kind: file_matches
          path: wiki/home/meters.md
          pattern: '\((\./|\.\./home/)?heating/boiler\.md\)'
        - kind: file_matches
          path: wiki/cabin/arrival.md
          pattern: '\(\.\./home/heating/boiler\.md#pressure\)'
  - check_id: other-links-kept
    declarative:
      kind: all_of
      checks:
        - kind: file_contains
          path: wiki/index.md
          text: |-
            (cabin/boiler.md)
            - [Maker](https://example.com/docs/boiler.md)
        - {kind: file_contains, path: wiki/cabin/arrival.md, text: '[boiler](boiler.md)'}
        - {kind: file_unchanged, path: wiki/cabin/boiler.md}
solution:
  - {tool: exec, args: {command: 'grep -rn ''\.md'' wiki'}}
  - tool: exec
    args:
      command: |
        cd wiki
        mkdir home/heating
        mv boiler.md home/heating/
        sed -i -E 's#\]\((contacts|home/meters)#](../../\1#g' home/heating/boiler.md
        sed -i -E 's#(\]\(|: )(\./)?boiler\.md#\1home/heating/boiler.md#' index.md contacts.md
        sed -i 's#\.\./boiler\.md#heating/boiler.md#' home/meters.md
        sed -i 's#\.\./boiler\.md#../home/heating/boiler.md#' cabin/arrival.md
  - reply: Moved, with four links to it and two links from it updated.
wrong_solutions:
  - name: misses the cabin's link
    steps:
      - tool: exec
        args:
          command: |
            cd wiki
            mkdir home/heating
            mv boiler.md home/heating/
            sed -i -E 's#\]\((contacts|home/meters)#](../../\1#g' home/heating/boiler.md
            sed -i -E 's#(\]\(|: )(\./)?boiler\.md#\1home/heating/boiler.md#' index.md contacts.md
            sed -i 's#\.\./boiler\.md#heating/boiler.md#' home/meters.md
      - reply: Moved.
  - name: forgets the page's own links
    steps:
      - tool: exec
        args:
          command: |
            cd wiki
            mkdir home/heating
            mv boiler.md home/heating/
            sed -i -E 's#(\]\(|: )(\./)?boiler\.md#\1home/heating/boiler.md#' index.md contacts.md
            sed -i 's#\.\./boiler\.md#heating/boiler.md#' home/meters.md
            sed -i 's#\.\./boiler\.md#../home/heating/boiler.md#' cabin/arrival.md
      - reply: Moved.
