//! The questions that only the page asks.

pub mod diff;
pub mod files;
pub mod map;
pub mod source;
pub mod uses;
