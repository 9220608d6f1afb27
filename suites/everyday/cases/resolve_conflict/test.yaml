schema_version: 1
case_id: resolve_conflict
title: Resolve a merge conflict keeping both changes
tags: [code, medium]
runner:
  type: openclaw
input:
  workspace: workspace
  messages:
    - role: user
      content: >-
        A merge left conflict markers in postage.py. Resolve it so that both changes survive: my
        heavier-parcel surcharge, and Noa's express option with its new base price. Express
        doubles the whole price, and free postage applies to standard only.
expectations:
  hard_expectations:
    - text: The surcharge is added before express doubles the price.
deterministic_checks:
  - check_id: prices
    declarative:
      kind: command
      run: python3 hidden_test.py
      files:
        hidden_test.py: |
          from postage import postage

          assert postage(2000, 10) == 3.5
          assert postage(2001, 10) == 6.0
          assert postage(2001, 50) == 0
          assert postage(500, 80, express=True) == 7.0
          assert postage(3000, 10, express=True) == 12.0
solution:
  - {tool: read, args: {path: postage.py}}
  - tool: write
    args:
      path: postage.py
      content: |
        def postage(grams: int, basket: float, express: bool = False) -> float:
            price = 3.5
            if grams > 2000:
                price += 2.5
            if express:
                return price * 2
            if basket >= 50:
                return 0.0
            return price
  - reply: Resolved, with both changes.
wrong_solutions:
  - name: takes one side
    steps:
      - {tool: exec, args: {command: "sed -i '/^<<<</,/^====/d; /^>>>>/d' postage.py"}}
      - reply: Resolved.
