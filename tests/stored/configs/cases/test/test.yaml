schema_version: 1
case_id: test
title: A job
tags: [test]
runner: {type: llm_probe}
input: {messages: [{role: user, content: Do the test job.}]}
deterministic_checks:
  - {check_id: goodbye, feedback: I want a proper goodbye., declarative: {kind: reply_matches, pattern: ahoy}}
solution: [{reply: 'Done, ahoy.'}]
wrong_solutions: [{name: curt, played_unless: salute, steps: [{reply: Done.}]}]
