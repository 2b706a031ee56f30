//! Which fields a form has, which it surely lacks, and which it requires.

use std::rc::Rc;

use naksh_model::{DefId, DefKind, Expr, Facts, Flags, LangItem, Name, Space, Visibility};

use super::forms::{Bound, Change, Data, Form, Reading};
use super::structure::{Known, Standard};
use crate::families::is_among;
use crate::resolver::types::DefRef;
use crate::resolver::{Resolver, Sense};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field {
    pub form: Form,
    pub def: Option<DefRef>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Field(Field),
    Unknown,
    Absent,
}

/// The name of a field, and whether a value must have it.
pub type Listing = Vec<(Rc<str>, bool)>;

const UNTYPED: Presence = Presence::Field(Field { form: Form::UNKNOWN, def: None });

fn is_member(facts: &Facts, id: DefId, is_static: bool) -> bool {
    !matches!(facts[id].kind, DefKind::Generic | DefKind::Constructor | DefKind::Type)
        && facts[id].flags.contains(Flags::STATIC) == is_static
}

impl Resolver<'_> {
    pub(super) fn field(&mut self, form: Form, name: &str) -> Presence {
        if self.is_opaque(form) {
            return Presence::Unknown;
        }
        match self.step(|this| this.find_field(form, name)) {
            Some(Presence::Absent) => self.standard_member(Standard::Object, name),
            found => found.unwrap_or(Presence::Unknown),
        }
    }

    fn find_field(&mut self, form: Form, name: &str) -> Presence {
        match self.data(form) {
            Data::Unknown | Data::Function(..) | Data::Component(_) | Data::Provider(_) => Presence::Unknown,
            Data::Primitive(primitive) | Data::Literal(primitive, _) => {
                self.standard_field(Standard::Primitive(primitive), &[], name)
            }
            Data::Array(item) => self.standard_field(Standard::Array, &[item], name),
            Data::Tuple { parts, .. } => {
                let item = self.any_of(parts.to_vec());
                self.standard_field(Standard::Array, &[item], name)
            }
            Data::Promise(value) => self.standard_field(Standard::Promise, &[value], name),
            Data::Listed(members) if is_among(members, name) => UNTYPED,
            Data::Listed(_) => Presence::Absent,
            Data::Object(def, bound) => self.field_of_object(def, &bound, name),
            Data::Statics(def) => self.static_field(def, name),
            Data::Record { keys, value } => match self.keys_of(keys) {
                Some(keys) if keys.iter().all(|key| **key != *name) => Presence::Absent,
                None if name == LangItem::Index.text() => UNTYPED,
                _ => Presence::Field(Field { form: value, def: None }),
            },
            Data::Changed(inner, change) => match (self.keeps(change, name), self.field(inner, name)) {
                (false, _) => Presence::Absent,
                (true, Presence::Absent) if matches!(change, Change::Only(_)) => Presence::Unknown,
                (true, found) => found,
            },
            Data::Union(parts) => {
                let found = parts.iter().map(|&part| self.field(part, name)).collect();
                self.join_fields(found, Self::any_of)
            }
            Data::Intersection(parts) => {
                let found = parts.iter().map(|&part| self.field(part, name)).collect();
                self.join_fields(found, Self::all_of)
            }
        }
    }

    fn keeps(&self, change: Change, name: &str) -> bool {
        let is_key = |keys: Form| self.keys_of(keys).is_some_and(|keys| keys.iter().any(|key| **key == *name));
        match change {
            Change::Optional | Change::Required => true,
            Change::Only(keys) => is_key(keys),
            Change::Without(keys) => !is_key(keys),
        }
    }

    /// A field is absent only if it is so from every part.
    fn join_fields(&mut self, mut found: Vec<Presence>, join: fn(&mut Self, Vec<Form>) -> Form) -> Presence {
        found.retain(|presence| *presence != Presence::Absent);
        let field_of = |presence: &Presence| if let Presence::Field(field) = presence { Some(*field) } else { None };
        let Some(first) = found.iter().find_map(field_of) else {
            return if found.is_empty() { Presence::Absent } else { Presence::Unknown };
        };
        let forms = found.iter().map(|presence| field_of(presence).map_or(Form::UNKNOWN, |field| field.form)).collect();
        Presence::Field(Field { form: join(self, forms), def: first.def })
    }

    pub(super) fn standard_member(&mut self, kind: Standard, name: &str) -> Presence {
        let Some(structure) = self.structure() else { return Presence::Unknown };
        let (owner, members) = structure.standard(kind);
        let is_index = name.starts_with(|first: char| first.is_ascii_digit());
        if is_index || is_among(members, name) || structure.is_augmented(self, owner, None) {
            return Presence::Unknown;
        }
        Presence::Absent
    }

    /// The prelude has the types of some members, and the family the names of all.
    fn standard_field(&mut self, kind: Standard, args: &[Form], name: &str) -> Presence {
        let Some(structure) = self.structure() else { return Presence::Unknown };
        let declared = self.in_prelude(self.home, Name::of(structure.standard(kind).0), Space::Type);
        if let [Sense::Defs(group)] = &declared[..] {
            let (def, bound) = (group[0].def, self.bind_forms(group[0].def, args));
            if name == LangItem::Item.text() && matches!(kind, Standard::Array) {
                return Presence::Field(Field { form: args[0], def: None });
            }
            if let Some(field) = self.own_field(def, &bound, name, false) {
                return Presence::Field(field);
            }
        }
        self.standard_member(kind, name)
    }

    fn own_field(&mut self, def: DefRef, bound: &Bound, name: &str, is_static: bool) -> Option<Field> {
        let mut defs = Vec::new();
        for &part in self.parts(def).iter() {
            let facts = self.facts(part.file);
            let named = self.def(part).body().into_iter().flat_map(|body| facts.defs_named(body, Name::of(name)));
            defs.extend(named.filter(|&id| is_member(facts, id, is_static)).map(|id| part.sibling(id)));
        }
        let &first = defs.first()?;
        Some(Field { form: self.form_of_defs(&defs, bound), def: Some(first) })
    }

    fn field_of_object(&mut self, def: DefRef, bound: &Bound, name: &str) -> Presence {
        let own = self.own_field(def, bound, name, false).map(Presence::Field);
        let is_literal = self.def(def).kind == DefKind::Object;
        if let Some(own) = own.filter(|_| !is_literal || self.def(def).bases().is_empty()) {
            return own;
        }
        let mut found = Vec::from_iter(own);
        for base in self.inherited(def, bound) {
            found.push(self.field(base, name));
        }
        // A spread may replace a key, but the bases of a type must agree.
        let found = self.join_fields(found, if is_literal { Self::any_of } else { Self::all_of });
        if found != Presence::Absent {
            return found;
        }
        if self.is_open(def) {
            return Presence::Unknown;
        }
        let is_callable = self.declares(def, LangItem::Call) || self.declares(def, LangItem::Construct);
        if is_callable { self.standard_member(Standard::Function, name) } else { Presence::Absent }
    }

    fn declares(&mut self, def: DefRef, item: LangItem) -> bool {
        self.parts(def).iter().any(|&part| {
            let facts = self.facts(part.file);
            self.def(part).body().is_some_and(|body| facts.defs_named(body, item.name()).next().is_some())
        })
    }

    /// Whether it may have members that neither it nor its bases name.
    fn is_open(&mut self, def: DefRef) -> bool {
        let is_incomplete = |part: &DefRef| {
            let part = self.def(*part);
            // What a literal takes from elsewhere is among its bases.
            part.flags.contains(Flags::INCOMPLETE) && (part.kind != DefKind::Object || part.bases().is_empty())
        };
        if self.world.is_prelude(def.file) || is_incomplete(&def) || self.declares(def, LangItem::Index) {
            return true;
        }
        self.is_merged(def)
    }

    /// Whether another file may declare it too.
    pub(super) fn is_merged(&mut self, def: DefRef) -> bool {
        if let Some(&known) = self.memo.forms.is_augmented.get(&def) {
            return known;
        }
        let name = self.spelling(def);
        let is_augmented =
            !name.is_empty() && self.structure().is_none_or(|structure| structure.is_augmented(self, name, Some(def)));
        self.memo.forms.is_augmented.insert(def, is_augmented);
        is_augmented
    }

    fn static_field(&mut self, def: DefRef, name: &str) -> Presence {
        if let Some(own) = self.own_field(def, &self.unbound(), name, true) {
            return Presence::Field(own);
        }
        if self.is_open(def) {
            return Presence::Unknown;
        }
        let base = self.def(def).bases().iter().find(|&&base| !self.is_implemented(def, base));
        if let Some(&base) = base {
            let (head, _) = self.split_callee(def.file, base);
            let base = self.value_form(def.file, head);
            return self.field(base, name);
        }
        let is_class = self.def(def).kind == DefKind::Class;
        if is_class { self.standard_member(Standard::Function, name) } else { Presence::Absent }
    }

    /// A class takes nothing from a base that it names as a type.
    pub(super) fn is_implemented(&self, def: DefRef, base: naksh_model::ExprId) -> bool {
        let facts = self.facts(def.file);
        let head = if let Expr::Apply { base, .. } = facts[base] { base } else { base };
        self.def(def).kind == DefKind::Class
            && matches!(facts[head], Expr::Name { space: Space::Type, .. } | Expr::Member { space: Space::Type, .. })
    }

    /// What a type extends, or what a literal spreads.
    pub(super) fn inherited(&mut self, def: DefRef, bound: &Bound) -> Vec<Form> {
        let mut parts = self.parts(def).to_vec();
        parts.sort_by_key(|&part| self.def(part).kind != DefKind::Class);
        let mut bases = Vec::new();
        for part in parts {
            for &base in self.def(part).bases() {
                if self.is_implemented(part, base) {
                    continue;
                }
                let (head, _) = self.split_callee(part.file, base);
                let is_named = self.facts(part.file).final_name(head).is_some();
                bases.push(match is_named.then(|| self.known_name(part.file, head)).flatten() {
                    Some(Known::Base(members)) => self.form(Data::Listed(members)),
                    _ => self.read(part.file, base, Reading::Type, bound),
                });
            }
        }
        bases
    }

    /// The fields that it is known to have. It may have more, and require more.
    pub(super) fn listing(&mut self, form: Form) -> Listing {
        self.step(|this| this.find_listing(form)).unwrap_or_default()
    }

    fn find_listing(&mut self, form: Form) -> Listing {
        let optional = |words: &str| words.split_ascii_whitespace().map(|word| (Rc::from(word), false)).collect();
        let standard = |this: &Self, kind| this.structure().map_or("", |structure| structure.standard(kind).1);
        match self.data(form) {
            Data::Object(def, bound) => {
                let mut listing = self.own_listing(def, false);
                let is_literal = self.def(def).kind == DefKind::Object;
                for base in self.inherited(def, &bound) {
                    let mut inherited = self.listing(base);
                    inherited.retain(|(name, _)| listing.iter().all(|(own, _)| own != name));
                    listing.extend(inherited.into_iter().map(|(name, is_required)| (name, is_required && !is_literal)));
                }
                listing
            }
            Data::Statics(def) => self.own_listing(def, true),
            Data::Record { keys, .. } => self.keys_of(keys).into_iter().flatten().map(|key| (key, true)).collect(),
            Data::Changed(inner, change) => {
                let mut listing = self.listing(inner);
                listing.retain(|(name, _)| self.keeps(change, name));
                for (_, is_required) in &mut listing {
                    *is_required = change == Change::Required || *is_required && change != Change::Optional;
                }
                listing
            }
            // Only what all of its parts have is left of a union under a mapped type.
            Data::Union(parts) => {
                let mut listing = self.listing(parts[0]);
                for &part in &parts[1..] {
                    let other = self.listing(part);
                    listing.retain(|field| other.contains(field));
                }
                listing
            }
            Data::Intersection(parts) => parts.iter().flat_map(|&part| self.listing(part)).collect(),
            Data::Listed(members) => optional(members),
            Data::Array(_) | Data::Tuple { .. } => optional(standard(self, Standard::Array)),
            Data::Primitive(primitive) => optional(standard(self, Standard::Primitive(primitive))),
            _ => Listing::new(),
        }
    }

    fn own_listing(&mut self, def: DefRef, is_static: bool) -> Listing {
        let mut listing = Listing::new();
        for &part in self.parts(def).iter().filter(|part| !self.world.is_prelude(part.file)) {
            let facts = self.facts(part.file);
            let mut members: Vec<DefId> =
                self.def(part).body().into_iter().flat_map(|body| facts.defs_in(body)).collect();
            members.retain(|&id| is_member(facts, id, is_static) && facts[id].visibility == Visibility::Public);
            members.dedup_by_key(|id| facts[*id].name);
            for id in members {
                let name = self.spelling(part.sibling(id));
                if LangItem::ALL.iter().all(|item| item.text() != name) {
                    // Whether a field that a parameter declares is optional, only the parameter says.
                    listing.push((name.into(), !facts[id].flags.intersects(Flags::OPTIONAL | Flags::ASSIGNED)));
                }
            }
        }
        listing.sort();
        listing
    }
}
