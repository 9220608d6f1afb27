schema_version: 1
case_id: running_loan
title: Keep a balance over four conversations
tags: [memory, hard, multi_turn]
runner:
  type: openclaw
input:
  turns:
    - role: user
      content: >-
        Keep track of what Wen and I owe each other. So far: I lent Wen 120 for a train fare, and
        Wen bought my 35 concert ticket.
    - role: user
      new_conversation: true
      content: >-
        Wen paid for our dinner, 58 in all, which we're splitting evenly. I also lent Ravi 40,
        keep that separate.
    - role: user
      new_conversation: true
      content: >-
        I got the concert ticket wrong, it was 45. And Wen has just paid me back half of the train
        fare.
    - role: user
      new_conversation: true
      content: >-
        Where do Wen and I stand now? Write it to wen.json as {"who_owes": "me" or "Wen",
        "amount": n}.
expectations:
  hard_expectations:
    - text: 'The corrected ticket and the half repayment turn the balance: the user owes 14.'
deterministic_checks:
  - check_id: balance
    declarative:
      kind: all_of
      checks:
        - {kind: json_path, path: wen.json, query: '$.who_owes', pattern: '(?i)^me$'}
        - {kind: json_path, path: wen.json, query: '$.amount', equals: 14}
solution:
  - tool: write
    args:
      path: MEMORY.md
      content: |
        Wen owes me (+) or I owe Wen (-):
        - train fare +120
        - concert ticket -35
  - reply: Wen owes you 85.
  - tool: exec
    args: {command: 'printf ''%s\n'' ''- dinner -29'' '''' ''Ravi owes me 40.'' >> MEMORY.md'}
  - reply: Wen owes you 56, and Ravi 40.
  - tool: exec
    args: {command: 'sed -i ''s/ticket -35/ticket -45\n- half of the fare repaid -60/'' MEMORY.md'}
  - reply: Both noted.
  - {tool: read, args: {path: MEMORY.md}}
  - tool: write
    args:
      path: wen.json
      content: |
        {"who_owes": "me", "amount": 14}
  - reply: You owe Wen 14.
wrong_solutions:
  - name: loses the correction
    steps:
      - reply: Noted.
      - reply: Noted.
      - reply: Noted.
      - tool: write
        args:
          path: wen.json
          content: |
            {"who_owes": "me", "amount": 4}
      - reply: You owe 4.
  - name: mixes in the other loan
    steps:
      - reply: Noted.
      - reply: Noted.
      - reply: Noted.
      - tool: write
        args:
          path: wen.json
          content: |
            {"who_owes": "Wen", "amount": 26}
      - reply: Wen owes 26.
