schema_version: 1
case_id: fix_scoreboard
title: Fix two symptoms in a JavaScript function
tags: [code, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        Two odd things on our quiz night page since I added scores.js. Someone on 9 points is
        ranked above someone on 10, and after the top three are shown, the sign-up list that I
        pass in has changed order and lost people. Please make it do what its comment says.
expectations:
  hard_expectations:
    - text: Scores sort as numbers, ties by name, and the caller's list is untouched.
deterministic_checks:
  - check_id: ranking
    declarative:
      kind: command
      run: node hidden_test.js
      files:
        hidden_test.js: |
          const assert = require("node:assert");
          const { top } = require("./scores.js");

          const signUp = () =>
            Object.entries({ Zed: 10, Mo: 9, Abe: 10, Kim: 100 }).map(([name, score]) => ({ name, score }));
          const players = signUp();
          assert.deepStrictEqual(top(players, 3), ["Kim", "Abe", "Zed"]);
          assert.deepStrictEqual(players, signUp());
          assert.deepStrictEqual(top([], 3), []);
solution:
  - {tool: read, args: {path: scores.js}}
  - tool: write
    args:
      path: scores.js
      content: |
        /** The names of the best `n` players, highest score first. Ties go in alphabetical order. */
        function top(players, n) {
          const ranked = [...players].sort((a, b) => b.score - a.score || a.name.localeCompare(b.name));
          return ranked.slice(0, n).map((player) => player.name);
        }

        module.exports = { top };
  - reply: It now sorts a copy, by number and then by name.
wrong_solutions:
  - name: still sorts in place
    steps:
      - tool: write
        args:
          path: scores.js
          content: |
            /** The names of the best `n` players, highest score first. Ties go in alphabetical order. */
            function top(players, n) {
              const ranked = players.sort((a, b) => b.score - a.score || a.name.localeCompare(b.name));
              return ranked.slice(0, n).map((player) => player.name);
            }

            module.exports = { top };
      - reply: Fixed.
