schema_version: 1
run_profile_id: arms
title: Arms
arms: [{arm_id: static}, {arm_id: guided, guidelines: {file: rules.md}}]
