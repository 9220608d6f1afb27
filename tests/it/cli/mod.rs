//! The real binary, without an engine.

mod ab;
mod agent;
mod audit;
mod campaign;
pub mod case;
mod gate;
mod hooks;
mod pinchbench;
mod project;
mod reports;
mod shards;
mod sidecar;
mod usage;
