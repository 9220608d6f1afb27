schema_version: 1
evaluation_profile_id: e
title: E
judges: [{judge_id: j, type: llm_probe, model: mock/judge}]
judge_runs: [{judge_run_id: r, judge_id: j}]
judge_system_prompt: Judge it.
