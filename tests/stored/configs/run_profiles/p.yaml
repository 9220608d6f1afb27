schema_version: 1
run_profile_id: p
title: P
