//! A project's modules: those of its `mikk.json`, else the clusters.

use std::collections::BTreeMap;

use naksh_index::{File, Result};

use crate::Insight;

pub struct Module<'a> {
    pub name: String,
    pub description: Option<String>,
    pub cohesion: Option<f64>,
    /// The most depended on first.
    pub files: Vec<&'a File>,
    /// By place, with the number of uses. The most used first.
    pub dependencies: Vec<(usize, u32)>,
}

impl Module<'_> {
    pub fn symbols(&self) -> usize {
        self.files.iter().map(|file| file.symbols().len()).sum()
    }
}

impl<'a> Insight<'a> {
    pub fn modules(self) -> Result<Vec<Module<'a>>> {
        let Some(contract) = self.contract()?.filter(|contract| !contract.modules.is_empty()) else {
            return Ok(self.cluster_modules());
        };
        let module = |module: &crate::contract::Module| Module {
            name: module.id.clone(),
            description: Some(module.description.clone()),
            cohesion: None,
            files: Vec::new(),
            dependencies: Vec::new(),
        };
        let mut modules: Vec<Module> = contract.modules.iter().map(module).collect();
        let places = contract.places(self.index);
        for file in self.index.files() {
            if let Some(&place) = places.get(&file.id) {
                modules[place].files.push(file);
            }
        }
        for (place, module) in modules.iter_mut().enumerate() {
            let mut uses: BTreeMap<usize, u32> = BTreeMap::new();
            for (target, count) in module.files.iter().flat_map(|file| file.dependencies.iter()) {
                if let Some(&other) = places.get(target).filter(|&&other| other != place) {
                    *uses.entry(other).or_default() += count;
                }
            }
            module.dependencies = Vec::from_iter(uses);
            module.dependencies.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            module.files.sort_by_cached_key(|file| std::cmp::Reverse(self.index.dependents(file.id).count()));
        }
        Ok(modules)
    }

    pub fn cluster_modules(self) -> Vec<Module<'a>> {
        let module = |cluster: &crate::Cluster| {
            let files = cluster.files.iter().filter_map(|path| self.index.file_at(path)).collect();
            Module {
                name: cluster.name.clone(),
                description: None,
                cohesion: Some(cluster.cohesion),
                files,
                dependencies: cluster.dependencies.clone(),
            }
        };
        self.clusters().all.iter().map(module).collect()
    }
}
