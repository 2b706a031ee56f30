//! The artifacts of Maven and Gradle, named `group:artifact`. Gradle's files are programs, so only literals are read.

use naksh_model::ModuleSystem;
use roxmltree::{Document, Node};
use toml::{Table, Value};

use super::{Ecosystem, Manifest, Package, Source, Texts, first_match, matches, pattern};
use crate::paths;

pub(super) struct Jvm;

impl Ecosystem for Jvm {
    fn system(&self) -> ModuleSystem {
        ModuleSystem::Jvm
    }

    fn manager(&self) -> &'static str {
        "maven"
    }

    fn is_manifest(&self, path: &str) -> bool {
        matches!(paths::file_name(path), "pom.xml" | "gradle.properties")
            || [".gradle", ".gradle.kts", ".versions.toml"].iter().any(|ending| path.ends_with(ending))
    }

    fn read(&self, manifest: &mut Manifest, all: &Texts) -> Option<()> {
        match paths::file_name(manifest.path) {
            "pom.xml" => return read_pom(manifest),
            name if name.ends_with(".toml") => return read_catalog(manifest),
            "build.gradle" | "build.gradle.kts" => publish_project(manifest, all),
            _ => {}
        }
        let plain = matches(pattern!(r#"["']([\w.-]+):([\w.-]+)(?::([^"':]*))?[^"'\s]*["']"#), manifest.text);
        let named = pattern!(r#"group\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["']"#);
        for [group, artifact, version] in plain.into_iter().chain(matches(named, manifest.text)) {
            manifest.require(&format!("{group}:{artifact}"), None, Source::Registry(version.to_owned()));
        }
        let depth = paths::ancestors(manifest.path).position(|folder| settings_in(folder, all).is_some());
        for [project] in matches(pattern!(r#"project\(\s*(?:path\s*[:=]\s*)?["']:([\w.:-]+)["']"#), manifest.text) {
            let path = "../".repeat(depth.unwrap_or(0)) + &project.replace(':', "/");
            manifest.require("", None, Source::Path(path));
        }
        Some(())
    }

    /// The outermost of its packages, by the usual layout.
    fn spellings(&self, _: &Package, files: &[&str]) -> Vec<String> {
        let in_sources = |path: &&str| {
            let path = format!("/{path}");
            let inner = ["/java/", "/kotlin/", "/src/"].iter().find_map(|root| Some(path.split_once(root)?.1))?;
            Some(paths::folder(inner).replace('/', ".") + ".").filter(|name| name.len() > 1)
        };
        let mut names: Vec<String> = files.iter().filter_map(in_sources).collect();
        names.sort();
        names.dedup_by(|inner, outer| inner.starts_with(outer.as_str()));
        names.iter().flat_map(|name| [format!("import {name}"), format!("import static {name}")]).collect()
    }

    fn offers(&self, path: &str, is_test: bool) -> bool {
        !path.ends_with(".kts") && (!is_test || path.contains("src/main/"))
    }

    fn has_search_paths(&self) -> bool {
        true
    }
}

fn child<'a, 'x>(node: Node<'a, 'x>, tag: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|child| child.tag_name().name() == tag)
}

fn text_of<'a>(node: Node<'a, '_>, tag: &str) -> Option<&'a str> {
    child(node, tag)?.text().map(str::trim)
}

fn read_pom(manifest: &mut Manifest) -> Option<()> {
    let document = Document::parse(manifest.text).ok()?;
    let project = document.root_element();
    let own = |tag: &str| text_of(project, tag).or_else(|| text_of(child(project, "parent")?, tag));
    let expanded = |value: Option<&str>| {
        let value = value?;
        let Some(name) = value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}')) else {
            return Some(value.to_owned());
        };
        let found = match name.strip_prefix("project.") {
            Some(tag) => own(tag.trim_start_matches("parent.")),
            None => text_of(child(project, "properties")?, name),
        };
        found.map(str::to_owned)
    };
    let name = |group, artifact| Some(format!("{}:{}", expanded(group)?, expanded(artifact)?));
    let published = name(own("groupId"), text_of(project, "artifactId"));
    manifest.publish(&published.unwrap_or_default(), &expanded(own("version")).unwrap_or_default());
    for dependency in project.descendants().filter(|node| node.tag_name().name() == "dependency") {
        if let Some(name) = name(text_of(dependency, "groupId"), text_of(dependency, "artifactId")) {
            let version = expanded(text_of(dependency, "version")).unwrap_or_default();
            manifest.require(&name, None, Source::Registry(version));
        }
    }
    Some(())
}

fn read_catalog(manifest: &mut Manifest) -> Option<()> {
    let table: Table = manifest.text.parse().ok()?;
    for library in table.get("libraries").and_then(Value::as_table).into_iter().flat_map(Table::values) {
        let text = |key: &str| library.get(key).and_then(Value::as_str);
        let parts: Vec<&str> = match library.as_str().or(text("module")) {
            Some(module) => module.split(':').collect(),
            None => text("group").into_iter().chain(text("name")).collect(),
        };
        if let [group, artifact, ref rest @ ..] = parts[..] {
            let version = rest.first().copied().or(text("version")).unwrap_or_default();
            manifest.require(&format!("{group}:{artifact}"), None, Source::Registry(version.to_owned()));
        }
    }
    Some(())
}

fn settings_in<'t>(folder: &str, all: &Texts<'t>) -> Option<&'t str> {
    ["settings.gradle", "settings.gradle.kts"].iter().find_map(|name| all.get(&*paths::join(folder, name)).copied())
}

fn publish_project(manifest: &mut Manifest, all: &Texts) {
    let folder = paths::folder(manifest.path);
    let names = ["build.gradle", "build.gradle.kts", "gradle.properties"];
    let around = paths::ancestors(manifest.path).flat_map(|folder| names.map(|name| paths::join(folder, name)));
    let around: Vec<&str> = around.filter_map(|path| all.get(&*path).copied()).collect();
    let setting = |pattern| around.iter().find_map(|text| first_match(pattern, text));
    let group = setting(pattern!(r#"(?mi)^\s*group(?:Id)?\s*[= ]\s*["']?([\w-]+(?:\.[\w-]+)*)["']?\s*$"#));
    let version = setting(pattern!(r#"(?mi)^\s*version(?:_name)?\s*[= ]\s*["']?(\d[\w.-]*)["']?\s*$"#));
    let root_name = || first_match(pattern!(r#"rootProject\.name\s*=\s*["']([^"']+)["']"#), settings_in(folder, all)?);
    let artifact = first_match(pattern!(r#"\bartifactId\s*[= (]\s*["']([\w.-]+)["']"#), manifest.text)
        .or_else(root_name)
        .or((!folder.is_empty()).then(|| paths::file_name(folder)));
    let name = group.zip(artifact).map(|(group, artifact)| format!("{group}:{artifact}"));
    manifest.publish(&name.unwrap_or_default(), version.unwrap_or_default());
}

#[cfg(test)]
mod tests {
    use super::{Ecosystem, Jvm, Package};

    #[test]
    fn a_source_root_is_a_whole_folder_name() {
        for path in ["rxjava/src/main/java/io/rx/A.java", "src/io/rx/A.java", "websrc/rxkotlin/src/io/rx/A.kt"] {
            assert_eq!(Jvm.spellings(&Package::default(), &[path])[0], "import io.rx.", "{path}");
        }
    }
}
