"""Stand-ins for pae's record classes: attribute access and `isinstance`, without pydantic."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from datetime import datetime
from enum import Enum
from typing import Any, ClassVar

Reader = Callable[[Any], Any]
Readers = dict[str, Reader]


def plain(value: Any) -> Any:
    """`value` as JSON data."""
    if isinstance(value, ArtifactModel):
        value = vars(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, Enum):
        return value.value
    return value.isoformat() if isinstance(value, datetime) else value


class ArtifactModel:
    """A record whose JSON keys are attributes. `readers` convert those that are not plain data."""

    readers: ClassVar[Readers] = {}

    def __init__(self, **fields: Any) -> None:
        for name, value in fields.items():
            read = self.readers.get(name)
            setattr(self, name, value if read is None or value is None else read(value))

    @classmethod
    def model_validate(cls, fields: Mapping[str, Any]) -> Any:
        return cls(**fields)

    def model_dump(self, **_options: Any) -> dict[str, Any]:
        return dict(plain(self))

    to_json_dict = model_dump


def each(read: Reader) -> Reader:
    return lambda items: [read(item) for item in items]


def moment(text: str) -> datetime:
    # Before Python 3.11, `fromisoformat` takes no `Z` and only three or six decimals.
    seconds, _, fraction = text.rstrip("Z").partition(".")
    return datetime.fromisoformat(f"{seconds}.{fraction:0<6.6}+00:00")


class RunStatus(str, Enum):
    SUCCESS = "success"
    FAILED = "failed"
    TIMED_OUT = "timed_out"
    INVALID = "invalid"
    PROVIDER_ERROR = "provider_error"

    def __str__(self) -> str:
        return str(self.value)


class RunArtifactIdentity(ArtifactModel): ...


class RunTiming(ArtifactModel):
    readers: ClassVar[Readers] = dict.fromkeys(
        ("queued_at", "started_at", "completed_at"), moment
    )


class LlmExecutionParameters(ArtifactModel):
    temperature = top_p = max_tokens = seed = max_turns = None
    timeout_seconds = retries = tool_choice = None


class RunRequestMetadata(ArtifactModel):
    readers: ClassVar[Readers] = {
        "execution_parameters": LlmExecutionParameters.model_validate
    }


class ProviderMetadata(ArtifactModel):
    gateway = provider_name = provider_model_id = request_id = response_id = None
    finish_reason = native_finish_reason = None


class NormalizedUsage(ArtifactModel): ...


class UsageMetadata(ArtifactModel):
    readers: ClassVar[Readers] = {"normalized": NormalizedUsage.model_validate}


class OutputArtifactRef(ArtifactModel): ...


class RunError(ArtifactModel): ...


class BaseTraceEvent(ArtifactModel):
    readers: ClassVar[Readers] = {"timestamp": moment}


class MessageTraceEvent(BaseTraceEvent): ...


class ToolCallTraceEvent(BaseTraceEvent): ...


class ToolResultTraceEvent(BaseTraceEvent): ...


class RunnerTraceEvent(BaseTraceEvent): ...


class FinalOutputTraceEvent(BaseTraceEvent): ...


TraceEvent = BaseTraceEvent

EVENTS: dict[str, type[BaseTraceEvent]] = {
    "message": MessageTraceEvent,
    "tool_call": ToolCallTraceEvent,
    "tool_result": ToolResultTraceEvent,
    "runner": RunnerTraceEvent,
    "final_output": FinalOutputTraceEvent,
}


class RunArtifact(ArtifactModel):
    readers: ClassVar[Readers] = {
        "identity": RunArtifactIdentity.model_validate,
        "status": RunStatus,
        "timing": RunTiming.model_validate,
        "request": RunRequestMetadata.model_validate,
        "provider": ProviderMetadata.model_validate,
        "usage": UsageMetadata.model_validate,
        "trace": each(lambda event: EVENTS[event["event_type"]](**event)),
        "output_artifacts": each(OutputArtifactRef.model_validate),
        "error": RunError.model_validate,
    }


OPENCLAW_RUNNER_METADATA_KEY = "openclaw"


class OpenClawEvidenceArtifactTypes:
    GENERATED_OPENCLAW_CONFIG = "openclaw_generated_config"
    RAW_SESSION_TRACE = "openclaw_raw_session_trace"
    OPENCLAW_LOGS = "openclaw_logs"
    WORKSPACE_SNAPSHOT = "openclaw_workspace_snapshot"
    WORKSPACE_DIFF = "openclaw_workspace_diff"
    KEY_OUTPUT = "openclaw_key_output"


class OpenClawRunEvidence(ArtifactModel):
    readers: ClassVar[Readers] = {
        "generated_openclaw_config": OutputArtifactRef.model_validate,
        "raw_session_trace": OutputArtifactRef.model_validate,
        "openclaw_logs": OutputArtifactRef.model_validate,
        "workspace_snapshot": OutputArtifactRef.model_validate,
        "workspace_diff": OutputArtifactRef.model_validate,
        "key_output_artifacts": each(OutputArtifactRef.model_validate),
    }


def parse_openclaw_run_evidence(
    metadata: Mapping[str, Any],
) -> OpenClawRunEvidence | None:
    fields = metadata.get(OPENCLAW_RUNNER_METADATA_KEY)
    return None if fields is None else OpenClawRunEvidence(**fields)


class DeterministicHookContext(ArtifactModel): ...


class HookCheckResult(ArtifactModel): ...
