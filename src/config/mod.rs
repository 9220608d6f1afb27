//! The files that users write.

pub mod check;
