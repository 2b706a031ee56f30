//! The members that a type has through its derives, and through the standard library's blanket implementations.

use naksh_model::{DefKind, Expr, Name, NameId, Position, Space};

use super::macros;
use crate::resolver::types::{DefRef, Group, Ty};
use crate::resolver::{Resolver, Sense};

/// The prelude describes what `derive(Name)` gives as the trait of this name, and what every type has as the prefix.
const DERIVED: &str = "__Derived";

pub(super) fn made_members(resolver: &mut Resolver, owner: DefRef, receiver: Ty, name: Name, via_class: bool) -> Group {
    let facts = resolver.facts(owner.file);
    let derives = facts.attributes_of(owner.id).iter().filter(|attribute| macros::is_derive(facts, attribute));
    let mut bases = Vec::new();
    for &word in derives.flat_map(|attribute| &facts[attribute.args]) {
        if let Expr::Literal { text: Some(derived), .. } = facts[word] {
            bases.push(derived_trait(resolver, owner, derived));
        }
    }
    bases.push(resolver.prelude_type(owner.file, Some(DERIVED), &[]));
    for base in bases {
        let lineage = resolver.lineage(base);
        let hits = resolver.hits_in(&lineage.ancestors, receiver, name, Space::Any, via_class);
        if !hits.is_empty() {
            return hits;
        }
    }
    Group::new()
}

/// By habit, a derive implements the trait of its own name.
fn derived_trait(resolver: &mut Resolver, owner: DefRef, derived: NameId) -> Ty {
    let named = resolver.look_up(owner.file, resolver.def(owner).scope, Position::AtEnd, derived, Space::Type);
    if let [Sense::Defs(group)] = &named[..]
        && resolver.def(group[0].def).kind == DefKind::Trait
        && !resolver.world.is_prelude(group[0].def.file)
    {
        return resolver.type_of(&named, &[]);
    }
    let described = format!("{DERIVED}{}", resolver.facts(owner.file).names.text(derived));
    resolver.prelude_type(owner.file, Some(&described), &[])
}
