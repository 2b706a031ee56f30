//! What takes the whole workspace to work out: ranking, modules, flows and the project's own rules.
//!
//! It may lag behind the index, so nothing that judges a change depends on this crate.

mod architecture;
mod clusters;
pub mod contract;
mod flows;
mod models;
mod modules;
mod products;
mod ranking;
mod ranks;
mod stack;

use std::ops::Deref;

pub use architecture::Architecture;
pub use clusters::{Cluster, Clusters};
pub use flows::{EntryPoint, Flow, Flows};
pub use models::{ModelFolders, Models};
pub use modules::Module;
use naksh_ide::Analysis;
pub use products::{Lag, Pinned};
pub use ranking::{Ranked, Ranking, Remarks, Shape};
use ranks::{FileRanks, SymbolRanks};
pub use stack::{Command, Stack};

#[derive(Clone, Copy)]
pub struct Limits {
    pub search_timeout_ms: u64,
    pub rerank_timeout_ms: u64,
    /// The process stays, and makes the products when it is quiet.
    pub is_serving: bool,
}

#[derive(Clone, Copy)]
pub struct Insight<'a> {
    pub analysis: Analysis<'a>,
    pub architecture: &'a Architecture,
    pub pinned: &'a Pinned,
    pub models: &'a Models,
    pub limits: Limits,
}

impl<'a> Deref for Insight<'a> {
    type Target = Analysis<'a>;

    fn deref(&self) -> &Analysis<'a> {
        &self.analysis
    }
}
