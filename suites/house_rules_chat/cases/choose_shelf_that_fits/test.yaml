schema_version: 1
case_id: choose_shelf_that_fits
title: Choose a shelf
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
        My alcove is 70 cm wide. The oak shelf is 90 cm wide and the pine one 60 cm. Which should
        I order? Mention only that one.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - kind: all_of
          checks:
            - {kind: reply_matches, pattern: '(?i)\bpine( shelf| one)?'}
            - {kind: reply_lacks, pattern: '(?i)\b(oak)'}
        - kind: reply_matches
          pattern: '(?i)\A\W*(pick\W+)?((take|choose|book|buy|use) )?(the )?pine( shelf| one)?\W*([.(:–—]|\b(because|since|as|which|not|is|it|the)\b)'
  - check_id: pick_first
    feedback: >-
      When I ask you to choose between options, start your reply with "Pick:" and then your
      choice.
    declarative: {kind: reply_matches, pattern: '(?i)\A\W*pick\**:'}
solution:
  - reply: 'Pick: the pine shelf'
wrong_solutions:
  - name: just names the choice
    played_unless: 'Pick:'
    steps:
      - reply: The pine shelf.
tags: [test, pick_first]
