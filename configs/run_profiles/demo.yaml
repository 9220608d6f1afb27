schema_version: 1
run_profile_id: demo
title: Without guidelines, and with them
openclaw:
  agent_id: basic_agent
  image: ghcr.io/openclaw/openclaw:2026.9.6
  timeout_seconds: 300
  network: none
arms:
  - arm_id: static
  - arm_id: guided
    guidelines:
      file: guidelines/house.md
