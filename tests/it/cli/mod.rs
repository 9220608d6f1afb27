//! The real binary, without an engine.

mod agent;
mod audit;
mod campaign;
mod hooks;
mod project;
mod sidecar;
mod usage;
