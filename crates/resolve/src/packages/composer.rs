//! `composer.json`, as <https://getcomposer.org/doc/04-schema.md> describes it.

use naksh_model::ModuleSystem;
use serde_json::Value;

use super::{Ecosystem, Manifest, Package, Source, Texts};
use crate::paths;

pub(super) struct Composer;

impl Ecosystem for Composer {
    fn system(&self) -> ModuleSystem {
        ModuleSystem::Php
    }

    fn manager(&self) -> &'static str {
        "composer"
    }

    fn is_manifest(&self, path: &str) -> bool {
        paths::file_name(path) == "composer.json"
    }

    fn read(&self, manifest: &mut Manifest, _: &Texts) -> Option<()> {
        let package: Value = serde_json::from_str(manifest.text).ok()?;
        let text = |key: &str| package[key].as_str().unwrap_or_default();
        let namespaces = package["autoload"]["psr-4"].as_object().into_iter().flat_map(|it| it.keys().cloned());
        manifest.publish(text("name"), text("version")).modules = namespaces.filter(|it| !it.is_empty()).collect();
        for (name, wanted) in ["require", "require-dev"].iter().filter_map(|key| package[key].as_object()).flatten() {
            manifest.require(name, None, Source::Registry(wanted.as_str().unwrap_or_default().to_owned()));
        }
        Some(())
    }

    fn spellings(&self, package: &Package, _: &[&str]) -> Vec<String> {
        package.modules.iter().map(|namespace| format!("use {namespace}")).collect()
    }

    fn normalise(&self, name: &str) -> String {
        name.to_lowercase()
    }
}
