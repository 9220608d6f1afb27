schema_version: 1
suite_id: lessons
title: Lessons
models: [{model_id: m, endpoint: scripted}]
case_selection: {exclude_case_ids: [shopping_list]}
