//! `Cargo.toml`, as <https://doc.rust-lang.org/cargo/reference/specifying-dependencies.html> describes it.

use naksh_model::ModuleSystem;
use toml::{Table, Value};

use super::{Ecosystem, Manifest, Package, Source, Texts, folder_for};
use crate::manifests::cargo::dependencies;
use crate::paths;

pub(super) struct Cargo;

impl Ecosystem for Cargo {
    fn system(&self) -> ModuleSystem {
        ModuleSystem::Cargo
    }

    fn manager(&self) -> &'static str {
        "cargo"
    }

    fn is_manifest(&self, path: &str) -> bool {
        paths::file_name(path) == "Cargo.toml"
    }

    fn read(&self, manifest: &mut Manifest, all: &Texts) -> Option<()> {
        let table: Table = manifest.text.parse().ok()?;
        let path = manifest.path;
        let field = |key: &str| {
            let value = table.get("package")?.get(key)?;
            if value.get("workspace").is_some() { inherited(path, key, all) } else { Some(value.clone()) }
        };
        if let Some(Value::String(name)) = field("name") {
            let version = field("version");
            let package = manifest.publish(&name, version.as_ref().and_then(Value::as_str).unwrap_or_default());
            package.is_private = field("publish") == Some(Value::Boolean(false));
            package.entry = table.get("lib").and_then(|lib| lib.get("path")?.as_str()).unwrap_or("src/lib.rs").into();
        }
        let patches = table.get("patch").and_then(Value::as_table).into_iter().flat_map(Table::values);
        let patches = patches.filter_map(Value::as_table).flatten();
        // One that is inherited is required by the workspace's own manifest.
        for (name, wanted) in dependencies(&table).chain(patches).filter(|(_, it)| it.get("workspace").is_none()) {
            let text = |key: &str| wanted.get(key).and_then(Value::as_str);
            let source = match (text("path"), text("git")) {
                (Some(path), _) => Source::Path(path.to_owned()),
                (None, Some(_)) => Source::Other,
                _ => Source::Registry(wanted.as_str().or(text("version")).unwrap_or_default().to_owned()),
            };
            manifest.require(text("package").unwrap_or(name), text("package").map(|_| name.as_str()), source);
        }
        Some(())
    }

    /// A crate that is not declared cannot be named.
    fn spellings(&self, _: &Package, _: &[&str]) -> Vec<String> {
        Vec::new()
    }

    fn offers(&self, path: &str, _: bool) -> bool {
        !["tests/", "examples/", "benches/"].iter().any(|folder| path.starts_with(folder))
    }

    fn signposts(&self, package: &Package, alias: Option<&str>, _: &[&str]) -> Vec<(String, String)> {
        let signpost = |alias: &str| {
            let library = Value::from(format!("../{}", package.entry));
            let text = format!("[lib]\nname = {}\npath = {library}\n", Value::from(alias));
            (format!("{}/Cargo.toml", folder_for(alias)), text)
        };
        alias.map(signpost).into_iter().collect()
    }
}

/// What the workspace around the manifest at `path` gives its packages.
fn inherited(path: &str, key: &str, all: &Texts) -> Option<Value> {
    paths::ancestors(path).find_map(|folder| {
        let table: Table = all.get(&*paths::join(folder, "Cargo.toml"))?.parse().ok()?;
        table.get("workspace")?.get("package")?.get(key).cloned()
    })
}
