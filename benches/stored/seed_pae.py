"""Fills the benchmark's project with pae's own results.

pae's command line always calls OpenRouter, so its library is given the mock's address instead.
"""

import os
from pathlib import Path

from personal_agent_eval.domains.llm_probe.openrouter import OpenRouterClient
from personal_agent_eval.judge.openrouter import OpenRouterJudgeClient
from personal_agent_eval.workflow import WorkflowOrchestrator


def client() -> OpenRouterClient:
    return OpenRouterClient(base_url=os.environ["OPENROUTER_BASE_URL"])


WorkflowOrchestrator(
    storage_root=Path.cwd(),
    run_client_factory=client,
    judge_client_factory=lambda: OpenRouterJudgeClient(client()),
).run_eval(
    suite_path="configs/suites/s.yaml",
    run_profile_path="configs/run_profiles/p.yaml",
    evaluation_profile_path="configs/evaluation_profiles/e.yaml",
)
