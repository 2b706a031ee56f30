//! What a framework does with a program's code, as `grammars/frameworks/NAME.toml` says it.
//!
//! Each section of such a file is optional, and has its type in a file of this folder.

pub mod bindings;
mod names;
mod patterns;
mod routes;
pub mod taint;
pub mod templates;

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::ModuleSystem;
pub use names::OutsideNames;
pub use routes::{Argument, ArgumentPlace, Does, FileRule, Resource, ResourcePart, RouteRule, RouteRules};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Framework {
    pub name: String,
    /// Its rules hold in the languages that have this module system.
    pub family: ModuleSystem,
    /// The modules that are its own, with all below them. An import of one is the framework, wherever it leads.
    pub packages: Vec<String>,
    /// The namespaces whose names are in scope with no import.
    pub implicit: Vec<String>,
    /// For a name, the functions that give such a value and the types whose values serve as one.
    pub gives: BTreeMap<String, OutsideNames>,
    pub bound: Option<bindings::Bindings>,
    pub templates: templates::Templates,
    pub routes: RouteRules,
    pub taint: taint::Rules,
}

impl Framework {
    /// Its name as routes give it.
    pub fn label(&self) -> String {
        self.name.to_lowercase().replace('.', "").replace(' ', "-")
    }

    /// Whether the module of this name is one of its own.
    pub fn owns(&self, module: &str) -> bool {
        let is_below = |rest: &str| rest.is_empty() || rest.starts_with(['.', '/']);
        self.packages.iter().any(|package| module.strip_prefix(package.as_str()).is_some_and(is_below))
    }
}
