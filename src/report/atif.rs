//! A trial as a trajectory in Harbor's Agent Trajectory Interchange Format.

use serde_json::{Value, json};

use super::conversation::{self, Call, Step};
use crate::{
    campaign::{Outcome, TrialResult},
    evidence::Role,
    store::Transcript,
};

/// `None` for a trial that ended before anything was said, since ATIF needs a step.
pub fn trajectory(
    outcome: &Outcome,
    trial: &TrialResult,
    transcript: &Transcript,
) -> Option<Value> {
    let model = outcome
        .models
        .iter()
        .find(|model| model.id == trial.model_id)?;
    let steps = conversation::steps(&transcript.trace);
    let usage = trial.run_usage;
    let trajectory = json!({
        "schema_version": "ATIF-v1.8",
        "session_id": trial.run_id,
        "agent": {
            "name": trial.runner,
            "version": match (&transcript.openclaw_version, &trial.agent_id) {
                (Some(version), _) => version,
                (None, Some(_)) => "unknown",
                (None, None) => env!("CARGO_PKG_VERSION"),
            },
            "model_name": model.name,
        },
        "steps": Value::from_iter(steps.iter().zip(1..).map(|(found, id)| step(found, id))),
        "final_metrics": {
            "total_prompt_tokens": usage.input_tokens,
            "total_completion_tokens": usage.output_tokens,
            "total_cached_tokens": usage.cached_input_tokens,
            "total_cost_usd": usage.cost_usd,
            "total_steps": steps.len(),
        },
        "extra": {"clawlab": {
            "case": trial.case_id,
            "family": trial.family,
            "arm": trial.arm_id,
            "agent": trial.agent_id,
            "repetition": trial.repetition + 1,
            "status": trial.status,
            "score": trial.score,
            "passed": trial.passed,
            "fingerprint": trial.run_fingerprint,
            "guidelines": transcript.guidelines,
            "simulation": model.scripted,
        }},
    });
    (!steps.is_empty()).then_some(trajectory)
}

fn step(step: &Step, id: usize) -> Value {
    let source = match step.role {
        Role::User => "user",
        Role::Assistant => "agent",
        Role::System | Role::Tool => "system",
    };
    let mut fields =
        json!({"step_id": id, "source": source, "message": step.text, "timestamp": step.timestamp});
    if !step.calls.is_empty() {
        fields["tool_calls"] = step.calls.iter().map(tool_call).collect();
        fields["observation"] =
            json!({"results": Value::from_iter(step.calls.iter().filter_map(result))});
    }
    if let Some(origin) = step.origin {
        fields["extra"] = json!({"origin": origin});
    }
    fields
}

fn tool_call(call: &Call) -> Value {
    // ATIF wants an object, which a model does not always write.
    let arguments = match call.arguments {
        Value::Object(_) => call.arguments.clone(),
        raw => json!({"raw": raw}),
    };
    json!({"tool_call_id": call.id, "function_name": call.tool, "arguments": arguments})
}

fn result(call: &Call) -> Option<Value> {
    let (status, content) = call.result.as_ref()?;
    Some(json!({"source_call_id": call.id, "content": content, "extra": {"status": status}}))
}
