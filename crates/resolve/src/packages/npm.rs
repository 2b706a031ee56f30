//! `package.json`, as <https://docs.npmjs.com/cli/configuring-npm/package-json> describes it.

use naksh_model::ModuleSystem;
use serde_json::{Value, json};

use super::{Ecosystem, Manifest, Package, Source, Texts, folder_for};
use crate::manifests::node::DEPENDENCY_FIELDS;
use crate::paths;

pub(super) struct Npm;

impl Ecosystem for Npm {
    fn system(&self) -> ModuleSystem {
        ModuleSystem::Node
    }

    fn manager(&self) -> &'static str {
        "npm"
    }

    fn is_manifest(&self, path: &str) -> bool {
        paths::file_name(path) == "package.json"
    }

    fn read(&self, manifest: &mut Manifest, _: &Texts) -> Option<()> {
        let package = jsonc_parser::parse_to_serde_value::<Value>(manifest.text, &Default::default()).ok()?;
        if let Some(name) = package["name"].as_str() {
            let version = package["version"].as_str().unwrap_or_default();
            manifest.publish(name, version).is_private = package["private"] == true;
        }
        for (name, wanted) in DEPENDENCY_FIELDS.iter().filter_map(|field| package[field].as_object()).flatten() {
            let wanted = wanted.as_str().unwrap_or_default();
            let local = ["file:", "link:", "portal:"].iter().find_map(|scheme| wanted.strip_prefix(scheme));
            if let Some(path) = local.or(wanted.starts_with(['.', '/']).then_some(wanted)) {
                manifest.require(name, Some(name), Source::Path(path.to_owned()));
            } else if let Some(real) = wanted.strip_prefix("npm:") {
                let (real, version) = real.rsplit_once('@').filter(|(name, _)| !name.is_empty()).unwrap_or((real, ""));
                manifest.require(real, Some(name), Source::Registry(version.to_owned()));
            } else if wanted.contains([':', '/']) {
                manifest.require(name, None, Source::Other);
            } else {
                manifest.require(name, None, Source::Registry(wanted.to_owned()));
            }
        }
        Some(())
    }

    fn spellings(&self, package: &Package, _: &[&str]) -> Vec<String> {
        let name = &package.name;
        let after =
            |lead: &'static str| ['"', '\''].map(|quote| [quote, '/'].map(|end| format!("{lead}{quote}{name}{end}")));
        ["from ", "import ", "import(", "require("].into_iter().flat_map(after).flatten().collect()
    }

    fn offers(&self, path: &str, _: bool) -> bool {
        !path.contains(".test.") && !path.contains(".spec.")
    }

    fn signposts(&self, package: &Package, alias: Option<&str>, _: &[&str]) -> Vec<(String, String)> {
        // Without a configuration of its own, it would get the aliases of its user's.
        let above = package.folder.split('/').filter(|part| !part.is_empty()).map(|_| "../").collect::<String>();
        let mut signposts = vec![(format!("{above}jsconfig.json"), "{}".to_owned())];
        signposts.extend(alias.map(|alias| {
            (format!("{}/package.json", folder_for(alias)), json!({"dependencies": {alias: "file:.."}}).to_string())
        }));
        signposts
    }
}
