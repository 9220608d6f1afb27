# The scripted model needs no key, and is no evidence about any model or learner.
# To measure learning, name a real model: see README.md.
schema_version: 1
suite_id: house_rules
title: A user's unstated preferences, in OpenClaw
models:
  - model_id: scripted
    endpoint: scripted
