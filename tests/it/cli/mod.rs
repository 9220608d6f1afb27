//! The real binary, without an engine.

mod project;
mod sidecar;
mod usage;
