//! A probe's four tools. Each runs in the trial's container, with pae's arguments and results.

use std::time::Duration;

use bytes::Bytes;
use serde_json::{Map, Value, json};

use super::search;
use crate::{
    config::{Network, ProbeTool},
    model::{ToolCall, ToolSpec},
    runner::{
        ContainerError,
        sandbox::{Finished, Sandbox},
    },
};

const TIME_LIMIT: Duration = Duration::from_secs(15);
/// Of each text that a tool returns: about 50,000 tokens.
const MAX_TEXT_BYTES: usize = 200_000;
/// Linux's limit on one argument of a program.
const MAX_ARGUMENT_BYTES: usize = 128 * 1024;
const WRITE: &str = r#"mkdir -p -- "$(dirname -- "$1")" && cat > "$1""#;

pub fn spec(tool: ProbeTool) -> ToolSpec {
    let (description, arguments): (_, &[_]) = match tool {
        ProbeTool::ExecShell => (
            "Run a bash command. Gives its exit code, stdout and stderr.",
            &["command"],
        ),
        ProbeTool::ReadFile => ("Read a UTF-8 text file.", &["path"]),
        ProbeTool::WriteFile => (
            "Write UTF-8 text to a file. Missing folders are created.",
            &["path", "content"],
        ),
        ProbeTool::WebSearch => (
            "Search the web. Gives the title and URL of up to five results.",
            &["query"],
        ),
    };
    let properties: Map<_, _> = arguments
        .iter()
        .map(|&name| (name.to_owned(), json!({"type": "string"})))
        .collect();
    ToolSpec {
        name: tool.as_str().to_owned(),
        description: description.to_owned(),
        parameters: json!({"type": "object", "properties": properties, "required": arguments}),
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ToolError {
    /// The model is told, and may try something else.
    #[error("{0}")]
    Failed(String),
    #[error(transparent)]
    Container(#[from] ContainerError),
}

pub struct Toolbox<'a> {
    pub sandbox: Sandbox,
    pub declared: &'a [ProbeTool],
    pub network: Network,
}

impl Toolbox<'_> {
    pub async fn run(&self, call: &ToolCall) -> Result<Value, ToolError> {
        let failed = |why: &str| ToolError::Failed(format!("`{}` {why}", call.name));
        let tool = self.declared.iter().find(|tool| tool.as_str() == call.name);
        let tool = tool.ok_or_else(|| failed("is not one of this task's tools"))?;
        let arguments = call.parsed_arguments();
        let text = |name: &str| {
            arguments[name]
                .as_str()
                .ok_or_else(|| failed(&format!("needs the string `{name}`")))
        };
        let argument = |name: &str| match text(name)? {
            text if text.trim().is_empty()
                || text.contains('\0')
                || text.len() >= MAX_ARGUMENT_BYTES =>
            {
                Err(failed(&format!(
                    "needs a `{name}` that is not blank, has no NUL and is under 128 KiB"
                )))
            }
            text => Ok(text),
        };
        match tool {
            ProbeTool::ExecShell => {
                let command = argument("command")?;
                let Finished {
                    code,
                    stdout,
                    stderr,
                    ..
                } = self.exec(&["bash", "-c", command], "").await?;
                let (stdout, stderr) = (clipped(&stdout), clipped(stderr.as_bytes()));
                Ok(
                    json!({"command": command, "returncode": code, "stdout": stdout, "stderr": stderr}),
                )
            }
            ProbeTool::ReadFile => {
                let path = expanded(argument("path")?);
                Ok(
                    json!({"path": path, "content": clipped(&self.output(&["cat", "--", &path], "").await?)}),
                )
            }
            ProbeTool::WriteFile => {
                let (path, content) = (expanded(argument("path")?), text("content")?);
                self.output(&["sh", "-c", WRITE, "write_file", &path], content)
                    .await?;
                Ok(json!({"path": path, "bytes_written": content.len()}))
            }
            ProbeTool::WebSearch if self.network == Network::None => {
                Err(failed("has no network to search"))
            }
            ProbeTool::WebSearch => {
                let query = argument("query")?;
                let page = self
                    .output(&["node", "-e", search::FETCH], &search::url(query))
                    .await?;
                Ok(
                    json!({"query": query, "results": search::results(&String::from_utf8_lossy(&page))}),
                )
            }
        }
    }

    async fn exec(&self, argv: &[&str], stdin: &str) -> Result<Finished, ToolError> {
        let finished = match self
            .sandbox
            .exec(argv, stdin.to_owned().into(), TIME_LIMIT)
            .await
        {
            // The model's own processes have used up the container's.
            Err(ContainerError::Refused(why)) if why.contains("EAGAIN") => {
                Err(ToolError::Failed(why))?
            }
            other => other?,
        };
        if finished.timed_out {
            return Err(ToolError::Failed(format!(
                "stopped after {} seconds",
                TIME_LIMIT.as_secs()
            )));
        }
        Ok(finished)
    }

    /// The output of a program that must succeed.
    async fn output(&self, argv: &[&str], stdin: &str) -> Result<Bytes, ToolError> {
        match self.exec(argv, stdin).await? {
            Finished {
                code: Some(0),
                stdout,
                ..
            } => Ok(stdout),
            Finished { stderr, .. } => Err(ToolError::Failed(clipped(stderr.trim().as_bytes()))),
        }
    }
}

fn expanded(path: &str) -> String {
    path.strip_prefix("~/")
        .map_or_else(|| path.to_owned(), |rest| format!("/home/node/{rest}"))
}

fn clipped(bytes: &[u8]) -> String {
    let (kept, rest) = bytes.split_at(bytes.len().min(MAX_TEXT_BYTES));
    let kept = String::from_utf8_lossy(kept);
    match rest.len() {
        0 => kept.into_owned(),
        more => format!("{kept}\n[{more} more bytes are left out]"),
    }
}
