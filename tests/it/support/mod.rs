//! What the tests share.

pub mod project;
pub mod provider;
pub mod sample;
pub mod sidecar;
