//! Workspaces held in memory.

mod tree;

pub use tree::{Entry, Tree};
