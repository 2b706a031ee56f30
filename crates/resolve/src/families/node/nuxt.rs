//! What Nuxt puts in scope with no import: <https://nuxt.com/docs/guide/concepts/auto-imports>.

use naksh_model::{DefId, Facts, FileId, Flags, Name, ScopeId, Space};

use crate::manifests::Entry;
use crate::paths;
use crate::publish::Table;
use crate::resolver::types::Module;
use crate::resolver::{Meaning, Resolver};

/// The files directly in a folder of these names offer their exports.
const OFFERING: [&str; 3] = ["composables", "utils", "stores"];
/// How many of the words of a component's name may be folders.
const MAX_WORDS: usize = 5;

fn entry(folder: &str, name: Name) -> Name {
    Table::Offered.entry(Name::of(folder).join(name))
}

pub(super) fn add_entries(path: &str, facts: &Facts, entries: &mut Vec<(Name, DefId)>) {
    let folder = paths::folder(path);
    if !OFFERING.contains(&paths::file_name(folder)) {
        return;
    }
    for id in facts.defs_in(ScopeId::FILE).filter(|&id| facts[id].flags.contains(Flags::EXPORTED)) {
        // A default export goes by the name of its file.
        let is_default = facts.name_of(id) == Some(Name::of("default"));
        let stem = paths::file_name(path).split('.').next().unwrap_or_default();
        let name = if is_default { Some(Name::of(stem)) } else { facts.name_of(id) };
        entries.extend(name.map(|name| (entry(paths::folder(folder), name), id)));
    }
}

pub(super) fn auto_import(resolver: &mut Resolver, file: FileId, text: &str, space: Space) -> Meaning {
    let path = resolver.path(file);
    let Some((root, source)) = resolver.manifests(Entry::NuxtProjects.whole()).node.nuxt_around(path) else {
        return Meaning::new();
    };
    let server = paths::join(root, "server");
    let is_server = path.starts_with(&format!("{server}/"));
    let own = if is_server { vec![server] } else { source.to_vec() };
    for folder in own.iter().chain([&paths::join(root, "shared")]) {
        if let Some(&def) = resolver.published(entry(folder, Name::of(text))).first()
            && let Some(name) = resolver.name_of(def)
        {
            return resolver.export(&Module::File(def.file), name, space);
        }
    }
    if !path.ends_with(".vue") || !text.starts_with(char::is_uppercase) {
        return Meaning::new();
    }
    let name = text.strip_prefix("Lazy").unwrap_or(text);
    let found = source.iter().find_map(|folder| component(resolver, &paths::join(folder, "components"), name, name, 0));
    let Some(found) = found else { return Meaning::new() };
    resolver.member_of_module(file, &Module::File(found), "default", space)
}

/// `BaseButton` is `BaseButton.vue`, `base/Button.vue` or `base/BaseButton.vue`.
fn component(resolver: &mut Resolver, folder: &str, whole: &str, rest: &str, depth: usize) -> Option<FileId> {
    let stems = if rest.is_empty() { ["index", whole] } else { [rest, whole] };
    if let Some(file) = stems.iter().find_map(|stem| resolver.file_at(&format!("{folder}/{stem}.vue"))) {
        return Some(file);
    }
    if rest.is_empty() || depth == MAX_WORDS {
        return None;
    }
    let end = rest.char_indices().skip(1).find(|(_, c)| c.is_uppercase()).map_or(rest.len(), |(at, _)| at);
    let (word, rest) = rest.split_at(end);
    let spellings = [word.to_lowercase(), word.to_owned()];
    spellings.iter().find_map(|inner| component(resolver, &format!("{folder}/{inner}"), whole, rest, depth + 1))
}
