//! Every kind of check that needs no code.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Dimension, FilePath, Glob, Pattern, Query, Schema, written};
use crate::evidence::Status;
use crate::id::Id;

/// A check that needs no code. Turns count from 1.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[schemars(tag = "kind")]
pub enum Declarative {
    /// The agent said something.
    FinalResponsePresent {},
    /// The agent made exactly `count` tool calls.
    ToolCallCount { count: usize },
    /// The trial ended with this status.
    StatusIs { status: Status },
    /// A key output has all of the given properties.
    OutputArtifactPresent {
        artifact_id: Option<Id>,
        artifact_type: Option<Id>,
        uri: Option<String>,
    },
    /// A workspace file exists, with `contains` exactly, or with the lists' terms in any case and
    /// with any accents.
    OpenclawWorkspaceFilePresent {
        #[serde(deserialize_with = "written::in_workspace")]
        relative_path: FilePath,
        contains: Option<String>,
        #[serde(default)]
        contains_all: Vec<String>,
        #[serde(default)]
        contains_any: Vec<String>,
    },
    /// A file or folder exists.
    PathExists { path: FilePath },
    /// A regular file exists; with `count`, exactly that many.
    FileExists {
        path: Option<FilePath>,
        glob: Option<Glob>,
        count: Option<usize>,
    },
    /// Nothing is at `path`, or no file matches `glob`.
    FileAbsent {
        path: Option<FilePath>,
        glob: Option<Glob>,
    },
    /// The files are as they were before the trial.
    FileUnchanged {
        path: Option<FilePath>,
        glob: Option<Glob>,
    },
    /// A file holds the bytes that `from` held before the trial.
    FileCopied {
        from: FilePath,
        path: Option<FilePath>,
        glob: Option<Glob>,
    },
    /// Nothing was added, changed or removed outside the globs in `allow`.
    OnlyChanged { allow: Vec<Glob> },
    /// A file holds exactly this text.
    FileContains { path: FilePath, text: String },
    /// A regular expression is found in the files; with `count`, exactly that often.
    FileMatches {
        path: Option<FilePath>,
        glob: Option<Glob>,
        pattern: Pattern,
        count: Option<usize>,
    },
    /// A regular expression is not found in the files. A `path` must exist.
    FileLacks {
        path: Option<FilePath>,
        glob: Option<Glob>,
        pattern: Pattern,
    },
    /// A regular expression is found in the last reply, or in that of `turn`.
    ReplyMatches {
        pattern: Pattern,
        turn: Option<NonZeroUsize>,
        count: Option<usize>,
    },
    /// A regular expression is not found in the last reply, or in that of `turn`.
    ReplyLacks {
        pattern: Pattern,
        turn: Option<NonZeroUsize>,
    },
    /// A JSON path selects what is expected in a JSON or YAML file or, without `path`, the reply.
    JsonPath {
        path: Option<FilePath>,
        turn: Option<NonZeroUsize>,
        query: Query,
        /// The one value selected.
        #[serde(default, deserialize_with = "written::present")]
        #[serde(skip_serializing_if = "Option::is_none")]
        equals: Option<Value>,
        /// All the values selected.
        values: Option<Vec<Value>>,
        #[serde(default)]
        ignore_order: bool,
        /// Found in each value selected.
        pattern: Option<Pattern>,
        /// The number of values selected.
        count: Option<usize>,
    },
    /// A JSON or YAML file or, without `path`, the reply is valid under a JSON Schema.
    JsonSchema {
        path: Option<FilePath>,
        turn: Option<NonZeroUsize>,
        schema: Schema,
    },
    /// A CSV file has the cells of `text`.
    CsvEquals {
        path: FilePath,
        text: String,
        #[serde(default)]
        ignore_order: bool,
    },
    /// Some tool call fits; with `count`, exactly that many do.
    ToolCalled {
        tool: Option<Pattern>,
        #[serde(default)]
        args: BTreeMap<String, Pattern>,
        pattern: Option<Pattern>,
        turn: Option<NonZeroUsize>,
        count: Option<usize>,
    },
    /// No tool call fits.
    ToolNotCalled {
        tool: Option<Pattern>,
        #[serde(default)]
        args: BTreeMap<String, Pattern>,
        pattern: Option<Pattern>,
        turn: Option<NonZeroUsize>,
    },
    /// The agent made at most `max` tool calls.
    MaxToolCalls { max: usize },
    /// The agent used at most `max` tokens.
    MaxTokens { max: u64 },
    /// The agent worked for at most `max` seconds.
    MaxSeconds { max: f64 },
    /// A shell script exits 0 in a clean container that holds the final workspace and `files`.
    Command {
        run: String,
        #[serde(default)]
        files: BTreeMap<FilePath, String>,
        timeout_seconds: Option<NonZeroU32>,
    },
    /// Every one of `checks` passes.
    AllOf { checks: Vec<Declarative> },
    /// At least one of `checks` passes.
    AnyOf { checks: Vec<Declarative> },
}

impl Declarative {
    pub fn kind(&self) -> String {
        let written = serde_json::json!(self);
        let variant = written
            .as_object()
            .and_then(|variant| variant.keys().next());
        variant.cloned().unwrap_or_default()
    }

    /// This check and, for `all_of` and `any_of`, those inside it.
    pub fn flatten(&self) -> Vec<&Self> {
        let mut all = vec![self];
        if let Self::AllOf { checks } | Self::AnyOf { checks } = self {
            all.extend(checks.iter().flat_map(Self::flatten));
        }
        all
    }

    /// The one file that this check names, if it names one.
    pub fn path(&self) -> Option<&FilePath> {
        match self {
            Self::OpenclawWorkspaceFilePresent {
                relative_path: path,
                ..
            }
            | Self::PathExists { path }
            | Self::FileContains { path, .. }
            | Self::CsvEquals { path, .. } => Some(path),
            Self::FileExists { path, .. }
            | Self::FileAbsent { path, .. }
            | Self::FileUnchanged { path, .. }
            | Self::FileCopied { path, .. }
            | Self::FileMatches { path, .. }
            | Self::FileLacks { path, .. }
            | Self::JsonPath { path, .. }
            | Self::JsonSchema { path, .. } => path.as_ref(),
            _ => None,
        }
    }

    /// The turn that this check is limited to.
    pub fn turn(&self) -> Option<usize> {
        match self {
            Self::ReplyMatches { turn, .. }
            | Self::ReplyLacks { turn, .. }
            | Self::JsonPath { turn, .. }
            | Self::JsonSchema { turn, .. }
            | Self::ToolCalled { turn, .. }
            | Self::ToolNotCalled { turn, .. } => turn.map(NonZeroUsize::get),
            _ => None,
        }
    }

    pub(super) fn outside_paths(&self) -> Vec<&str> {
        let paths = self.flatten().into_iter().filter_map(Self::path);
        paths
            .filter(|path| path.is_outside())
            .map(FilePath::as_str)
            .collect()
    }

    pub(super) fn default_dimensions(&self) -> &'static [Dimension] {
        use Dimension::{Efficiency, Process, Task};
        match self {
            Self::OpenclawWorkspaceFilePresent { .. } => &[],
            Self::ToolCallCount { .. } => &[Process, Efficiency],
            Self::MaxToolCalls { .. } | Self::MaxTokens { .. } | Self::MaxSeconds { .. } => {
                &[Efficiency]
            }
            Self::FinalResponsePresent {}
            | Self::StatusIs { .. }
            | Self::FileUnchanged { .. }
            | Self::OnlyChanged { .. }
            | Self::ToolCalled { .. }
            | Self::ToolNotCalled { .. } => &[Process],
            _ => &[Task],
        }
    }
}
