//! Finds the functions that can take a call, where the first that have its name may not be the ones that it runs.

use naksh_model::{DefKind, Expr, ExprId, FileId, Flags, Name, ScopeId, Space, Visibility};

use super::calls::Call;
use super::scopes::prefer;
use super::types::{Group, Hit, Ty, Type};
use super::{Meaning, Resolver, Sense};

impl Resolver<'_> {
    /// Those of `found` that can take the call, or else the next of that name that can. `None` leaves `found` as it is.
    pub(super) fn applicable(&mut self, call: Call, head: ExprId, found: &Group, type_args: &[Ty]) -> Option<Group> {
        if call.constructs || found.iter().any(|hit| self.def(hit.def).kind.has_members()) {
            return None;
        }
        if !found.iter().any(|hit| self.is_function(*hit)) && self.may_be_called(found) {
            return None;
        }
        let own = self.takers(call, found.clone(), type_args);
        if !own.is_empty() {
            return Some(own);
        }
        let facts = self.facts(call.file);
        match facts[head] {
            Expr::Member { object, name, .. } => {
                let receiver = self.value(call.file, object);
                let added = self.added_member(receiver, facts.names.name(name), Space::Callee);
                self.takers_among(call, added, type_args).or_else(|| self.takers_of_root(call, facts.names.name(name)))
            }
            Expr::Name { name, scope, .. } if self.dialect(call.file).smart_casts => {
                self.takers_around(call, scope, facts.names.name(name), type_args)
            }
            Expr::Name { name, .. } => self.takers_of_root(call, facts.names.name(name)),
            _ => None,
        }
    }

    /// Among the methods that every object has.
    fn takers_of_root(&mut self, call: Call, name: Name) -> Option<Group> {
        let root = self.root_type(call.file);
        let members = self.own_member(root, name, Space::Callee);
        // The prelude's functions without parameters would take anything.
        let is_exact = |hit: &Hit| self.def(hit.def).params().len() == call.args.len();
        let Some(Sense::Defs(group)) = members.first().filter(|_| !self.is_library_exact()) else { return None };
        Some(group.iter().copied().filter(is_exact).collect::<Group>()).filter(|takers| !takers.is_empty())
    }

    fn is_function(&self, hit: Hit) -> bool {
        self.def(hit.def).kind == DefKind::Function && !self.def(hit.def).flags.contains(Flags::GETTER)
    }

    fn may_be_called(&mut self, data: &Group) -> bool {
        let ty = self.group_value(data);
        let ty = self.apparent(ty);
        match self.types[ty] {
            Type::Instance { .. } => self.signature(ty).is_some(),
            Type::Outside(_) => !self.dialect(self.home).smart_casts,
            _ => true,
        }
    }

    fn takers_around(&mut self, call: Call, start: ScopeId, name: Name, type_args: &[Ty]) -> Option<Group> {
        let file = call.file;
        for scope in self.facts(file).scope_chain(start) {
            let mut layers = Vec::new();
            if self.facts(file)[scope].owner.is_none_or(|id| !self.facts(file)[id].kind.has_members()) {
                layers.push(self.in_scope(file, scope, None, name, Space::Callee, |_| true));
                layers.push(self.in_namespace_of(file, scope, name, Space::Callee));
                layers.push(self.in_globs(file, scope, name, Space::Callee, true, &mut Vec::new()));
            }
            if let Some(receiver) = self.receiver_in(file, scope) {
                layers.push(self.own_member(receiver, name, Space::Callee));
                layers.push(self.added_member(receiver, name, Space::Callee));
                if let Some(companion) = self.class_behind(receiver).and_then(|class| self.companion(class)) {
                    layers.push(self.own_member(companion, name, Space::Callee));
                }
            }
            if let Some(takers) = layers.into_iter().find_map(|layer| self.takers_among(call, layer, type_args)) {
                return Some(takers);
            }
        }
        let standard = self.in_prelude(file, name, Space::Callee);
        self.takers_among(call, standard, type_args)
    }

    fn takers_among(&mut self, call: Call, mut meaning: Meaning, type_args: &[Ty]) -> Option<Group> {
        let Some(Sense::Defs(group)) = meaning.pop() else { return None };
        Some(self.takers(call, group, type_args)).filter(|takers| !takers.is_empty())
    }

    fn takers(&mut self, call: Call, mut group: Group, type_args: &[Ty]) -> Group {
        group.retain(|hit| self.is_function(*hit));
        prefer(&mut group, |hit| self.family(hit.def.file).is_called_by_name(self.def(hit.def)));
        prefer(&mut group, |hit| !self.is_kept_from(call.file, *hit));
        if !type_args.is_empty() {
            prefer(&mut group, |hit| self.def(hit.def).generics().len() == type_args.len());
        } else if self.rules(call.file).generics_fit_exactly {
            // With no arguments there is nothing to infer its type parameters from.
            let is_open = |hit: &Hit| self.def(hit.def).params().is_empty() && !self.def(hit.def).generics().is_empty();
            prefer(&mut group, |hit| !is_open(hit));
        }
        let mut group = self.apply_to_group(group, type_args);
        group.retain(|hit| self.can_take(call, *hit));
        self.narrow_by_nulls(call, &mut group);
        group
    }

    fn is_kept_from(&self, file: FileId, hit: Hit) -> bool {
        let is_partial = self.container(hit.def).is_some_and(|holder| self.def(holder).flags.contains(Flags::OPEN));
        self.def(hit.def).visibility == Visibility::Private && hit.def.file != file && !is_partial
    }
}
