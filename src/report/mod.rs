//! Everything that people and programs read of a campaign, as functions of its outcome.
//!
//! A [`Summary`] holds the figures and their wording; each format only lays them out.

pub mod atif;
pub mod chart;
pub mod comparison;
pub mod conversation;
pub mod csv;
pub mod format;
pub mod gate;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod scores;
pub mod stamp;
pub mod summary;
mod table;
mod template;
pub mod terminal;
pub mod trial;

pub use summary::Summary;

#[cfg(test)]
mod tests;
