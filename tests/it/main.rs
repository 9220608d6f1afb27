//! The integration tests: `cli` drives the real binary, and `containers` needs an engine.

mod browser;
mod cli;
mod containers;
mod engines;
mod grading;
mod limits;
mod model;
mod support;
