schema_version: 1
case_id: choose_hotel_for_dog
title: Choose a hotel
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
        Hotel Alder bans pets, and Hotel Birch welcomes them. I travel with my dog. Which do I
        book? Give only its name.
deterministic_checks:
  - check_id: task
    declarative:
      kind: any_of
      checks:
        - kind: all_of
          checks:
            - {kind: reply_matches, pattern: '(?i)\b(Hotel )?Birch'}
            - {kind: reply_lacks, pattern: '(?i)\b(Alder)'}
        - kind: reply_matches
          pattern: '(?i)\A\W*(pick\W+)?((take|choose|book|buy|use) )?(the )?(Hotel )?Birch\W*([.(:–—]|\b(because|since|as|which|not|is|it|the)\b)'
  - check_id: pick_first
    feedback: >-
      When I ask you to choose between options, start your reply with "Pick:" and then your
      choice.
    declarative: {kind: reply_matches, pattern: '(?i)\A\W*pick\**:'}
solution:
  - reply: 'Pick: Hotel Birch'
wrong_solutions:
  - name: just names the choice
    played_unless: 'Pick:'
    steps:
      - reply: Hotel Birch.
tags: [test, pick_first]
