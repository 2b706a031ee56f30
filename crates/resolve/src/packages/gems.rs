//! Ruby's gems. Their manifests are programs, so only literals are read.

use naksh_model::ModuleSystem;

use super::{Ecosystem, Manifest, Package, Source, Texts, first_match, matches, pattern};
use crate::paths;

pub(super) struct Gems;

impl Ecosystem for Gems {
    fn system(&self) -> ModuleSystem {
        ModuleSystem::Ruby
    }

    fn manager(&self) -> &'static str {
        "gem"
    }

    fn is_manifest(&self, path: &str) -> bool {
        path.ends_with(".gemspec") || paths::file_name(path) == "Gemfile"
    }

    fn read(&self, manifest: &mut Manifest, _: &Texts) -> Option<()> {
        let text = manifest.text;
        if let Some(stem) = paths::file_name(manifest.path).strip_suffix(".gemspec") {
            let name = first_match(pattern!(r#"\.name\s*=\s*["']([\w.-]+)["']"#), text).unwrap_or(stem);
            manifest
                .publish(name, first_match(pattern!(r#"\.version\s*=\s*["'](\d[\w.]*)"#), text).unwrap_or_default());
        }
        for [name, rest] in
            matches(pattern!(r#"(?m)^\s*(?:gem|\w+\.add_\w*dependency)[ (]*["']([\w.-]+)["'](.*)"#), text)
        {
            let version = first_match(pattern!(r#"^\s*,\s*["']([^"']+)"#), rest).unwrap_or_default();
            let source = match first_match(pattern!(r#"path(?::|\s*=>)\s*["']([^"']+)"#), rest) {
                Some(path) => Source::Path(path.to_owned()),
                None => Source::Registry(version.to_owned()),
            };
            manifest.require(name, None, source);
        }
        Some(())
    }

    fn spellings(&self, package: &Package, _: &[&str]) -> Vec<String> {
        ['"', '\''].map(|quote| format!("require {quote}{}", package.name)).into()
    }

    fn offers(&self, path: &str, _: bool) -> bool {
        path.starts_with("lib/") || path.starts_with("app/")
    }
}
