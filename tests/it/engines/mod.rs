//! The same behaviour on every engine.

mod remote;
