//! The real binary, without an engine.

mod sidecar;
mod usage;
