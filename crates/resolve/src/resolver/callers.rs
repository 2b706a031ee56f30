//! Gives an untyped parameter the type that all its callers pass.
//!
//! Each file publishes, for each name that it calls, a digest of those calls. A name that many files call is given up
//! on, and edits of its calls then cost nothing.

use naksh_model::{DefKind, Expr, ExprId, FileId, Flags, LinkKind, Name, Space, Use};

use super::answers::Evidence;
use super::calls::Call;
use super::types::{DefRef, Hit, Ty, Type};
use super::{Resolver, Sense};
use crate::publish::{FEW_FILES, Table};

const MOST_CALLS: usize = 48;
/// A parameter may be passed on through this many functions.
const MOST_STEPS: u8 = 4;

impl<'w> Resolver<'w> {
    pub(super) fn type_from_callers(&mut self, param: DefRef) -> Option<Ty> {
        let def = self.def(param);
        let is_untyped = def.kind == DefKind::Parameter
            && !def.flags.intersects(Flags::TYPED | Flags::RECEIVER | Flags::VARIADIC)
            && self.dialect(param.file).untyped;
        if !is_untyped || !self.grounds.admit(Evidence::Observed) || self.memo.steps_to_callers >= MOST_STEPS {
            return None;
        }
        self.memo.steps_to_callers += 1;
        let ty = self.agreed_type(param);
        self.memo.steps_to_callers -= 1;
        ty
    }

    fn agreed_type(&mut self, param: DefRef) -> Option<Ty> {
        let function = self.container(param)?;
        let is_constructor = self.def(function).kind == DefKind::Constructor;
        let name = self.name_of(if is_constructor { self.container(function)? } else { function })?;
        let mut agreed = None;
        for (file, mention) in self.calls_of(param.file, name)? {
            self.depend_on_place(file, mention.at);
            let callees = self.callees(file, mention.expr);
            let mut run = callees.functions().chain(callees.made().and_then(|(_, constructor)| constructor));
            let callee = run.find(|hit| hit.def == function);
            if callee.is_none() && (callees.doubt.is_none() || is_constructor) {
                continue;
            }
            // A call that may run the function can speak against a type, but not for one.
            let taken = callee.unwrap_or(Hit { is_bound: true, ..Hit::plain(function) });
            match (self.passed_for(param, taken, file, mention.expr), agreed) {
                (Ty::NOTHING, _) => {}
                (Ty::UNKNOWN, _) if callee.is_none() => {}
                (Ty::UNKNOWN, _) => return None,
                (ty, Some((earlier, _))) if ty != earlier => return None,
                (ty, _) => agreed = Some((ty, callee.is_some() || agreed.is_some_and(|(_, is_seen)| is_seen))),
            }
        }
        agreed.filter(|(_, is_seen)| *is_seen).map(|(ty, _)| ty)
    }

    /// The calls of `name` that have arguments. `None` if they are many.
    fn calls_of(&mut self, kin: FileId, name: Name) -> Option<Vec<(FileId, &'w Use)>> {
        let mut files = self.publishers(Table::Called.entry_in(self.dialect(kin), name)).to_vec();
        if files.len() > FEW_FILES {
            return None;
        }
        files.sort_by_key(|&file| self.path(file));
        let mut calls = Vec::new();
        for file in files.into_iter().filter(|&file| self.dialect(file).modules == self.dialect(kin).modules) {
            let facts = self.facts(file);
            let Some(spelled) = facts.names.find(name) else { continue };
            let named = facts.uses.iter().filter(|it| it.name == spelled && it.kind == LinkKind::Call);
            let with_arguments = named.filter(|it| matches!(facts[it.expr], Expr::Call { args, .. } if args.len > 0));
            calls.extend(with_arguments.map(|mention| (file, mention)));
        }
        (calls.len() <= MOST_CALLS).then_some(calls)
    }

    /// The digest of a call leaves out the top-level definition around it, which has a key of its own.
    fn depend_on_place(&mut self, file: FileId, at: u32) {
        let facts = self.facts(file);
        for id in facts.top_defs().filter(|&id| facts[id].span.contains(at)) {
            if let Some(name) = facts.name_of(id) {
                self.depend_on(file, |file| file.join(name));
            }
        }
    }

    /// [`Ty::NOTHING`] if the call gives null, the parameter itself, or no argument for it.
    fn passed_for(&mut self, param: DefRef, function: Hit, file: FileId, call: ExprId) -> Ty {
        let Some((call, _)) = self.call_at(file, call) else { return Ty::UNKNOWN };
        let Some(params) = self.match_arguments(call, function) else {
            return self.passed_in_place(param, function, call);
        };
        let Some(place) = params.iter().position(|&taker| taker == Some(param)) else {
            let has_spread = call.args.iter().any(|&arg| self.facts(file)[arg] == Expr::Spread);
            return if has_spread { Ty::UNKNOWN } else { Ty::NOTHING };
        };
        self.passed_type(param, file, call.args[place])
    }

    /// For a call that has more or fewer arguments than the function takes, as some languages allow.
    fn passed_in_place(&mut self, param: DefRef, function: Hit, call: Call) -> Ty {
        let place = self.parameters(function).iter().position(|&own| own == param);
        match place.and_then(|place| call.args.get(place)) {
            Some(&arg) if !matches!(self.facts(call.file)[arg], Expr::Labelled { .. }) => {
                self.passed_type(param, call.file, arg)
            }
            _ => Ty::NOTHING,
        }
    }

    fn passed_type(&mut self, param: DefRef, file: FileId, arg: ExprId) -> Ty {
        if let Expr::Name { .. } = self.facts(file)[arg]
            && matches!(&self.meaning(file, arg, Space::Any)[..], [Sense::Defs(group)] if group[0].def == param)
        {
            return Ty::NOTHING;
        }
        let ty = self.value(file, arg);
        let ty = self.apparent(ty);
        match self.types.get(ty) {
            Type::Union(_) => Ty::UNKNOWN,
            Type::Class(instance) => {
                let instance = self.apparent(instance);
                self.types.class(instance)
            }
            _ => ty,
        }
    }
}
