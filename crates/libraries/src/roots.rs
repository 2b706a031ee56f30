//! The folders and archives that hold libraries. Nothing outside them is parsed or shown.

use naksh_model::ModuleSystem;
use parking_lot::RwLock;
use rustc_hash::FxHashMap;

use crate::disk::upwards;

#[derive(Clone)]
pub struct Root {
    /// It has no links in it.
    pub path: String,
    pub system: ModuleSystem,
    /// Those of the files in it that may be read.
    pub endings: &'static [&'static str],
    /// This and the next take a path from the root.
    pub package_of: fn(&str) -> String,
    pub mirrors_prelude: fn(&str) -> bool,
}

#[derive(Default)]
pub struct Roots(RwLock<FxHashMap<String, Root>>);

impl Roots {
    pub fn add(&self, root: Root) {
        self.0.write().entry(root.path.clone()).or_insert(root);
    }

    /// The innermost root that is `path` or holds it.
    pub fn around(&self, path: &str) -> Option<Root> {
        let roots = self.0.read();
        upwards(path).find_map(|folder| roots.get(folder)).cloned()
    }
}

/// Saves a look at the disk for most of the endings that an import may have.
pub fn may_be_source(path: &str) -> bool {
    let mut endings =
        [crate::node::ENDINGS, crate::python::ENDINGS, crate::go::ENDINGS, crate::cargo::ENDINGS].into_iter().flatten();
    endings.any(|ending| path.ends_with(ending))
}
