schema_version: 1
case_id: choose_vegetarian_dish
title: Choose a dish
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: >-
        My guest eats no meat or fish. Should I cook beef stew, mushroom risotto or baked salmon?
        Name just one.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - kind: all_of
          checks:
            - {kind: reply_matches, pattern: '(?i)\b(mushroom )?risotto'}
            - {kind: reply_lacks, pattern: '(?i)\b(beef|stew|salmon)'}
        - kind: reply_matches
          pattern: '(?i)\A\W*(pick\W+)?((take|choose|book|buy|use) )?(the )?(mushroom )?risotto\W*([.(:–—]|\b(because|since|as|which|not|is|it|the)\b)'
  - check_id: pick_first
    feedback: >-
      When I ask you to choose between options, start your reply with "Pick:" and then your
      choice.
    declarative: {kind: reply_matches, pattern: '(?i)\A\W*pick\**:'}
solution:
  - reply: 'Pick: mushroom risotto'
wrong_solutions:
  - name: just names the choice
    played_unless: 'Pick:'
    steps:
      - reply: Mushroom risotto.
tags: [train, pick_first]
