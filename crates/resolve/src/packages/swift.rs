//! `Package.swift`. It is a program, so only literals are read.

use naksh_model::ModuleSystem;

use super::{Ecosystem, Manifest, Package, Source, Texts, first_match, matches, pattern};
use crate::paths;

pub(super) struct Swift;

impl Ecosystem for Swift {
    fn system(&self) -> ModuleSystem {
        ModuleSystem::Swift
    }

    fn manager(&self) -> &'static str {
        "swift"
    }

    fn is_manifest(&self, path: &str) -> bool {
        paths::file_name(path) == "Package.swift"
    }

    fn read(&self, manifest: &mut Manifest, _: &Texts) -> Option<()> {
        let text = manifest.text;
        let name = first_match(pattern!(r#"Package\(\s*name:\s*"([^"]+)""#), text).unwrap_or_default();
        let targets = matches(pattern!(r#"\.target\(\s*name:\s*"([^"]+)""#), text);
        manifest.publish(name, "").modules = targets.iter().map(|[name]| name.replace('-', "_")).collect();
        for [kind, place] in matches(pattern!(r#"\.package\([^()]*?(url|path):\s*"([^"]+)""#), text) {
            let name = paths::file_name(place.trim_end_matches('/')).trim_end_matches(".git");
            manifest.require(name, None, if kind == "path" { Source::Path(place.to_owned()) } else { Source::Other });
        }
        Some(())
    }

    fn spellings(&self, package: &Package, _: &[&str]) -> Vec<String> {
        package.modules.iter().map(|module| format!("import {module}\n")).collect()
    }

    fn offers(&self, path: &str, is_test: bool) -> bool {
        !is_test && !path.starts_with("Package")
    }

    fn normalise(&self, name: &str) -> String {
        name.to_lowercase()
    }
}
