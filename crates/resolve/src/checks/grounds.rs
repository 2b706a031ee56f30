//! Whether the type that was inferred for a value is the one that a compiler gives it.
//!
//! Inference may cut corners to link a call: a prelude has one `get` for an index and for a range, and an asynchronous
//! function has the result that awaiting it gives. A fault may not rest on such a step.

use naksh_model::{DefKind, Expr, ExprId, FileId, Flags, Space};

use crate::resolver::types::{DefRef, Hit, Type};
use crate::resolver::{Resolver, Sense};

/// A value that comes through more steps than this is not followed.
const MOST_STEPS: u32 = 200;

/// The attribute of a prelude's function whose result is right only most of the time.
const APPROXIMATE: &str = "approximate";

impl Resolver<'_> {
    pub fn is_grounded(&mut self, expr: ExprId) -> bool {
        let mut pending = vec![(self.home, expr)];
        for _ in 0..MOST_STEPS {
            let Some((file, expr)) = pending.pop() else { return true };
            if !self.add_grounds(file, expr, &mut pending) {
                return false;
            }
        }
        false
    }

    /// Adds the values on which the type of `expr` rests. False if this step is itself in doubt.
    fn add_grounds(&mut self, file: FileId, expr: ExprId, pending: &mut Vec<(FileId, ExprId)>) -> bool {
        let facts = self.facts(file);
        match facts[expr] {
            // The blank takes anything, whatever else has been declared under that name.
            Expr::Name { name, .. } if facts.names.text(name) == "_" => return false,
            Expr::Name { .. } => return self.add_grounds_of_name(file, expr, pending),
            Expr::Member { object, .. } => {
                pending.push((file, object));
                return self.add_grounds_of_name(file, expr, pending);
            }
            Expr::Call { .. } => return self.add_grounds_of_call(file, expr, false, pending),
            Expr::Await(call) => return self.add_grounds_of_call(file, call, true, pending),
            Expr::Expected { call, .. } if !matches!(facts[call], Expr::Def(_)) => {
                let Expr::Call { callee, .. } = facts[call] else { return false };
                pending.push((file, callee));
            }
            Expr::Expected { call, .. } => return matches!(facts[call], Expr::Def(id) if facts[id].value.is_some()),
            // A receiver that declares its type, as `self: Pin<&mut Self>` does, is taken for a plain one.
            Expr::This(scope) => {
                let owners = facts.scope_chain(scope).filter_map(|scope| facts[scope].owner);
                let mut receivers = owners.filter_map(|owner| facts[owner].params().first());
                return !receivers.any(|&id| facts[id].flags.contains(Flags::RECEIVER | Flags::TYPED));
            }
            Expr::Def(id) if facts[id].kind == DefKind::Parameter => {
                return self.add_grounds_of_def(DefRef { file, id }, pending);
            }
            Expr::Def(id) if facts[id].kind == DefKind::Function && facts[id].value.is_none() => {
                let results = facts[id].shape.iter().flat_map(|shape| &shape.results);
                pending.extend(results.map(|&result| (file, result)));
            }
            Expr::Nth { tuple: inner, .. }
            | Expr::Payload { subject: inner, .. }
            | Expr::Apply { base: inner, .. }
            | Expr::Index { fallback: inner, .. }
            | Expr::Labelled { value: inner, .. }
            | Expr::Keyed { value: inner, .. } => pending.push((file, inner)),
            Expr::Tuple(parts) | Expr::First(parts) => pending.extend(facts[parts].iter().map(|&part| (file, part))),
            // An array has the type of its first element.
            Expr::Instance(ty) => {
                let Expr::Apply { args, .. } = facts[ty] else { return true };
                for &arg in &facts[args] {
                    if let Expr::TypeOf(element) = facts[arg] {
                        pending.push((file, element));
                    }
                }
            }
            Expr::Union(_) | Expr::Intersection(_) => return false,
            _ => {}
        }
        true
    }

    fn add_grounds_of_name(&mut self, file: FileId, expr: ExprId, pending: &mut Vec<(FileId, ExprId)>) -> bool {
        match &self.meaning(file, expr, Space::Any)[..] {
            [Sense::Defs(group)] => {
                if self.symbol(group[0].def).is_some_and(|symbol| self.memo.variants.contains_key(&symbol)) {
                    return false;
                }
                let is_function = |hit: &Hit| self.def(hit.def).kind.is_callable();
                // Several of one name are for different builds, and inference has taken the first.
                group.iter().all(is_function) || group.len() == 1 && self.add_grounds_of_def(group[0].def, pending)
            }
            senses => senses.len() == 1,
        }
    }

    fn add_grounds_of_def(&mut self, at: DefRef, pending: &mut Vec<(FileId, ExprId)>) -> bool {
        let (facts, def) = (self.facts(at.file), self.def(at));
        if !matches!(def.kind, DefKind::Variable | DefKind::Parameter) || def.flags.contains(Flags::TYPED) {
            return true;
        }
        if def.reach.is_some() && self.rules(at.file).declarations_may_assign && self.may_be_earlier_variable(at) {
            return false;
        }
        let context = || facts[facts.container(at.id)?].shape.as_ref()?.context;
        let Some(source) = def.value.or_else(context) else { return true };
        pending.push((at.file, source));
        true
    }

    /// In `a, b := f()`, `a` keeps the type that it had if its block, or the function of that, has declared it.
    fn may_be_earlier_variable(&mut self, at: DefRef) -> bool {
        let (facts, def) = (self.facts(at.file), self.def(at));
        let Some(name) = self.name_of(at) else { return false };
        let function = facts[def.scope].parent.filter(|&parent| facts[parent].owner.is_some());
        let mut namesakes = function.into_iter().chain([def.scope]).flat_map(|scope| facts.defs_named(scope, name));
        namesakes.next().is_some_and(|first| first != at.id && self.def_value(at.sibling(first)) != self.def_value(at))
    }

    fn add_grounds_of_call(
        &mut self,
        file: FileId,
        call: ExprId,
        is_awaited: bool,
        pending: &mut Vec<(FileId, ExprId)>,
    ) -> bool {
        let facts = self.facts(file);
        let Expr::Call { callee, args, .. } = facts[call] else { return false };
        let callees = self.callees(file, call);
        let mut infers = callees.made().is_some() && !is_awaited;
        let mut is_async = false;
        for function in callees.functions().map(|hit| hit.def) {
            let declaring = self.facts(function.file);
            let mut attributes = declaring.attributes_of(function.id).iter();
            let is_approximate = self.world.is_prelude(function.file)
                && attributes.any(|attribute| declaring.names.text(attribute.name) == APPROXIMATE);
            if is_approximate
                || self.is_added_to_outside_type(function)
                || !self.family(function.file).is_as_written(self, function)
            {
                return false;
            }
            is_async |= self.def(function).flags.contains(Flags::ASYNC);
            let result = self.result(function);
            infers |= self.types.is_generic(result);
        }
        pending.push((file, callee));
        if infers {
            pending.extend(facts[args].iter().map(|&arg| (file, arg)));
        }
        is_async == is_awaited && callees.functions().count() <= 1
    }

    /// Such a type has more functions of that name than the workspace's, as every `From` shows.
    fn is_added_to_outside_type(&mut self, function: DefRef) -> bool {
        let extension = self.container(function).filter(|&holder| self.def(holder).kind == DefKind::Extension);
        let Some(extension) = extension.filter(|holder| !self.world.is_prelude(holder.file)) else { return false };
        let extended = self.extended_type(extension);
        !matches!(self.types[extended], Type::Instance { def, .. } if !self.world.is_prelude(def.file))
    }
}
