//! What only a cluster can do to a campaign, on the real one of `scripts/cluster`.

mod faults;
mod namespace;
mod pods;
mod room;

pub use namespace::Namespace;
