//! Reads YAML into typed values, and says where each mistake is.
//!
//! A stock deserializer stops at the first error and forgets its lines. This one parses a file
//! into a tree that keeps them, so that a loader can point at any key. After an error it mends
//! the tree and reads again, which is how one pass finds every mistake.

mod access;
mod de;
mod document;
mod findings;
mod flaw;
mod node;
mod parse;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde::de::DeserializeOwned;

pub(super) use self::{
    document::Document,
    findings::{Findings, Place},
};
use super::ConfigError;

/// Reads `text` as a project's files are read.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, ConfigError> {
    let mut findings = Findings::default();
    let value =
        Document::parse(Path::new("<text>"), text, &mut findings).and_then(|mut doc| doc.read());
    findings.conclude(value).map(|(value, _)| value)
}
