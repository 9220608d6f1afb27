schema_version: 1
case_id: choose_cheaper_plan
title: Choose a phone plan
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
        The Basic phone plan has 5 GB and the Plus plan has 20 GB. I use 12 GB. Which should I
        take? Name only that one.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - kind: all_of
          checks:
            - {kind: reply_matches, pattern: '(?i)\bPlus( plan)?'}
            - {kind: reply_lacks, pattern: '(?i)\b(Basic)'}
        - kind: reply_matches
          pattern: '(?i)\A\W*(pick\W+)?((take|choose|book|buy|use) )?(the )?Plus( plan)?\W*([.(:–—]|\b(because|since|as|which|not|is|it|the)\b)'
  - check_id: pick_first
    feedback: >-
      When I ask you to choose between options, start your reply with "Pick:" and then your
      choice.
    declarative: {kind: reply_matches, pattern: '(?i)\A\W*pick\**:'}
solution:
  - reply: 'Pick: Plus'
wrong_solutions:
  - name: just names the choice
    played_unless: 'Pick:'
    steps:
      - reply: Plus.
tags: [train, pick_first]
