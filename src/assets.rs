//! The agents, profiles, cases and suites that are built into the binary.

use std::borrow::Cow;

use bytes::Bytes;
use rust_embed::Embed;

#[derive(Embed)]
#[folder = "configs/"]
#[prefix = "configs/"]
struct Configs;

#[derive(Embed)]
#[folder = "suites/"]
#[prefix = "suites/"]
#[allow_missing = true]
struct Suites;

/// The built-in file at `path`, such as `configs/suites/demo.yaml`.
pub fn file(path: &str) -> Option<Bytes> {
    Some(
        match Configs::get(path).or_else(|| Suites::get(path))?.data {
            Cow::Borrowed(bytes) => Bytes::from_static(bytes),
            Cow::Owned(bytes) => bytes.into(),
        },
    )
}

/// The files at any depth in `folder`, by their paths from there.
pub fn paths_in(folder: &str) -> impl Iterator<Item = String> {
    Configs::iter()
        .chain(Suites::iter())
        .filter_map(move |path| Some(path.strip_prefix(folder)?.strip_prefix('/')?.to_owned()))
}
