//! What a file publishes so that a string in another file can find it.

use naksh_model::bindings::{Among, Bindings};
use naksh_model::{DefId, Dialect, Facts, Framework, Name};

use super::selection::{argument, given_value, may_select, value_call};
use crate::paths;
use crate::publish::{EXISTS, Publication, Table};
use crate::resolver::Resolver;
use crate::resolver::types::DefRef;

/// The parts of [`Table::Bound`], after those of [`Among`].
#[derive(Clone, Copy)]
pub(super) enum Part {
    Sign = 100,
    /// The names of made members.
    Made,
    /// The names of fixtures.
    Fixture,
    /// By file: its fixtures that are given arguments.
    Fixtures,
}

impl Part {
    pub fn entry(self, text: &str) -> Name {
        Table::Bound.entry(Name::tag(self as u64).join(Name::of(text)))
    }
}

pub(super) fn sign_of(framework: &Framework) -> Name {
    Part::Sign.entry(&framework.name)
}

/// Frameworks spell the name of a class in several cases.
pub(super) fn plain(text: &str) -> String {
    text.chars().filter(|&c| c != '_').flat_map(char::to_lowercase).collect()
}

pub(super) fn entry(dialect: &Dialect, among: Among, text: &str) -> Name {
    Table::Bound.entry_in(dialect, Name::tag(among as u64).join(Name::of(&plain(text))))
}

fn bindings_in<'f>(frameworks: &'f [Framework], dialect: &Dialect) -> impl Iterator<Item = &'f Bindings> {
    let family = dialect.modules;
    frameworks.iter().filter(move |framework| framework.family == family).flat_map(|framework| &framework.bound)
}

/// The string by which a definition goes: one that its value is given as `by`, or that its member `by` has.
pub(super) fn given_name<'f>(facts: &'f Facts, id: DefId, by: &str) -> Option<&'f str> {
    let value = match facts[id].body() {
        Some(body) => given_value(facts, facts.defs_named(body, Name::of(by)).next()?)?,
        None => argument(facts, value_call(facts, id)?.1, by)?,
    };
    facts.string(value)
}

pub(crate) fn add_entries(
    frameworks: &[Framework],
    path: &str,
    facts: &Facts,
    dialect: &Dialect,
    entries: &mut Vec<(Name, DefId)>,
) {
    for bindings in bindings_in(frameworks, dialect) {
        for rule in &bindings.known {
            if !rule.what.files.is_empty() && !rule.what.files.has_path(path) || rule.among == Among::Keys {
                continue;
            }
            for id in facts.def_ids().filter(|&id| facts[id].symbol.is_some()) {
                let name = match &rule.by {
                    Some(by) => given_name(facts, id, by),
                    None => facts[id].name.map(|name| facts.names.text(name)),
                };
                if let Some(name) = name.filter(|_| may_select(&rule.what, path, facts, id)) {
                    entries.push((entry(dialect, rule.among, name), id));
                }
            }
        }
        if let Some(fixtures) = &bindings.fixtures {
            let given = super::fixtures::declared_in(fixtures, facts).filter(|attribute| attribute.args.len > 0);
            entries.extend(given.map(|attribute| (Part::Fixtures.entry(path), attribute.def)));
        }
    }
}

/// Adds the keys that say only that something is there.
pub(crate) fn publish_signs(frameworks: &[Framework], publication: &mut Publication) {
    let Publication { path, facts, dialect, .. } = *publication;
    let symbols =
        || facts.def_ids().filter_map(|id| Some((id, facts[id].name.filter(|_| facts[id].symbol.is_some())?)));
    for framework in frameworks.iter().filter(|framework| framework.family == dialect.modules) {
        let Some(bindings) = &framework.bound else { continue };
        let has_sign =
            bindings.signs.as_ref().is_some_and(|signs| facts.names.hashes().any(|name| signs.has_name(name)));
        if has_sign || bindings.sign_files.has_path(path) {
            publication.add(sign_of(framework), EXISTS);
        }
        for rule in &bindings.made {
            for (_, name) in symbols().filter(|&(id, _)| may_select(&rule.what, path, facts, id)) {
                let Some(name) = rule.declared.read(facts.names.text(name)) else { continue };
                rule.used.iter().for_each(|used| publication.add(Part::Made.entry(&used.spell(&name)), EXISTS));
            }
        }
        for rule in bindings.known.iter().filter(|rule| rule.among == Among::Keys && rule.what.files.has_path(path)) {
            for (_, name) in symbols().filter(|&(id, _)| may_select(&rule.what, path, facts, id)) {
                publication.add(entry(dialect, Among::Keys, facts.names.text(name)), EXISTS);
            }
        }
        if let Some(fixtures) = &bindings.fixtures {
            for attribute in super::fixtures::declared_in(fixtures, facts) {
                publication.add(Part::Fixture.entry(super::fixtures::name_of(fixtures, facts, attribute)), EXISTS);
            }
        }
    }
}

impl Resolver<'_> {
    pub(super) fn known_among(&mut self, among: Among, text: &str) -> Vec<DefRef> {
        let mut found = self.published(entry(self.dialect(self.host()), among, text));
        found.dedup();
        found
    }

    /// The one class that a string such as `shop.Order` names, as `file` sees it.
    pub(super) fn class_named(&mut self, file: naksh_model::FileId, text: &str) -> Option<DefRef> {
        let name = naksh_model::last_name(text);
        let qualifier = text[..text.len() - name.len()].trim_end_matches(['.', ':', '\\']);
        let mut classes = self.known_among(Among::Classes, name);
        let folder = naksh_model::last_name(qualifier).to_lowercase();
        let is_in_folder = |this: &Self, class: &DefRef| {
            this.path(class.file).to_lowercase().split(['/', '.']).any(|part| part == folder)
        };
        if !folder.is_empty() && classes.iter().any(|class| is_in_folder(self, class)) {
            classes.retain(|class| is_in_folder(self, class));
        }
        let closeness = |class: &DefRef| paths::closeness(self.path(file), self.path(class.file));
        let nearest = classes.iter().map(closeness).max()?;
        classes.retain(|class| closeness(class) == nearest);
        // A class may be opened again in its file.
        classes.iter().all(|class| class.file == classes[0].file).then(|| classes[0])
    }
}
