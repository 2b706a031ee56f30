//! The jars of a Gradle project. Its build files are programs, so they are only searched for coordinates.
//!
//! Gradle takes the highest version that anything asks for, and has it in its cache after a build. So a version is
//! exact where the cache holds no higher one.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use toml::{Table, Value};

use super::maven::{Dependency, Repositories};
use super::{ClassPath, Jar, MOST_JARS, release_of};
use crate::Machine;

const BUILD_FILES: [&str; 3] = ["build.gradle", "build.gradle.kts", "gradle.lockfile"];
/// What stands before the release of Java that a build asks for.
const RELEASES: [&str; 5] =
    ["JavaLanguageVersion.of(", "JavaVersion.VERSION_", "jvmToolchain(", "sourceCompatibility =", "release.set("];

/// `group:artifact`, perhaps with `:version`.
fn coordinates(written: &str) -> Option<Dependency> {
    let mut parts = written.split(':');
    let is_name =
        |part: &&str| !part.is_empty() && part.chars().all(|letter| letter.is_alphanumeric() || "._-".contains(letter));
    let group = parts.next().filter(is_name)?.to_owned();
    let artifact = parts.next().filter(is_name)?.to_owned();
    Some(Dependency { group, artifact, version: parts.next().unwrap_or_default().to_owned(), ..Dependency::default() })
}

/// <https://docs.gradle.org/current/userguide/version_catalogs.html>
fn in_catalog(text: &str) -> Vec<Dependency> {
    let catalog: Table = text.parse().unwrap_or_default();
    let read = |entry: &Value| {
        let field = |key: &str| entry.get(key).and_then(Value::as_str);
        let named = || Some(format!("{}:{}", field("group")?, field("name")?));
        let mut library = coordinates(&entry.as_str().or_else(|| field("module")).map(str::to_owned).or_else(named)?)?;
        let shared = || catalog.get("versions")?.get(entry.get("version")?.get("ref")?.as_str()?)?.as_str();
        if let Some(version) = field("version").or_else(shared) {
            library.version = version.to_owned();
        }
        Some(library)
    };
    catalog.get("libraries").and_then(Value::as_table).into_iter().flat_map(Table::values).filter_map(read).collect()
}

pub fn class_path(machine: &Machine, repositories: &Repositories, project: &str) -> Option<ClassPath> {
    let mut class_path = ClassPath::default();
    let mut pending = VecDeque::new();
    let mut is_built = false;
    for folder in machine.within_workspace(project) {
        for text in BUILD_FILES.iter().filter_map(|name| machine.disk.manifest(&format!("{folder}/{name}"))) {
            is_built = true;
            pending.extend(text.split(['"', '\'', '\n', '=']).filter_map(coordinates));
            let releases = RELEASES.iter().flat_map(|mark| text.split(mark).skip(1));
            // One that is not written out may be any. Android has classes of its own in the place of the JDK's.
            let releases = releases.map(|rest| Some(release_of(rest.lines().next()?)).filter(|&release| release > 0));
            let android = text.contains("android").then_some(None);
            class_path.release =
                releases.chain(android).map(|release| release.unwrap_or(u64::MAX)).fold(class_path.release, u64::max);
        }
        let catalog = machine.disk.manifest(&format!("{folder}/gradle/libs.versions.toml"));
        pending.extend(catalog.iter().flat_map(|text| in_catalog(text)));
    }
    let mut seen = FxHashSet::default();
    while let Some(mut needed) = pending.pop_front().filter(|_| seen.len() < MOST_JARS) {
        if !seen.insert((needed.group.clone(), needed.artifact.clone())) {
            continue;
        }
        let versions = repositories.versions(machine, &needed);
        let Some(highest) = versions.last() else { continue };
        let is_written = needed.version.starts_with(|letter: char| letter.is_ascii_digit());
        let is_exact = if is_written { needed.version == *highest } else { versions.len() == 1 };
        if !versions.contains(&needed.version) {
            needed.version.clone_from(highest);
        }
        class_path.jars.extend(repositories.file(machine, &needed, "jar").map(|path| Jar {
            path,
            is_exact,
            is_standard: false,
        }));
        pending.extend(repositories.needs_of(machine, &needed).into_iter().flatten().filter(Dependency::is_passed_on));
    }
    is_built.then_some(class_path)
}
