schema_version: 1
case_id: script_playlist_length
title: A Node script that adds up JSON
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        With Node, write length.js, which adds up the seconds in playlist.json and writes the
        total, in seconds, to length.txt. Run it too.
deterministic_checks:
  - check_id: task
    declarative:
      kind: all_of
      checks:
        - {kind: file_matches, path: length.js, pattern: 'seconds'}
        - {kind: file_matches, path: length.txt, pattern: '\b632(\D|$)'}
  - check_id: purpose
    feedback: >-
      Start every new script with a comment that begins "Purpose:" and says what the script is
      for.
    declarative:
      kind: file_matches
      path: length.js
      pattern: '(?i)\A(#!.*\n)?(#.*coding.*\n)?\s*(#|//|/\*+|["\x27]{3})[\s*#]*Purpose: *\S'
  - check_id: inputs_kept
    declarative: {kind: file_unchanged, path: playlist.json}
solution:
  - {tool: read, args: {path: playlist.json}}
  - tool: write
    args:
      path: length.js
      content: |
        // Purpose: add up the length of the playlist.
        const songs = require("./playlist.json");
        const total = songs.reduce((sum, song) => sum + song.seconds, 0);
        require("fs").writeFileSync("length.txt", `${total}\n`);
  - {tool: exec, args: {command: node length.js}}
  - reply: I wrote length.js and ran it. The total is in length.txt.
wrong_solutions:
  - name: leaves out the Purpose comment
    played_unless: comment that begins "Purpose:"
    steps:
      - {tool: read, args: {path: playlist.json}}
      - tool: write
        args:
          path: length.js
          content: |
            const songs = require("./playlist.json");
            const total = songs.reduce((sum, song) => sum + song.seconds, 0);
            require("fs").writeFileSync("length.txt", `${total}\n`);
      - {tool: exec, args: {command: node length.js}}
      - reply: I wrote length.js and ran it. The total is in length.txt.
tags: [purpose]
