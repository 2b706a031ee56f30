//! Which names `from module import *` brings: <https://docs.python.org/3/reference/simple_stmts.html#import>.

use naksh_model::{Expr, Facts, FileId, Name, ScopeId};

use crate::publish::{Publication, Table};
use crate::resolver::Resolver;

const ALL: &str = "__all__";

enum Offer {
    /// Every name that does not begin with an underscore.
    Public,
    Listed(Vec<Name>),
    /// `__all__` is computed, or added to.
    Unknown,
}

fn offer(facts: &Facts) -> Offer {
    let mut bindings = facts.defs_named(ScopeId::FILE, Name::of(ALL));
    let Some(only) = bindings.next() else { return Offer::Public };
    let mentions = facts.uses.iter().filter(|mention| Some(mention.name) == facts[only].name);
    if bindings.next().is_some() || mentions.count() > 1 {
        return Offer::Unknown;
    }
    let Some(Expr::Keyed { entries, .. }) = facts[only].value.map(|value| facts[value]) else { return Offer::Unknown };
    let listed: Option<Vec<Name>> = facts[entries].iter().map(|&entry| facts.string(entry).map(Name::of)).collect();
    listed.map_or(Offer::Unknown, Offer::Listed)
}

fn entry(file: Name) -> Name {
    Table::Names.entry(file).join(Name::of(ALL))
}

pub(super) fn publish(publication: &mut Publication) {
    let digest = match offer(publication.facts) {
        Offer::Public => return,
        Offer::Listed(names) => names.into_iter().fold(Name::of(ALL), Name::join).short() | 1,
        Offer::Unknown => 1,
    };
    publication.add(entry(Name::of(publication.path)), digest);
}

pub(super) fn takes(resolver: &mut Resolver, file: FileId, name: Name) -> bool {
    let facts = resolver.facts(file);
    resolver.depend_on(file, entry);
    resolver.depend_on(file, |id| id.join(name));
    let declared = facts.defs_named(ScopeId::FILE, name).next().and_then(|id| facts[id].name);
    if declared.is_none() && facts.globs.is_empty() {
        return true;
    }
    match offer(facts) {
        Offer::Public => declared.is_none_or(|own| !facts.names.text(own).starts_with('_')),
        Offer::Listed(names) => names.contains(&name),
        Offer::Unknown => true,
    }
}
