#!/usr/bin/env python3
"""Compares clawlab's automated PinchBench scores with those of PinchBench's own grading code.

    tests/pinchbench_parity.py CHECKOUT [--clawlab BINARY] [--image REF] [--tasks N]

For each task, a mock model makes a real OpenClaw write a good report (the task's own "Expected
Behavior", which holds the right figures) and a bad one (its first fifth). PinchBench's code grades
the same files on this machine, so use a checkout that you trust. Needs PyYAML.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


@dataclass
class Sample:
    task_id: str
    prompt: str
    path: str
    reports: dict[str, str]
    upstream: dict[str, float]


def upstream_score(checkout: Path, task: Any, path: str, report: str) -> float:
    with tempfile.TemporaryDirectory() as workspace:
        files = {path: report.encode()}
        for file in task.workspace_files:
            if "content" in file:
                files[file["path"]] = file["content"].encode()
            else:
                files[file["dest"]] = (
                    checkout / "assets" / file["source"]
                ).read_bytes()
        for name, content in files.items():
            Path(workspace, name).parent.mkdir(parents=True, exist_ok=True)
            Path(workspace, name).write_bytes(content)
        grading = importlib.import_module("lib_grading")
        return float(
            grading._grade_automated(
                task, {"transcript": [], "workspace": workspace}
            ).score
        )


def samples(checkout: Path, count: int) -> list[Sample]:
    """Tasks, spread over the manifest, on which PinchBench itself tells the two reports apart."""
    sys.path.insert(0, str(checkout / "scripts"))
    found = []
    for task in (
        importlib.import_module("lib_tasks")
        .TaskLoader(checkout / "tasks")
        .load_all_tasks()
    ):
        grader = task.automated_checks or ""
        named = [
            name
            for name in re.findall(r"`([\w-]+\.(?:md|txt))`", task.prompt)
            if name in grader
        ]
        outputs = [name for name in named if name not in str(task.workspace_files)]
        if (
            not outputs
            or not task.workspace_files
            or "subprocess" in grader
            or task.category == "research"
        ):
            continue
        good = task.expected_behavior
        reports = {"good": good, "bad": good[: len(good) // 5]}
        scores = {
            kind: upstream_score(checkout, task, outputs[0], text)
            for kind, text in reports.items()
        }
        if scores["good"] >= 0.8 and scores["bad"] <= 0.5:
            found.append(Sample(task.task_id, task.prompt, outputs[0], reports, scores))
    count = min(count, len(found))
    return [found[index * len(found) // count] for index in range(count)]


def serve(chosen: list[Sample]) -> ThreadingHTTPServer:
    """A provider whose models `good` and `bad` write that report and say so."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            delta: dict[str, Any] = {"role": "assistant", "content": "Written."}
            if all(message["role"] != "tool" for message in request["messages"]):
                said = json.dumps(request["messages"])
                sample = next(
                    each for each in chosen if json.dumps(each.prompt)[1:-1] in said
                )
                arguments = json.dumps(
                    {"path": sample.path, "content": sample.reports[request["model"]]}
                )
                call = {
                    "index": 0,
                    "id": "call1",
                    "type": "function",
                    "function": {"name": "write", "arguments": arguments},
                }
                delta = {"role": "assistant", "tool_calls": [call]}
            reason = "tool_calls" if "tool_calls" in delta else "stop"
            chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}
            self.send_response(200)
            self.send_header("content-type", "text/event-stream")
            self.end_headers()
            self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def clawlab_scores(
    checkout: Path, chosen: list[Sample], binary: str, image: str
) -> dict[tuple[str, str], float | None]:
    suite = {
        "schema_version": 1,
        "suite_id": "parity",
        "title": "Parity",
        "pinchbench": str(checkout),
        "models": [{"model_id": "good"}, {"model_id": "bad"}],
        "case_selection": {"include_case_ids": [sample.task_id for sample in chosen]},
    }
    url = f"http://127.0.0.1:{serve(chosen).server_port}/v1"
    with tempfile.TemporaryDirectory() as project:
        file = Path(project, "configs/suites/parity.yaml")
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(suite))
        flags = [
            "--image",
            image,
            "--network",
            "none",
            "--output",
            "json",
            "--no-chart",
        ]
        ran = subprocess.run(
            [binary, "run-eval", "--suite", str(file), *flags],
            env={
                **os.environ,
                "OPENROUTER_BASE_URL": url,
                "OPENROUTER_API_KEY": "mock",
            },
            stdout=subprocess.PIPE,
            check=True,
        )
    return {
        (row["case_id"], row["model_id"]): row["score"]
        for row in json.loads(ran.stdout)["case_results"]
    }


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("checkout", type=lambda path: Path(path).resolve())
    parser.add_argument("--clawlab", default="clawlab")
    parser.add_argument("--image", default="localhost/openclaw:2026.9.6")
    parser.add_argument("--tasks", type=int, default=24)
    options = parser.parse_args()
    sys.dont_write_bytecode = True
    chosen = samples(options.checkout, options.tasks)
    ours = clawlab_scores(options.checkout, chosen, options.clawlab, options.image)
    equal = 0
    for sample in chosen:
        for kind, theirs in sample.upstream.items():
            score = ours.get((sample.task_id, kind))
            equal += score is not None and abs(score - theirs) < 1e-5
            print(
                f"{sample.task_id:45} {kind:5} PinchBench {theirs:.5f}  clawlab {score}"
            )
    print(f"{equal} of {2 * len(chosen)} scores are equal, on {len(chosen)} tasks")
    return int(equal < 2 * len(chosen))


if __name__ == "__main__":
    sys.exit(main())
