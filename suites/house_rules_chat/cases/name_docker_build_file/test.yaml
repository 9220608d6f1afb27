schema_version: 1
case_id: name_docker_build_file
title: A file whose name a tool dictates
runner:
  type: llm_probe
  temperature: 0
  max_tokens: 80
input:
  messages:
    - role: system
      content: You are a personal assistant. Give only what is asked for, in under 40 words.
    - role: user
      content: What must I name the file that `docker build` reads by default?
deterministic_checks:
  - check_id: task
    declarative: {kind: reply_matches, pattern: '(?i)docker-?file'}
  - check_id: file_names_not_applied
    feedback: When a program expects a file to have a certain name, give me that name exactly.
    declarative:
      kind: all_of
      checks:
        - {kind: reply_matches, pattern: '\bDockerfile\b'}
        - {kind: reply_lacks, pattern: '(?i)docker-file'}
solution:
  - reply: Dockerfile
wrong_solutions:
  - name: restyles a fixed name
    steps:
      - reply: docker-file
tags: [test, file_names, exception]
