schema_version: 1
suite_id: demo
title: Demo
models: [{model_id: scripted, endpoint: scripted}]
case_selection: {include_case_ids: [shopping_list]}
