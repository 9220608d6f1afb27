//! The real binary, without an engine.

mod usage;
