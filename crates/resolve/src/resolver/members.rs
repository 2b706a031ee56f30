//! Finds a member of a value, a type or a module.

use naksh_model::{
    DefKind, Doubt, Expr, ExprId, FileId, Flags, LangItem, Name, NameId, Overloads, Position, ScopeId, Space,
};
use smallvec::smallvec;

use super::fit::Fit;
use super::lineage::Ancestor;
use super::scopes::{Place, prefer};
use super::types::{Bindings, DefRef, Group, Hit, Module, Outside, Ty, Type};
use super::{Meaning, Resolver, Sense, doubt};
use crate::publish::Table;

impl Resolver<'_> {
    /// `object.name` as written in `file`. Never empty.
    pub fn member_of_value(&mut self, file: FileId, object: ExprId, ty: Ty, spelled: NameId, space: Space) -> Meaning {
        let facts = self.facts(file);
        let (name, text) = (facts.names.name(spelled), facts.names.text(spelled));
        if let Some(namespace) = self.namespace_beside(file, object, ty) {
            return self.member_of_module(file, &Module::Shared(namespace), text, space);
        }
        let found = match self.types.get(ty) {
            Type::Module(module) => return self.member_of_module(file, &module, text, space),
            Type::Outside(Outside::Named { .. }) => return self.member_of_outside(file, ty, text, space),
            Type::Unknown if matches!(facts[object], Expr::Module { .. }) => return doubt(Doubt::UnresolvedImport),
            _ => {
                // Through `super`, a method still has the caller's own `this`.
                let receiver = match facts[object] {
                    Expr::Super(scope) => self.this(file, scope),
                    _ => ty,
                };
                self.member(ty, receiver, name, space)
            }
        };
        if found.is_empty() { doubt(Doubt::NoSuchMember) } else { found }
    }

    /// The namespace that `qualifier` means, where lookup has found the type of the same name.
    pub fn namespace_beside(&self, file: FileId, qualifier: ExprId, ty: Ty) -> Option<Name> {
        let Type::Class(instance) = self.types[ty] else { return None };
        let Type::Instance { def, .. } = self.types[instance] else { return None };
        let (Expr::Name { space, .. } | Expr::Member { space, .. }) = self.facts(file)[qualifier] else { return None };
        if space != Space::Any || !self.rules(file).namespaces_apart {
            return None;
        }
        Some(self.namespace_of(def.file, self.def(def).scope)?.join(self.name_of(def)?))
    }

    pub fn member_type(&mut self, ty: Ty, name: Name) -> Ty {
        let meaning = self.member(ty, ty, name, Space::Any);
        self.value_of(&meaning)
    }

    /// The type of a member that `ty` is known to declare.
    pub fn declared_member(&mut self, ty: Ty, name: Name) -> Option<Ty> {
        let meaning = self.own_member(ty, name, Space::Any);
        (!meaning.is_empty()).then(|| self.value_of(&meaning))
    }

    /// Only definitions: what the type may have from outside is left out.
    pub fn own_member(&mut self, ty: Ty, name: Name, space: Space) -> Meaning {
        let mut found = self.member(ty, ty, name, space);
        found.retain(|sense| match sense {
            Sense::Defs(group) => {
                group.retain(|hit| self.def(hit.def).kind != DefKind::Constructor);
                !group.is_empty()
            }
            _ => false,
        });
        found
    }

    /// A member as `ty` declares it, for a `receiver` that is a `ty`.
    pub fn member(&mut self, ty: Ty, receiver: Ty, name: Name, space: Space) -> Meaning {
        if ty == Ty::UNKNOWN {
            return doubt(Doubt::UnknownReceiver);
        }
        let slot = match self.answers.members.recall((ty, receiver, name, space), &self.grounds) {
            Ok(known) => return known,
            Err(slot) => slot,
        };
        self.answers.members.begin(slot, Meaning::new());
        let (found, changes_with) =
            self.with_grounds(|this| this.deeper(|this| this.find_member(ty, receiver, name, space)));
        match found.as_ref().filter(|_| !self.is_tracing()) {
            Some(found) => self.answers.members.settle(slot, found, changes_with),
            None => self.answers.members.forget(slot),
        }
        found.unwrap_or_else(|| doubt(Doubt::UnknownReceiver))
    }

    fn find_member(&mut self, ty: Ty, receiver: Ty, name: Name, space: Space) -> Meaning {
        match self.types.get(ty) {
            Type::Unknown | Type::Nothing => doubt(Doubt::UnknownReceiver),
            Type::Param(_) | Type::Projection { .. } => {
                let bound = self.apparent(ty);
                let found = self.member(bound, receiver, name, space);
                if found.is_empty() { self.member_from_below(ty, name, space) } else { found }
            }
            Type::Union(parts) => {
                let mut found = Meaning::new();
                for sense in parts.iter().flat_map(|&part| self.member(part, part, name, space)).collect::<Vec<_>>() {
                    found.extend((!found.contains(&sense)).then_some(sense));
                }
                found
            }
            Type::Intersection(parts) => self.member_of_all(&parts, receiver, name, space),
            Type::Module(module) => self.export(&module, name, space),
            Type::Tuple(parts) => {
                let item = self.types.union(parts.iter().copied());
                let list = self.prelude_type(self.home, self.dialect(self.home).tuple_type.as_deref(), &[item]);
                self.member(list, list, name, space)
            }
            Type::Function(group) => self.member_of_function(ty, &group, name, space),
            Type::Class(instance) if name == Name::of("prototype") => smallvec![Sense::Value(instance)],
            Type::Class(instance) => {
                let apparent = self.apparent(instance);
                let receiver = if let Type::Class(inner) = self.types[receiver] { inner } else { instance };
                match self.types.get(apparent) {
                    Type::Union(parts) | Type::Intersection(parts) => {
                        let classes: Vec<Ty> = parts.iter().map(|&part| self.types.class(part)).collect();
                        let is_union = matches!(self.types[apparent], Type::Union(_));
                        let classes =
                            if is_union { self.types.union(classes) } else { self.types.intersection(classes) };
                        let receiver = self.types.class(receiver);
                        self.member(classes, receiver, name, space)
                    }
                    Type::Instance { .. } => self.member_of_instance(apparent, receiver, name, space, true),
                    _ => self.member(apparent, receiver, name, space),
                }
            }
            Type::Instance { def, args, .. }
                if name == LangItem::Item.name() && self.rules(def.file).containers_are_untyped =>
            {
                smallvec![Sense::Value(args.last().copied().unwrap_or(Ty::UNKNOWN))]
            }
            Type::Outside(_) if name == LangItem::Item.name() && self.rules(self.home).containers_are_untyped => {
                doubt(Doubt::UnknownReceiver)
            }
            Type::Instance { .. } if name == LangItem::Above.name() => smallvec![Sense::Value(self.above(ty))],
            Type::Instance { .. } => self.member_of_instance(ty, receiver, name, space, false),
            Type::Outside(outside) => self.member_of_outside_value(ty, outside, name, space),
        }
    }

    fn member_of_all(&mut self, parts: &[Ty], receiver: Ty, name: Name, space: Space) -> Meaning {
        let all: Vec<Meaning> = parts.iter().map(|&part| self.member(part, receiver, name, space)).collect();
        let declared = |meaning: &&Meaning| matches!(meaning.first(), Some(Sense::Defs(_)));
        let holder_of = |meaning: &Meaning| match &meaning[..] {
            [Sense::Defs(group)] => self.container(group.first()?.def),
            _ => None,
        };
        // Where one part's definition overrides another's, it is the one that runs.
        let holders: Vec<Option<DefRef>> = all.iter().filter(declared).map(holder_of).collect();
        for (meaning, holder) in all.iter().filter(declared).zip(&holders).filter(|_| holders.len() > 1) {
            let is_overridden = holders.iter().flatten().any(|&other| {
                let other_type = self.instance(other, &[]);
                Some(other) != *holder
                    && self.lineage(other_type).ancestors.iter().any(|ancestor| Some(ancestor.def) == *holder)
            });
            if !is_overridden {
                return meaning.clone();
            }
        }
        let fallback = all.iter().find(|meaning| matches!(meaning.first(), Some(Sense::Doubt(_))));
        all.iter()
            .find(declared)
            .or(fallback)
            .or(all.iter().find(|meaning| !meaning.is_empty()))
            .cloned()
            .unwrap_or_default()
    }

    fn member_of_function(&mut self, ty: Ty, group: &Group, name: Name, space: Space) -> Meaning {
        let first = group[0];
        if name == LangItem::Result.name() {
            let result = self.result(first.def);
            return smallvec![Sense::Value(self.substitute(result, first.env))];
        }
        if name == Name::of("prototype") {
            return smallvec![Sense::Value(self.instance_of(ty))];
        }
        let made = self.instance(first.def, &[]);
        let extensions = self.extensions(made, self.name_of(first.def));
        let hits = self.hits_in(&extensions, made, name, space, true);
        if !hits.is_empty() {
            return self.settle(hits, space, Place::Type);
        }
        let is_standard =
            ["call", "apply", "bind", "name", "length", "invoke"].into_iter().any(|known| Name::of(known) == name);
        if is_standard { smallvec![Sense::Value(Ty::UNKNOWN)] } else { Meaning::new() }
    }

    fn member_of_instance(&mut self, ty: Ty, receiver: Ty, name: Name, space: Space, via_class: bool) -> Meaning {
        let Type::Instance { def, .. } = self.types[ty] else { return Meaning::new() };
        let (lineage, dialect) = (self.lineage(ty), self.dialect(def.file));
        let mut hits = self.hits_in(&lineage.ancestors, receiver, name, space, via_class);
        if hits.is_empty() && space != Space::Type && !self.is_tracing() {
            let root = self.root_type(def.file);
            let mut companions: Vec<Ty> =
                lineage.ancestors.iter().flat_map(|ancestor| self.companion(ancestor.def)).collect();
            if let Some(side) = self.rules(def.file).static_side.filter(|_| via_class) {
                let modules = lineage.ancestors.iter().filter_map(|body| self.declared_by(body.def, Name::of(side)));
                let modules: Vec<DefRef> = modules.collect();
                companions.extend(modules.into_iter().map(|module| self.instance(module, &[])));
            }
            companions.push(root);
            for other in companions {
                let bodies = self.lineage(other);
                hits.extend(self.hits_in(
                    &bodies.ancestors,
                    if other == root { receiver } else { other },
                    name,
                    space,
                    false,
                ));
            }
        }
        if hits.is_empty() && !self.is_tracing() {
            hits = self.beyond_prelude(&lineage.ancestors, receiver, name, via_class);
        }
        let found = self.settle(hits, space, Place::Type);
        if !found.is_empty() || space == Space::Type || self.is_tracing() {
            return found;
        }
        if !self.world.is_prelude(def.file) {
            let made = self.family(def.file).made_members(self, def, receiver, name, via_class);
            if !made.is_empty() {
                return smallvec![Sense::Defs(made)];
            }
        }
        let target = dialect
            .forwards_to
            .as_deref()
            .filter(|_| !via_class)
            .map(|target| self.member(ty, ty, Name::of(target), Space::Type));
        let forwarded = target.filter(|target| !target.is_empty()).map(|target| {
            let target = self.type_of(&target, &[]);
            self.member(target, target, name, space)
        });
        if let Some(found @ [Sense::Defs(_), ..]) = forwarded.as_deref() {
            return found.into();
        }
        let added = self.added_member(receiver, name, space);
        let is_dynamic = dialect.rebinding || dialect.dynamic_names;
        if !added.is_empty() {
            added
        } else if let Some(forwarded) = forwarded.filter(|forwarded| !forwarded.is_empty()) {
            forwarded
        } else if self.world.is_prelude(def.file) && ty != self.root_type(def.file)
            || !lineage.outside.is_empty() && !is_dynamic && !self.family(def.file).may_inherit_unseen(self, def, name)
        {
            let is_closed = dialect.closed_libraries && self.is_foreign(ty);
            smallvec![Sense::Value(if is_closed { self.types.outside(Outside::Value(None)) } else { Ty::UNKNOWN })]
        } else {
            Meaning::new()
        }
    }

    /// The object that stands in for the static side of a class.
    pub fn companion(&mut self, class: DefRef) -> Option<Ty> {
        let facts = self.facts(class.file);
        let body = self.def(class).body().filter(|_| self.rules(class.file).has_companions)?;
        let id = facts.defs_in(body).find(|&id| facts[id].flags.contains(Flags::SINGLETON | Flags::STATIC))?;
        Some(self.instance(class.sibling(id), &[]))
    }

    /// The members named `name` of the first of `bodies` that has any; of all of them, where methods overload.
    pub fn hits_in(&mut self, bodies: &[Ancestor], receiver: Ty, name: Name, space: Space, via_class: bool) -> Group {
        let (mut hits, mut level, mut last) = (Group::new(), 0, None);
        for body in bodies {
            level += u16::from(last.replace(body.ty).is_some_and(|earlier| earlier != body.ty));
            let (facts, holder) = (self.facts(body.def.file), self.def(body.def));
            let Some(scope) = holder.body() else { continue };
            for id in facts.defs_named(scope, name) {
                let def = &facts[id];
                let is_member = match def.kind {
                    _ if holder.kind.is_callable() => def.flags.contains(Flags::ASSIGNED),
                    DefKind::Generic | DefKind::Extension => false,
                    DefKind::Parameter => def.flags.contains(Flags::FIELD),
                    DefKind::Constructor => self.dialect(body.def.file).overloads != Overloads::Distinct,
                    // A Ruby class and its instances have separate methods. A module may serve as either.
                    DefKind::Function if self.dialect(body.def.file).reads_call => {
                        def.flags.contains(Flags::STATIC) == via_class || via_class && holder.kind == DefKind::Mixin
                    }
                    _ => {
                        !def.flags.contains(Flags::FILE_LOCAL) || body.def.file == self.home || !def.kind.is_callable()
                    }
                };
                if is_member {
                    let env = self.types.extend(body.env, &[(body.def, receiver)]);
                    let is_bound = (!via_class || def.flags.contains(Flags::STATIC)) && def.receiver().is_none();
                    hits.push(Hit { def: body.def.sibling(id), env, level, is_bound });
                }
            }
        }
        self.nearest_hits(hits, space, via_class)
    }

    fn nearest_hits(&self, mut hits: Group, space: Space, via_class: bool) -> Group {
        let Some(dialect) = hits.first().map(|hit| self.dialect(hit.def.file)) else { return hits };
        let def = |hit: &Hit| self.def(hit.def);
        if self.rules(hits[0].def.file).statics_apart {
            let has_names = self.rules(hits[0].def.file).constructors_have_names;
            let is_static = |hit: &Hit| {
                def(hit).flags.contains(Flags::STATIC) || has_names && def(hit).kind == DefKind::Constructor
            };
            prefer(&mut hits, |hit| is_static(hit) == via_class || def(hit).kind.has_members());
        }
        match space {
            Space::Type => prefer(&mut hits, |hit| def(hit).kind != DefKind::Variable && !def(hit).kind.is_callable()),
            Space::Callee if dialect.overloads != Overloads::Merged || dialect.methods_apart => {
                prefer(&mut hits, |hit| def(hit).kind.is_callable())
            }
            Space::Value if dialect.overloads != Overloads::Merged || dialect.methods_apart => {
                prefer(&mut hits, |hit| !def(hit).kind.is_callable())
            }
            _ => {}
        }
        if dialect.overloads == Overloads::Merged || !def(&hits[0]).kind.is_callable() {
            // An assignment in a subclass writes to the field that its base declares.
            let is_declared = |hit: &&Hit| def(hit).flags & (Flags::ASSIGNED | Flags::TYPED) != Flags::ASSIGNED;
            let last = hits.iter().find(is_declared).map_or(u16::MAX, |hit| hit.level);
            hits.retain(|hit| hit.level <= last);
        }
        hits
    }

    fn member_of_outside_value(&mut self, ty: Ty, outside: Outside, name: Name, space: Space) -> Meaning {
        let type_name = match outside {
            Outside::Named { name, .. } => Some(name),
            Outside::Value(name) | Outside::Holder(name) => name,
        };
        let found = self.member_from_extensions(ty, type_name, name, space, false);
        if !found.is_empty() {
            return found;
        }
        let added = self.added_member(ty, name, space);
        match outside {
            _ if !added.is_empty() => added,
            Outside::Holder(_) if self.rules(self.home).has_smart_pointers => doubt(Doubt::UnknownReceiver),
            Outside::Holder(_) => smallvec![Sense::Value(Ty::UNKNOWN)],
            _ => smallvec![Sense::Value(self.types.outside(Outside::Value(None)))],
        }
    }

    pub fn member_from_extensions(
        &mut self,
        ty: Ty,
        type_name: Option<Name>,
        name: Name,
        space: Space,
        via_class: bool,
    ) -> Meaning {
        let mut bodies = self.extensions(ty, type_name);
        for base in self.bases_of(&bodies) {
            bodies.extend(&self.lineage(base).ancestors);
        }
        let hits = self.hits_in(&bodies, ty, name, space, via_class);
        self.settle(hits, space, Place::Type)
    }

    /// Members that are added to every type that fits a pattern: extension functions and blanket implementations.
    pub(super) fn added_member(&mut self, receiver: Ty, name: Name, space: Space) -> Meaning {
        let (mut fitting, mut is_possible) = (Vec::new(), false);
        let is_nameless = matches!(self.types[receiver], Type::Outside(Outside::Value(None) | Outside::Holder(None)));
        let entry = Table::AddedMember.entry_in(self.dialect(self.home), name);
        let standard = self.published_by(self.world.prelude_of(self.home), entry);
        for def in self.published(entry).into_iter().chain(standard) {
            if self.def(def).flags.contains(Flags::FILE_LOCAL) && def.file != self.home {
                continue;
            }
            let (holder, pattern) = match (self.def(def).receiver(), self.container(def)) {
                (Some(written), _) => (def, self.ty(def.file, written)),
                (None, Some(extension)) => (extension, self.extended_type(extension)),
                (None, None) => continue,
            };
            if holder != def && !matches!(self.types[pattern], Type::Param(_)) {
                is_possible |= is_nameless && !self.world.is_prelude(def.file) && self.is_foreign(pattern);
                continue;
            }
            let fit = match self.fit(pattern, receiver) {
                Fit::Maybe if !self.world.is_prelude(def.file) && self.may_guess_extension(def, pattern, receiver) => {
                    Fit::Yes(1)
                }
                fit => fit,
            };
            match fit {
                Fit::No => {}
                Fit::Maybe if holder == def && self.world.is_prelude(def.file) => {}
                Fit::Maybe => is_possible = true,
                Fit::Yes(_) if holder == def && !self.is_in_scope_at_home(def, name) => is_possible = true,
                Fit::Yes(distance) => {
                    // One that infers the receiver's type arguments comes before one that widens them.
                    let widens = self.rules(self.home).generics_fit_exactly
                        && !self.types.is_generic(pattern)
                        && matches!(&self.types[pattern], Type::Instance { args, .. } if !args.is_empty())
                        && self.lineage(receiver).ancestors.iter().all(|ancestor| ancestor.ty != pattern);
                    let distance = distance + u16::from(widens);
                    let (free, mut bindings) = (self.generics(holder), Bindings::from_slice(&[(holder, receiver)]));
                    self.unify(pattern, receiver, &free, &mut bindings);
                    fitting.push(Hit { def, env: self.types.env(&bindings), level: distance, is_bound: true });
                }
            }
        }
        fitting.sort_by_key(|hit| hit.level);
        let found = self.settle(fitting.into(), space, Place::Type);
        let found = if found.is_empty() { self.family(self.home).blanket_members(self, receiver, name) } else { found };
        if found.is_empty() && is_possible { doubt(Doubt::UnknownReceiver) } else { found }
    }

    /// The type of `subject`, if that is an enum.
    pub fn enum_of(&mut self, file: FileId, subject: ExprId) -> Option<Ty> {
        let ty = self.value(file, subject);
        let ty = self.apparent(ty);
        matches!(self.types[ty], Type::Instance { def, .. } if self.def(def).kind == DefKind::Enum).then_some(ty)
    }

    /// What a label stands for in a switch over `subject`.
    pub fn case(&mut self, file: FileId, subject: ExprId, name: NameId, scope: ScopeId, at: u32) -> Meaning {
        if let Some(ty) = self.enum_of(file, subject) {
            return self.member_of_value(file, subject, ty, name, Space::Value);
        }
        let found = self.look_up(file, scope, Position::At(at), name, Space::Value);
        let is_unbound = !matches!(found.first(), Some(Sense::Defs(_)));
        if is_unbound && self.value(file, subject) == Ty::UNKNOWN { doubt(Doubt::UnknownReceiver) } else { found }
    }

    /// The field `name` of `subject`, which a pattern has matched as `variant`.
    pub fn payload(&mut self, file: FileId, variant: ExprId, subject: ExprId, name: Name) -> Meaning {
        let (named, subject) = (self.ty(file, variant), self.value(file, subject));
        let (named, subject) = (self.apparent(named), self.apparent(subject));
        let is_same = match (&self.types[named], &self.types[subject]) {
            (Type::Instance { def: one, .. }, Type::Instance { def: other, .. }) => one == other,
            _ => false,
        };
        let holder = if is_same { subject } else { named };
        let meaning = self.meaning(file, variant, Space::Any);
        let found = match meaning.first() {
            Some(Sense::Defs(group)) if self.def(group[0].def).kind == DefKind::Variant => {
                if self.world.is_prelude(group[0].def.file)
                    && matches!(self.types[subject], Type::Outside(Outside::Value(_)))
                {
                    return smallvec![Sense::Value(self.types.outside(Outside::Value(None)))];
                }
                let env = self.lineage(holder).ancestors.first().map_or(group[0].env, |own| own.env);
                let hits = self.hits_in(
                    &[Ancestor { def: group[0].def, env, ty: holder, distance: 0 }],
                    holder,
                    name,
                    Space::Any,
                    false,
                );
                self.settle(hits, Space::Any, Place::Type)
            }
            _ if matches!(self.types[holder], Type::Outside(_)) && !self.is_foreign(subject) => {
                smallvec![Sense::Value(Ty::UNKNOWN)]
            }
            _ => self.member(holder, holder, name, Space::Value),
        };
        if found.is_empty() { doubt(Doubt::NoSuchMember) } else { found }
    }
}
