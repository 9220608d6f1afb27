schema_version: 1
run_profile_id: default
title: One arm, without a network
openclaw:
  agent_id: basic_agent
  image: ghcr.io/openclaw/openclaw:2026.9.6
  timeout_seconds: 300
  network: none
