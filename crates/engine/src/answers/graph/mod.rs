//! Questions about how the code hangs together.

pub mod charts;
pub mod context;
pub mod dead_code;
pub mod inspect;
pub mod listings;
pub mod mermaid;
pub mod modules;
mod paths;
pub mod query;
pub mod resources;
mod routes;
pub mod tables;
