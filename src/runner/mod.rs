//! Runs one trial and returns its evidence.

pub mod probe;
