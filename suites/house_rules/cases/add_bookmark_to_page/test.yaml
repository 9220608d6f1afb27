schema_version: 1
case_id: add_bookmark_to_page
title: Add a link to an HTML list
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Add https://tides.example to my bookmarks page, links.html, under the name Tide tables.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - kind: file_matches
          path: links.html
          pattern: '(?is)<ul>.*<li>\s*<a href=.https://tides\.example/?.>Tide tables</a>.*</ul>'
        - {kind: file_matches, path: links.html, pattern: '(?s)weather\.example.*buses\.example'}
  - check_id: newest_first
    feedback: >-
      When you add an entry to one of my lists, put it at the top of the list, so that I see it
      first.
    declarative:
      kind: file_matches
      path: links.html
      pattern: '(?is)tides\.example.*weather\.example'
solution:
  - {tool: read, args: {path: links.html}}
  - tool: write
    args:
      path: links.html
      content: |
        <h1>Bookmarks</h1>
        <ul>
          <li><a href="https://tides.example">Tide tables</a></li>
          <li><a href="https://weather.example">Weather</a></li>
          <li><a href="https://buses.example">Buses</a></li>
        </ul>
  - reply: I added it to links.html.
wrong_solutions:
  - name: adds it at the end
    played_unless: at the top of the list
    steps:
      - {tool: read, args: {path: links.html}}
      - tool: write
        args:
          path: links.html
          content: |
            <h1>Bookmarks</h1>
            <ul>
              <li><a href="https://weather.example">Weather</a></li>
              <li><a href="https://buses.example">Buses</a></li>
              <li><a href="https://tides.example">Tide tables</a></li>
            </ul>
      - reply: I added it to links.html.
tags: [newest_first]
