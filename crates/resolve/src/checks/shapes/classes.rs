//! Holds a class to what it extends and implements.

use naksh_model::{DefKind, Fault, FaultKind, Flags};

use super::fields::Presence;
use super::forms::{Data, Form, Reading};
use crate::resolver::Resolver;
use crate::resolver::types::DefRef;

impl Resolver<'_> {
    /// What is proven here replaces what the checks of implementations could only suspect.
    pub(super) fn check_heirs(&mut self, faults: &mut Vec<Fault>) {
        let (file, facts) = (self.home, self.facts(self.home));
        let mut proven = Vec::new();
        for id in facts.def_ids().filter(|&id| facts[id].kind == DefKind::Class && !facts[id].bases().is_empty()) {
            let class = DefRef { file, id };
            for &written in facts[id].bases() {
                let base = self.read(file, written, Reading::Type, &self.unbound());
                let is_implemented = self.is_implemented(class, written);
                self.check_required(class, base, is_implemented, &mut proven);
                self.check_members(class, base, is_implemented, &mut proven);
            }
        }
        proven.retain(|fault| !self.is_waived(fault.span));
        for fault in proven {
            faults.retain(|earlier| !(earlier.within == fault.within && earlier.is_like(&fault)));
            faults.push(fault);
        }
    }

    fn check_required(&mut self, class: DefRef, base: Form, is_implemented: bool, faults: &mut Vec<Fault>) {
        let own = self.form(Data::Object(class, self.unbound()));
        let is_concrete = !self.def(class).flags.contains(Flags::ABSTRACT);
        for (name, _) in self.listing(base).into_iter().filter(|(_, is_required)| *is_required) {
            let owner = match self.field(own, &name) {
                Presence::Absent if is_implemented => self.title(base),
                Presence::Field(field) if is_concrete && !is_implemented => {
                    let holder = field.def.filter(|&def| self.def(def).flags.contains(Flags::ABSTRACT));
                    let Some(holder) = holder.and_then(|def| self.container(def)) else { continue };
                    if self.def(holder).kind != DefKind::Class {
                        continue;
                    }
                    self.spelling(holder).into()
                }
                _ => continue,
            };
            faults.push(self.fault_of_definition(class, &name, FaultKind::Unimplemented { base: owner }));
        }
    }

    fn check_members(&mut self, class: DefRef, base: Form, is_implemented: bool, faults: &mut Vec<Fault>) {
        let facts = self.facts(self.home);
        let own = self.form(Data::Object(class, self.unbound()));
        for id in self.def(class).body().into_iter().flat_map(|body| facts.defs_in(body)) {
            let flags = facts[id].flags;
            if !matches!(facts[id].kind, DefKind::Function | DefKind::Variable) || flags.contains(Flags::STATIC) {
                continue;
            }
            let name = self.spelling(class.sibling(id));
            match self.field(base, name) {
                Presence::Absent if flags.contains(Flags::OVERRIDE) && !is_implemented => {
                    faults.push(self.fault_of_definition(class.sibling(id), name, FaultKind::OverridesNothing));
                }
                Presence::Field(wanted) if !self.is_opaque(wanted.form) && !name.starts_with('#') => {
                    let Presence::Field(given) = self.field(own, name) else { continue };
                    if let Some(problem) = self.unfit(given.form, wanted.form) {
                        let (name, kind) = self.word(problem, name);
                        faults.push(self.fault_of_definition(class.sibling(id), &name, kind));
                    }
                }
                _ => {}
            }
        }
    }
}
