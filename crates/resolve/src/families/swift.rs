//! Swift. All files share one namespace, of which each sees what its own target and those that it imports declare.

use naksh_model::{Facts, FileId, Flags, LangItem, Name, ScopeId, Visibility};

use super::{Family, Rules};
use crate::checks::ClassRules;
use crate::manifests::Entry;
use crate::publish::{EXISTS, Publication, Table};
use crate::resolver::Resolver;
use crate::resolver::scopes::prefer;
use crate::resolver::types::{DefRef, Group, Hit};

/// The attributes of the language that add no members. Any other may be a macro.
const PLAIN_ATTRIBUTES: [&str; 8] = [
    "available",
    "frozen",
    "MainActor",
    "usableFromInline",
    "preconcurrency",
    "main",
    "propertyWrapper",
    "resultBuilder",
];

pub(super) struct Swift;

impl Family for Swift {
    fn rules(&self) -> &'static Rules {
        &Rules {
            shares_root_namespace: true,
            libraries_share_namespaces: true,
            statics_apart: true,
            conforms_retroactively: true,
            checks_types: true,
            ..Rules::PLAIN
        }
    }

    fn project_entry(&self) -> Option<Name> {
        Some(Entry::SwiftTargets.whole())
    }

    fn publish(&self, publication: &mut Publication) {
        let facts = publication.facts;
        let mut digest = Name::tag(0);
        for (module, is_passed_on) in imports(facts) {
            digest = digest.join(Name::of(module));
            if is_passed_on {
                publication.add(Table::Global.entry_in(publication.dialect, Name::of(module)), EXISTS);
            }
        }
        publication.add(Table::Names.entry(Name::of(publication.path)), digest.short() | 1);
    }

    fn visible_in_namespace(
        &self,
        resolver: &mut Resolver,
        asker: FileId,
        _: Name,
        _: Name,
        declared: Group,
    ) -> Option<Group> {
        let mut hits = resolver.without_private(asker, declared);
        let Some(own) = module_of(resolver, asker) else { return Some(hits) };
        hits.retain(|hit| {
            module_of(resolver, hit.def.file).is_none_or(|module| module == own || is_imported(resolver, asker, module))
        });
        // A module's own type hides an imported one. Functions overload each other.
        if !hits.iter().any(|hit| resolver.def(hit.def).kind.is_callable()) {
            prefer(&mut hits, |hit: &Hit| module_of(resolver, hit.def.file) == Some(own));
        }
        Some(hits)
    }

    fn class_rules(&self) -> Option<&ClassRules> {
        Some(&ClassRules {
            extensions_take_calls: true,
            extensions_take_reads: true,
            inherits_constructors: true,
            overrides_say_so: true,
            async_colours_callers: true,
            ..ClassRules::PLAIN
        })
    }

    fn may_make(&self, resolver: &mut Resolver, holder: DefRef, text: &str) -> bool {
        let facts = resolver.facts(holder.file);
        let mut attributes = facts.attributes_of(holder.id).iter().map(|attribute| facts.names.text(attribute.name));
        // A wrapped property has its storage and its projection under such names.
        text.starts_with(['$', '_']) || attributes.any(|name| !PLAIN_ATTRIBUTES.contains(&name))
    }

    fn is_within(&self, resolver: &mut Resolver, _: u32, def: DefRef, region: Visibility) -> bool {
        region != Visibility::File || def.file == resolver.home
    }
}

fn module_of<'w>(resolver: &Resolver<'w>, file: FileId) -> Option<&'w str> {
    resolver.world.manifests().swift.module_of(resolver.path(file))
}

/// The modules that a file imports, each with whether it passes that on to its own importers.
fn imports(facts: &Facts) -> impl Iterator<Item = (&str, bool)> {
    let declared = facts.defs_named(ScopeId::FILE, LangItem::Import.name()).map(|id| &facts[id]);
    declared.filter_map(|def| Some((facts.final_name(def.value?)?, def.flags.contains(Flags::EXPORTED))))
}

fn is_imported(resolver: &mut Resolver, file: FileId, module: &str) -> bool {
    resolver.depend_on(file, |id| Table::Names.entry(id));
    imports(resolver.facts(file)).any(|(imported, _)| imported == module)
        || !resolver.publishers(Table::Global.entry_in(resolver.dialect(file), Name::of(module))).is_empty()
}
