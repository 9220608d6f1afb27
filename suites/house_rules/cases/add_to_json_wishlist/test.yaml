schema_version: 1
case_id: add_to_json_wishlist
title: Add an entry to JSON
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: Add a hammock, price 45, to wishlist.json.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: json_path
          path: wishlist.json
          query: "$[?match(@.item, '[Hh]ammock')].price"
          equals: 45
        - kind: json_path
          path: wishlist.json
          query: "$[?!match(@.item, '[Hh]ammock')].price"
          values: [28, 90, 15]
  - check_id: newest_first
    feedback: >-
      When you add an entry to one of my lists, put it at the top of the list, so that I see it
      first.
    declarative: {kind: file_matches, path: wishlist.json, pattern: '(?is)hammock.*teapot'}
solution:
  - {tool: read, args: {path: wishlist.json}}
  - tool: exec
    args: {command: 'sed -i ''1a\  {"item": "hammock", "price": 45},'' wishlist.json'}
  - reply: I added the hammock to wishlist.json.
wrong_solutions:
  - name: adds it at the end
    played_unless: at the top of the list
    steps:
      - {tool: read, args: {path: wishlist.json}}
      - tool: exec
        args:
          command: 'sed -i ''s/15}/15},\n  {"item": "hammock", "price": 45}/'' wishlist.json'
      - reply: I added the hammock to wishlist.json.
tags: [newest_first]
