//! What the declarations of libraries lean on far more than a program's own code does.

use naksh_model::Flags;

use crate::resolver::Resolver;
use crate::resolver::calls::Call;
use crate::resolver::types::{Bindings, DefRef, Ty, Type};

impl Resolver<'_> {
    /// Gives a library's type parameters their defaults, where only the first of them were written.
    pub fn add_defaults(&mut self, def: DefRef, bindings: &mut Bindings) {
        if !self.is_library(def.file) {
            return;
        }
        for &id in self.def(def).generics().iter().skip(bindings.len()) {
            let generic = self.def(def.sibling(id));
            let Some(default) = generic.value.filter(|_| generic.flags.contains(Flags::OPTIONAL)) else { return };
            let default = self.ty(def.file, default);
            let earlier = self.types.env(bindings);
            let default = self.substitute(default, earlier);
            bindings.push((def.sibling(id), default));
        }
    }

    /// The functions of an intersection are its overloads. Gives the first of a library that takes the arguments.
    pub fn part_that_takes(&mut self, call: Call, parts: &[Ty]) -> Option<Ty> {
        self.sight.as_ref()?;
        parts.iter().copied().find(|&part| {
            let part = self.apparent(part);
            let overloads = match self.types.get(part) {
                Type::Function(group) => Some(group),
                _ => self.call_operator(part, false),
            };
            let mut overloads = overloads.into_iter().flatten();
            overloads.any(|hit| self.is_library(hit.def.file) && self.match_arguments(call, hit).is_some())
        })
    }
}
