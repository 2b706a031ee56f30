//! Members as a template's own language reads them: when it runs, on whatever the value turns out to be.

use naksh_model::template::{Reading, capitalised};
use naksh_model::{DefKind, Doubt, ExprId, FileId, Flags, LangItem, Name, NameId, Space};

use crate::resolver::types::{DefRef, Outside, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};

const GETTER_VERBS: [&str; 3] = ["get", "is", "has"];

impl Resolver<'_> {
    /// `object.name` in a template that reads properties. Never empty.
    pub fn property(&mut self, file: FileId, object: ExprId, receiver: Ty, spelled: NameId, space: Space) -> Meaning {
        let facts = self.facts(file);
        let text = facts.names.text(spelled);
        let is_as_in_code = matches!(self.types[receiver], Type::Module(_) | Type::Outside(Outside::Named { .. }));
        let Some(markup) = facts.markup().filter(|_| !is_as_in_code && !text.starts_with("__")) else {
            return self.member_of_value(file, object, receiver, spelled, space);
        };
        let found = self.member_in_markup(markup.reading, receiver, text, space);
        if found.is_empty() { doubt(Doubt::NoSuchMember) } else { found }
    }

    /// Empty if each type that `receiver` may be is known, and lacks it.
    pub(super) fn member_in_markup(&mut self, reading: Reading, receiver: Ty, text: &str, space: Space) -> Meaning {
        let apparent = self.apparent(receiver);
        let parts = if let Type::Union(parts) = &self.types[apparent] { parts.to_vec() } else { vec![receiver] };
        let mut found = Meaning::new();
        for part in parts {
            for sense in self.member_of_part(reading, part, text, space) {
                // A dictionary, or a value of the type that all have, may hold anything of ours.
                let sense = if let Sense::Value(_) = sense { Sense::Doubt(Doubt::UnknownReceiver) } else { sense };
                if !found.contains(&sense) {
                    found.push(sense);
                }
            }
        }
        found
    }

    fn member_of_part(&mut self, reading: Reading, ty: Ty, text: &str, space: Space) -> Meaning {
        let has_getters = reading == Reading::Getters && space != Space::Callee;
        let getters = GETTER_VERBS.map(|verb| format!("{verb}{}", capitalised(text)));
        for getter in getters.iter().filter(|_| has_getters) {
            let mut found = self.own_member(ty, Name::of(getter), Space::Callee);
            found.retain(|sense| {
                let Sense::Defs(group) = sense else { return false };
                group.retain(|hit| self.takes_nothing(hit.def));
                !group.is_empty()
            });
            if !found.is_empty() {
                return found;
            }
        }
        let space = if space == Space::Callee { space } else { Space::Any };
        let mut found = self.member(ty, ty, Name::of(text), space);
        let apparent = self.apparent(ty);
        if let Type::Instance { def, .. } = self.types[apparent] {
            let lineage = self.lineage(apparent);
            if !self.may_inherit_unseen(def, &lineage) {
                found.retain(|sense| !matches!(sense, Sense::Value(_)));
            }
        }
        if has_getters {
            found.retain(|sense| {
                let Sense::Defs(group) = sense else { return true };
                group.retain(|hit| self.is_reachable_without_getter(hit.def, &getters));
                !group.is_empty()
            });
        }
        found
    }

    fn takes_nothing(&self, method: DefRef) -> bool {
        let may_be_left_out = Flags::OPTIONAL | Flags::VARIADIC | Flags::RECEIVER;
        self.def(method).params().iter().all(|&id| self.def(method.sibling(id)).flags.intersects(may_be_left_out))
    }

    fn is_reachable_without_getter(&mut self, member: DefRef, getters: &[String]) -> bool {
        let def = self.def(member);
        if def.kind != DefKind::Variable || def.visibility == naksh_model::Visibility::Public {
            return true;
        }
        let Some(holder) = self.container(member) else { return true };
        getters.iter().any(|getter| self.family(member.file).may_make(self, holder, getter))
    }

    /// What naming a value of type `ty` gives in a template that calls methods unasked.
    pub fn called_by_naming(&mut self, ty: Ty) -> Ty {
        match self.types.get(ty) {
            Type::Union(parts) => self.map_union(&parts, Self::called_by_naming),
            Type::Function(group) => {
                let result = self.member_type(ty, LangItem::Result.name());
                match &self.types[result] {
                    // The second is an error.
                    Type::Tuple(parts) if self.rules(group[0].def.file).has_several_results => parts[0],
                    _ => result,
                }
            }
            _ => ty,
        }
    }
}
