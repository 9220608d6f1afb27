//! The real binary, without an engine.

mod campaign;
mod project;
mod sidecar;
mod usage;
