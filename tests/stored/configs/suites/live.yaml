schema_version: 1
suite_id: live
title: Live
models: [{model_id: m, requested_model: mock/model}]
case_selection: {include_case_ids: [test]}
