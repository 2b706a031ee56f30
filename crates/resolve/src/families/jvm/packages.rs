//! Whether a package of the workspace may hold more than its sources declare.

use naksh_model::Name;

use crate::manifests::{Entry, jvm};
use crate::modules::opening_scopes;
use crate::publish::{self, EXISTS, Publication, Table};
use crate::resolver::Resolver;

/// The sources of other languages and of generators, which give a class of their own name.
const OTHER_SOURCES: [&str; 10] = ["java", "scala", "groovy", "clj", "aj", "aidl", "proto", "g4", "jj", "flex"];

/// What annotation processors put before or after the name of a class, to name the one that they make.
const PREFIXES: [&str; 6] = ["Q", "Immutable", "Modifiable", "Dagger", "Auto", "Glide"];
const SUFFIXES: [&str; 12] = [
    "Impl",
    "Builder",
    "Factory",
    "Binding",
    "Directions",
    "Args",
    "Adapter",
    "Module",
    "Graph",
    "Destination",
    "Spec",
    "Provider",
];

/// The package has a file that did not parse, or whose compiler makes classes that we do not know.
const MISPARSED: Name = Name::tag(1);
/// It has a Kotlin file, whose functions Java sees in a class that no source declares.
const HAS_FACADES: Name = Name::tag(2);

pub(super) fn publish(publication: &mut Publication) {
    let Publication { path, facts, dialect, .. } = *publication;
    let innermost = opening_scopes(facts).last();
    let Some(package) = innermost.and_then(|scope| publish::namespace(path, facts, dialect, scope)) else { return };
    let entry = Table::Package.entry(package);
    publication.add(entry, EXISTS);
    if facts.has_syntax_errors || dialect.is_unchecked {
        publication.add(entry.join(MISPARSED), EXISTS);
    }
    if dialect.smart_casts {
        publication.add(entry.join(HAS_FACADES), EXISTS);
    }
}

/// `namespaces` are the package and those around it, innermost first.
pub(super) fn may_be_added_to(resolver: &mut Resolver, namespaces: &[Name], text: &str) -> bool {
    let Some(&package) = namespaces.first() else { return true };
    let entry = Table::Package.entry(package);
    if resolver.publishers(entry).is_empty() || !resolver.publishers(entry.join(MISPARSED)).is_empty() {
        return true;
    }
    let is_java = !resolver.dialect(resolver.home).smart_casts;
    if is_java && !resolver.publishers(entry.join(HAS_FACADES)).is_empty() {
        return true;
    }
    // Kotlin may import a member that a package of a library holds, and Java may import from such a package.
    let may_be_package = !text.starts_with(char::is_uppercase);
    if may_be_package && is_java && !resolver.is_declared(Entry::JvmBuild.whole()) {
        return true;
    }
    let mut groups = namespaces.iter().copied().chain([package.join(Name::of(text))]);
    groups.any(|group| resolver.is_declared(jvm::group_entry(group)))
        || resolver.is_declared(Entry::JvmGenerator.whole())
        || matches!(text, "R" | "BR" | "BuildConfig" | "Manifest" | "databinding" | "generated")
        || text.contains('_') && text.contains(char::is_lowercase)
        || looks_derived(text) && resolver.is_declared(Entry::JvmProcessor.whole())
        || has_other_source(resolver, text)
}

fn looks_derived(text: &str) -> bool {
    let has_prefix = |prefix: &&str| text.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase));
    PREFIXES.iter().any(has_prefix) || SUFFIXES.iter().any(|suffix| text.ends_with(suffix))
}

fn has_other_source(resolver: &mut Resolver, text: &str) -> bool {
    OTHER_SOURCES.iter().any(|extension| {
        let files = resolver.publishers(Table::Header.entry(Name::of(&format!("{text}.{extension}"))));
        files.iter().any(|&file| {
            resolver.depend_on(file, |id| Table::Path.entry(id));
            *extension != "java" || resolver.world.unit(file).language.is_none()
        })
    })
}
