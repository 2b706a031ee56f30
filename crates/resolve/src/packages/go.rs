//! Go's modules, as <https://go.dev/ref/mod> describes them.

use naksh_model::ModuleSystem;

use super::{Ecosystem, Manifest, Package, Source, Texts, folder_for};
use crate::manifests::go::directives;
use crate::paths;

pub(super) struct Go;

impl Ecosystem for Go {
    fn system(&self) -> ModuleSystem {
        ModuleSystem::Go
    }

    fn manager(&self) -> &'static str {
        "gomod"
    }

    fn is_manifest(&self, path: &str) -> bool {
        paths::file_name(path) == "go.mod"
    }

    fn read(&self, manifest: &mut Manifest, _: &Texts) -> Option<()> {
        let directives = directives(manifest.text);
        let replacement = |module: &str| {
            let words = directives.iter().find(|words| words.starts_with(&["replace", module]))?;
            words.iter().skip_while(|word| **word != "=>").nth(1).copied()
        };
        for words in &directives {
            match words[..] {
                ["module", module] => _ = manifest.publish(module, ""),
                // A major version is a part of the module's path.
                ["require", module, ..] => match replacement(module) {
                    Some(path) if path.starts_with(['.', '/']) => {
                        manifest.require(module, Some(module), Source::Path(path.to_owned()))
                    }
                    Some(other) => manifest.require(other, Some(module), Source::Other),
                    None => manifest.require(module, None, Source::Other),
                },
                _ => {}
            }
        }
        (directives.is_empty() || directives.iter().any(|words| words.first() == Some(&"module"))).then_some(())
    }

    fn spellings(&self, package: &Package, _: &[&str]) -> Vec<String> {
        ['"', '/'].map(|end| format!("\"{}{end}", package.name)).into()
    }

    fn offers(&self, path: &str, _: bool) -> bool {
        !path.ends_with("_test.go") && !path.starts_with("vendor/")
    }

    fn signposts(&self, _: &Package, alias: Option<&str>, _: &[&str]) -> Vec<(String, String)> {
        let signpost = |alias| (format!("{}/go.mod", folder_for(alias)), format!("module _\nreplace {alias} => ..\n"));
        alias.map(signpost).into_iter().collect()
    }

    fn imports_by_address(&self) -> bool {
        true
    }
}
