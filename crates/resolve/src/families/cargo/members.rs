//! Which members a Rust type surely lacks, and which method a call surely means.
//!
//! A method may come from any trait in scope, and we read neither the standard library's nor a dependency's.

use naksh_model::{Certainty, DefKind, Expr, ExprId, Failure, Flags, LangItem, LinkKind, Name, Space, Use};

use super::STANDARD_CRATES;
use super::macros;
use super::names::{is_in_every_build, may_be_macro, places_behind};
use crate::checks::{Finding, Lack};
use crate::families::is_among;
use crate::publish::Table;
use crate::resolver::types::{DefRef, Hit, Origin, Ty, Type};
use crate::resolver::{Resolver, Sense};

/// Traits whose items are all among [`STANDARD_ITEMS`].
const PLAIN_TRAITS: &str = "Add AddAssign AsMut AsRef Binary BitAnd BitAndAssign BitOr BitOrAssign BitXor \
    BitXorAssign Borrow BorrowMut Clone Copy Debug Default Deserialize Display Div DivAssign Drop Eq Error Extend From \
    FromIterator FromStr Hash Index IndexMut Into IntoIterator LowerHex Mul MulAssign Neg Not Ord PartialEq PartialOrd \
    RefUnwindSafe Rem Send Serialize Shl Shr Sized Sub SubAssign Sync TryFrom Unpin UnwindSafe UpperHex";

/// What derives, blanket implementations, references and pointers give, and the provided items of [`PLAIN_TRAITS`].
const STANDARD_ITEMS: &str = "Error Output Owned addr align_offset as_mut as_ptr as_ref borrow borrow_mut cast \
    cast_const cast_mut cause clamp clone clone_from clone_into cmp default deref deref_mut description deserialize \
    downcast downcast_mut downcast_ref eq fmt from ge gt hash hash_slice into into_iter is is_aligned is_null le lt \
    map_addr max min ne partial_cmp provide serialize source to_owned to_string try_from try_into type_id with_addr \
    wrapping_add wrapping_byte_add wrapping_offset wrapping_sub";

/// The methods of `Option` and `Result` that the prelude leaves out.
const WRAPPER_METHODS: &str = "and and_then as_deref as_deref_mut as_mut_slice as_pin_mut as_pin_ref as_slice cloned \
    copied expect flatten get_or_insert get_or_insert_default inspect inspect_err into_err into_ok is_err is_err_and \
    is_none is_ok is_ok_and is_some iter iter_mut map_or map_or_default map_or_else or or_else reduce take_if \
    transpose unwrap_err_unchecked unwrap_unchecked unzip xor zip zip_with";

/// Types of the prelude that have no methods of their own but [`STANDARD_ITEMS`].
const POINTERS: &str = "Arc Box MutexGuard Rc";

/// The type behind all boxes and guards.
pub(super) fn pointee(resolver: &mut Resolver, mut ty: Ty) -> Ty {
    while let Type::Instance { def, args, .. } = &resolver.types[ty]
        && resolver.world.is_prelude(def.file)
        && is_among(POINTERS, resolver.spelling(*def))
    {
        ty = args.first().copied().unwrap_or(Ty::UNKNOWN);
    }
    ty
}

/// `object.name` or `object::name`, where lookup took the name for one of the standard library.
pub(super) fn missing_member(resolver: &mut Resolver, mention: &Use, object: ExprId) -> Option<Finding> {
    let receiver = resolver.value(resolver.home, object);
    let receiver = pointee(resolver, receiver);
    resolver.check_member_of(mention, object, receiver)
}

pub(super) fn certainty_of_missing_member(resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
    let receiver = resolver.value(resolver.home, lack.object);
    let receiver = if let Type::Class(instance) = resolver.types[receiver] { instance } else { receiver };
    let receiver = pointee(resolver, receiver);
    // A `where` clause can bound a parameter in ways that we do not record.
    let is_concrete = match resolver.types[receiver] {
        Type::Param(def) => resolver.def(def).kind == DefKind::Extension && is_concrete(resolver, def),
        Type::Instance { .. } => true,
        _ => false,
    };
    // Where a macro declares variables of its own, only a path means what it seems to.
    let failure = if lack.via_class { Failure::Member } else { Failure::Name };
    if !is_concrete || resolver.is_tolerated(lack.mention.at, failure) {
        return None;
    }
    if resolver.world.is_prelude(lack.owner.file) {
        return (is_left_wrapped(resolver, lack, receiver) && resolver.is_grounded(lack.object))
            .then_some(Certainty::Proven);
    }
    let is_field = !lack.via_class && lack.mention.kind != LinkKind::Call;
    let is_known = match resolver.def(lack.owner).kind {
        _ if may_have_rival(resolver, lack.owner, lack.mention.at) => false,
        // Only an enum's own body declares variants, and a trait's constants and types are seldom named so.
        DefKind::Enum if lack.via_class && is_written_as_variant(resolver, lack) => {
            macros::is_as_written(resolver, lack.owner) && !is_trait_item(resolver, lack)
        }
        DefKind::Struct | DefKind::Enum if is_field => !may_deref(resolver, lack.owner, &lack.lineage),
        DefKind::Struct | DefKind::Enum | DefKind::Trait => !is_field && has_no_unseen_item(resolver, lack),
        _ => false,
    };
    (is_known && resolver.is_grounded(lack.object)).then_some(Certainty::Proven)
}

/// Whether the member is one of what an `Option` or a `Result` holds, and not of that itself.
fn is_left_wrapped(resolver: &mut Resolver, lack: &Lack, receiver: Ty) -> bool {
    let Type::Instance { args, .. } = resolver.types.get(receiver) else { return false };
    let is_wrapper = matches!(resolver.spelling(lack.owner), "Option" | "Result");
    let Some(&held) = args.first().filter(|_| is_wrapper && !lack.via_class) else { return false };
    let name = Name::of(lack.text);
    let held = pointee(resolver, held);
    let held = resolver.apparent(held);
    let lineage = resolver.lineage(held);
    if resolver.declaration_in(&lineage, name).is_none_or(|member| resolver.world.is_prelude(member.file)) {
        return false;
    }
    let is_standard = is_among(WRAPPER_METHODS, lack.text) || is_among(STANDARD_ITEMS, lack.text);
    let dialect = resolver.dialect(resolver.home);
    let is_of_trait = !resolver.publishers(Table::InterfaceMethod.entry_in(dialect, name)).is_empty();
    let is_own = resolver.declaration_in(&lineage, name).and_then(|member| resolver.container(member));
    lack.mention.kind != LinkKind::Call
        || !is_standard
            && !is_of_trait
            && is_own.is_some_and(|holder| resolver.def(holder).bases().is_empty())
            && !may_see_outside_trait(resolver, lack.mention)
}

fn is_concrete(resolver: &mut Resolver, extension: DefRef) -> bool {
    let extended = resolver.extended_type(extension);
    matches!(resolver.types[extended], Type::Instance { .. })
}

fn is_written_as_variant(resolver: &Resolver, lack: &Lack) -> bool {
    let facts = resolver.facts(resolver.home);
    let is_type = matches!(facts[resolver.head_of(lack.mention)], Expr::Member { space: Space::Type, .. });
    !is_type && lack.text.starts_with(char::is_uppercase) && lack.text.contains(char::is_lowercase)
}

fn is_trait_item(resolver: &mut Resolver, lack: &Lack) -> bool {
    let entry = Table::InterfaceMethod.entry_in(resolver.dialect(resolver.home), Name::of(lack.text));
    !resolver.publishers(entry).is_empty() || macros::is_in_macro(resolver, Name::of(lack.text))
}

/// Code for one system may mean the type of that name for the same system, where we have taken another's.
pub(super) fn may_have_rival(resolver: &mut Resolver, ty: DefRef, at: u32) -> bool {
    has_namesake(resolver, ty) && !is_in_every_build(resolver, at)
}

/// Whether another file declares the name too, or `cfg` leaves room for another of it.
pub(super) fn has_namesake(resolver: &mut Resolver, ty: DefRef) -> bool {
    let Some(name) = resolver.name_of(ty) else { return true };
    macros::is_for_some_builds(resolver.facts(ty.file), ty.id)
        || resolver.publishers(Table::Declared.entry(name)).len() > 1
}

/// Whether a macro may implement anything for the type.
pub(super) fn is_extended_unseen(resolver: &mut Resolver, ty: DefRef) -> bool {
    macros::may_grow(resolver.facts(ty.file), ty.id)
        || resolver.name_of(ty).is_none_or(|name| macros::is_in_macro(resolver, name))
}

pub(super) fn may_deref(resolver: &mut Resolver, ty: DefRef, lineage: &crate::resolver::lineage::Lineage) -> bool {
    let deref = Some(Name::of("Deref"));
    lineage.outside.contains(&deref)
        || resolver.declaration_in(lineage, Name::of("Target")).is_some()
        || lineage.has_unknown
        || is_extended_unseen(resolver, ty)
}

fn is_plain_trait(base: &Option<Name>) -> bool {
    PLAIN_TRAITS.split(' ').any(|plain| *base == Some(Name::of(plain)))
}

fn has_no_unseen_item(resolver: &mut Resolver, lack: &Lack) -> bool {
    let name = Name::of(lack.text);
    if is_among(STANDARD_ITEMS, lack.text) || may_deref(resolver, lack.owner, &lack.lineage) {
        return false;
    }

    if !lack.lineage.outside.iter().all(is_plain_trait) {
        return false;
    }
    for body in lack.lineage.ancestors.iter().map(|ancestor| ancestor.def) {
        let is_open = match resolver.world.is_prelude(body.file) {
            true => !is_plain_trait(&resolver.name_of(body)),
            false => {
                macros::may_grow(resolver.facts(body.file), body.id)
                    || resolver.declared_by(body, LangItem::Expansion.name()).is_some()
            }
        };
        if is_open {
            return false;
        }
    }
    // A trait of the workspace may be implemented for all types, and a block may name the type by an alias.
    let dialect = resolver.dialect(resolver.home);
    for &file in resolver.publishers(Table::InterfaceMethod.entry_in(dialect, name)) {
        let facts = resolver.facts(file);
        let items = facts.def_ids().filter(|&id| facts.name_of(id) == Some(name));
        let traits = items.filter_map(|id| facts.container(id)).filter(|&holder| facts[holder].kind == DefKind::Trait);
        if traits.filter_map(|id| facts.name_of(id)).any(|base| macros::is_in_macro(resolver, base)) {
            return false;
        }
    }
    for method in resolver.published(Table::AddedMember.entry_in(dialect, name)) {
        let extended = resolver.container(method).map_or(Ty::UNKNOWN, |extension| resolver.extended_type(extension));
        match resolver.types[extended] {
            Type::Instance { def, .. } if def != lack.owner => {}
            Type::Outside(_) | Type::Tuple(_) => {}
            _ => return false,
        }
    }
    !is_in_aliased_block(resolver, lack) && !may_see_outside_trait(resolver, lack.mention)
}

/// Constants and types of a block are not published by name, and its type may be written as an alias.
fn is_in_aliased_block(resolver: &mut Resolver, lack: &Lack) -> bool {
    let facts = resolver.facts(resolver.home);
    let written = facts.final_name(lack.object);
    lack.via_class
        && lack.mention.kind != LinkKind::Call
        && written.is_some_and(|written| written != resolver.spelling(lack.owner))
}

/// Whether a dependency's trait may be in scope for its methods. Such a trait is imported and then never named.
fn may_see_outside_trait(resolver: &mut Resolver, mention: &Use) -> bool {
    let (home, facts) = (resolver.home, resolver.facts(resolver.home));
    let mut scopes: Vec<_> = facts.globs.iter().map(|glob| glob.scope).collect();
    scopes.extend(facts.defs.iter().filter(|def| def.kind == DefKind::Alias).map(|def| def.scope));
    scopes.sort_unstable();
    scopes.dedup();
    let is_around = |&scope: &_| {
        let owner = facts.scope_chain(scope).find_map(|scope| facts[scope].owner);
        owner.is_none_or(|owner| facts[owner].span.contains(mention.at))
    };
    for scope in scopes.into_iter().filter(is_around) {
        let Some(places) = places_behind(resolver, (home, scope)) else { return true };
        for (file, scope) in places {
            if resolver.is_library(file) {
                return true;
            }
            let importing = resolver.facts(file);
            for id in importing.defs_in(scope).filter(|&id| importing[id].kind == DefKind::Alias) {
                if may_be_outside_trait(resolver, DefRef { file, id }) {
                    return true;
                }
            }
        }
    }
    false
}

fn may_be_outside_trait(resolver: &mut Resolver, import: DefRef) -> bool {
    let (facts, def) = (resolver.facts(import.file), resolver.def(import));
    let (Some(target), Some(name)) = (def.value, def.name) else { return false };
    let Some(text) = facts.final_name(target).filter(|text| text.starts_with(char::is_uppercase)) else { return false };
    let is_named_again = |mention: &Use| mention.name == name && mention.kind != LinkKind::Import;
    if is_among(PLAIN_TRAITS, text) || import.file == resolver.home && facts.uses.iter().any(is_named_again) {
        return false;
    }
    resolver.depend_on(import.file, |id| id.join(facts.names.name(name)));
    match &resolver.meaning(import.file, target, Space::Any)[..] {
        [Sense::Value(ty)] => match resolver.origin_of(*ty) {
            Some(Origin::Package(Some(package))) => {
                !STANDARD_CRATES.contains(&&*resolver.packages[usize::from(package)])
            }
            _ => true,
        },
        // What we could not follow may be one, unless it is a fault.
        [Sense::Doubt(doubt)] => *doubt != naksh_model::Doubt::UnresolvedImport || resolver.sight.is_some(),
        [Sense::Defs(group)] => {
            group.iter().any(|hit| resolver.is_library(hit.def.file) && resolver.def(hit.def).kind == DefKind::Trait)
        }
        _ => false,
    }
}

/// Whether the compiler takes the same definition for the member that `mention` names.
pub(super) fn is_surely_meant(resolver: &mut Resolver, mention: &Use, meant: DefRef) -> bool {
    let facts = resolver.facts(resolver.home);
    let head = resolver.head_of(mention);
    if mention.kind == LinkKind::Import && may_be_macro(resolver, facts.names.name(mention.name)) {
        return false;
    }
    if !macros::is_as_written(resolver, meant) || !resolver.is_grounded(head) {
        return false;
    }
    let holder = resolver.container(meant).filter(|&holder| resolver.def(holder).kind.has_members());
    let Some(holder) = holder.filter(|_| resolver.def(meant).kind != DefKind::Variant) else { return true };
    let Expr::Member { object, .. } = facts[head] else { return true };
    let receiver = resolver.value(resolver.home, object);
    let is_path = matches!(resolver.types[receiver], Type::Class(_));
    let instance = if let Type::Class(instance) = resolver.types[receiver] { instance } else { receiver };
    let instance = resolver.apparent(instance);
    let behind = pointee(resolver, instance);
    let behind = resolver.apparent(behind);
    let Type::Instance { def: owner, .. } = resolver.types[behind] else { return false };
    if resolver.world.is_prelude(owner.file) || may_have_rival(resolver, owner, mention.at) {
        return false;
    }
    let lineage = resolver.lineage(behind);
    if !lineage.ancestors.iter().any(|ancestor| ancestor.def == holder) {
        return false;
    }
    let is_inherent = resolver.def(holder).kind != DefKind::Trait && resolver.def(holder).bases().is_empty();
    if is_inherent && is_path {
        return true;
    }
    // A trait's method is taken where it fits the receiver sooner, or where the type's own is no method or is private.
    let is_standard = |def: DefRef| resolver.world.is_prelude(def.file);
    let has_plain_traits = lineage.outside.iter().all(is_plain_trait)
        && lineage.ancestors.iter().all(|body| !is_standard(body.def) || is_plain_trait(&resolver.name_of(body.def)));
    let text = facts.names.text(mention.name);
    let is_callable = resolver.def(meant).kind.is_callable();
    let is_method = resolver.def(meant).flags.contains(Flags::RECEIVER);
    has_plain_traits
        && !is_among(STANDARD_ITEMS, text)
        && (is_method || is_path || !is_callable)
        && !may_deref(resolver, owner, &lineage)
}

pub(super) fn certainty_of_misfit(resolver: &mut Resolver, call: &Use, callee: Hit) -> Certainty {
    let facts = resolver.facts(resolver.home);
    let is_named = match resolver.meaning(resolver.home, resolver.head_of(call), Space::Any).first() {
        Some(Sense::Defs(group)) => group.iter().any(|hit| hit.def == callee.def),
        _ => facts.names.text(call.name) == "Self",
    };
    if is_named && is_surely_meant(resolver, call, callee.def) { Certainty::Proven } else { Certainty::IfOnceSound }
}
