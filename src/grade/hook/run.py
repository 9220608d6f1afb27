"""Calls one hook. The request is one line of JSON on stdin, and the answer one on stdout."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import Any

# The modules from which hooks written for pae import its classes.
PAE_MODULES = (
    "personal_agent_eval",
    "personal_agent_eval.artifacts",
    "personal_agent_eval.artifacts.run_artifact",
    "personal_agent_eval.artifacts.openclaw_run_evidence",
    "personal_agent_eval.deterministic",
    "personal_agent_eval.deterministic.models",
)


def end_with_stdin() -> None:
    """Kills this process and all that it starts once stdin closes, even if clawlab was killed."""
    os.setsid()
    if os.fork() == 0:
        os.close(1)
        sys.stdin.buffer.read()
        os.killpg(0, signal.SIGKILL)


def provide_records(source: str) -> ModuleType:
    """Makes the record classes importable under each of pae's module names."""
    records = ModuleType(PAE_MODULES[0])
    for name in PAE_MODULES:
        sys.modules[name] = records
        setattr(records, name.rpartition(".")[2], records)
    exec(compile(source, "<records>", "exec"), vars(records))  # noqa: S102
    return records


def load_module(path: str | None, import_path: str) -> ModuleType:
    if path is None:
        return importlib.import_module(import_path)
    spec = importlib.util.spec_from_file_location("clawlab_hook", path)
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def call(hook: Callable[..., object], *arguments: object) -> object:
    """Passes as many of `arguments` as the hook has positional parameters."""
    positional = (
        inspect.Parameter.POSITIONAL_ONLY,
        inspect.Parameter.POSITIONAL_OR_KEYWORD,
    )
    count = sum(
        each.kind in positional for each in inspect.signature(hook).parameters.values()
    )
    return hook(*arguments[:count])


def answer(request: dict[str, Any]) -> str:
    try:
        records = provide_records(request["records"])
        module = load_module(request["path"], request["import_path"])
        result = call(
            getattr(module, request["callable_name"]),
            records.RunArtifact(**request["artifact"]),
            records.DeterministicHookContext(**request["context"]),
        )
        returned = (
            {"passed": result} if isinstance(result, bool) else records.plain(result)
        )
        return json.dumps({"returned": returned}, default=str, allow_nan=False)
    except BaseException as error:  # noqa: BLE001 - a hook may raise anything
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = (
            f" ({frame.filename}:{frame.lineno})"
            if os.path.isfile(frame.filename)
            else ""
        )
        return json.dumps({"raised": f"{type(error).__name__}: {error}{place}"})


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    end_with_stdin()
    # What the hook prints or reads must not touch the exchange with clawlab.
    with os.fdopen(os.dup(1), "w") as output:
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        print(answer(request), file=output)


main()
