//! The tags in markup that leave out a prop which their component requires.

use naksh_model::template::{DEFAULTS, PROPS, Tag};
use naksh_model::{Certainty, DefKind, Expr, Fault, FaultKind, Flags, Name, Space};

use crate::resolver::types::{DefRef, Type};
use crate::resolver::{Resolver, Sense};

/// A prop of one of these types has a value though no attribute gives it.
const IMPLIED_TYPES: [&str; 2] = ["Boolean", "Snippet"];

impl Resolver<'_> {
    pub(super) fn check_tags(&mut self, faults: &mut Vec<Fault>) {
        for tag in self.facts(self.home).markup().into_iter().flat_map(|markup| &markup.tags) {
            self.check_tag(tag, faults);
        }
    }

    fn check_tag(&mut self, tag: &Tag, faults: &mut Vec<Fault>) -> Option<()> {
        let uses = &self.facts(self.home).uses;
        let mention = uses.get(uses.partition_point(|mention| mention.at < tag.at)).filter(|it| it.at == tag.at)?;
        let component = self.value(self.home, mention.expr);
        let Type::Module(module) = self.types.get(component) else { return None };
        let [Sense::Defs(group)] = &self.export(&module, Name::of(PROPS), Space::Any)[..] else { return None };
        let props = self.written_type_of(group[0].def)?;
        let defaults = self.export(&module, Name::of(DEFAULTS), Space::Any);
        let defaults = (!defaults.is_empty()).then(|| self.value_of(&defaults));
        let facts = self.facts(props.file);
        let mut fields: Vec<_> = facts.defs_in(self.def(props).body()?).collect();
        fields.sort_unstable();
        for field in fields {
            let (def, name) = (&facts[field], facts.name_of(field)?);
            let Some(Expr::Instance(ty)) = def.value.map(|value| facts[value]) else { continue };
            let is_implied = facts.final_name(ty).is_some_and(|ty| IMPLIED_TYPES.contains(&ty));
            let is_required = def.kind == DefKind::Variable && !def.flags.contains(Flags::OPTIONAL) && !is_implied;
            let has_default = defaults.is_some_and(|ty| !self.member(ty, ty, name, Space::Any).is_empty());
            if is_required && !has_default && !tag.given.contains(&name) {
                let kind = FaultKind::MissingField { owner: self.spelling(props).into() };
                let fault = self.fault_of(mention, (kind, Certainty::Proven));
                faults.push(Fault { name: self.spelling(props.sibling(field)).into(), ..fault });
            }
        }
        Some(())
    }

    /// The interface or the literal type of a variable, if it is written with nothing that could change its members.
    fn written_type_of(&mut self, variable: DefRef) -> Option<DefRef> {
        let facts = self.facts(variable.file);
        let Expr::Instance(ty) = facts[self.def(variable).value?] else { return None };
        let named = match facts[ty] {
            Expr::Def(literal) => return Some(variable.sibling(literal)),
            Expr::Name { .. } => self.own_defs(variable.file, ty),
            _ => return None,
        };
        let [named] = named[..] else { return None };
        match (self.def(named).kind, self.def(named).value.map(|value| self.facts(named.file)[value])) {
            (DefKind::Interface, _) => Some(named),
            (DefKind::Type, Some(Expr::Def(literal))) => Some(named.sibling(literal)),
            _ => None,
        }
    }
}
