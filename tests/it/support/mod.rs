//! What the tests share.

pub mod provider;
pub mod sidecar;
