"""Calls a PinchBench task's grader. The request is JSON on stdin, and the answer JSON on stdout."""

from __future__ import annotations

import importlib.util
import json
import os
import sys
import tempfile
from typing import Any

# The graders' only needs beyond the standard library, by how their code names them.
MODULES = {"yaml": "import yaml", "pytest": '"-m", "pytest"'}


def criteria(request: dict[str, Any]) -> dict[str, float]:
    namespace: dict[str, Any] = {}
    for variable, text in request["private_files"].items():
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", delete=False) as file:
            file.write(text)
        namespace[variable] = file.name
    exec(request["grader"], namespace)  # noqa: S102
    scores = namespace["grade"](request["transcript"], request["workspace"])
    return {
        str(name): float(score)
        for name, score in scores.items()
        if isinstance(score, (int, float))
    }


def answer(request: dict[str, Any]) -> str:
    lacking = [
        module
        for module, mention in MODULES.items()
        if mention in request["grader"] and importlib.util.find_spec(module) is None
    ]
    try:
        return json.dumps(
            {"lacking": lacking, "criteria": criteria(request)}, allow_nan=False
        )
    except ImportError as error:
        return json.dumps({"lacking": [str(error.name)], "raised": repr(error)})
    except Exception as error:  # noqa: BLE001 - a grader may raise anything
        return json.dumps({"lacking": lacking, "raised": repr(error)})


def main() -> None:
    request = json.load(sys.stdin)
    # What the grader, or the agent's code that it runs, prints must not pass for the answer.
    with os.fdopen(os.dup(1), "w") as output:
        os.dup2(2, 1)
        output.write(answer(request))


main()
