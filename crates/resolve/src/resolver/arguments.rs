//! Matches the arguments of a call to the parameters of a function, by their places and labels.

use naksh_model::{DefKind, Expr, Flags, Name, Overloads, Passing};
use smallvec::{SmallVec, smallvec};

use super::Resolver;
use super::calls::Call;
use super::types::{DefRef, Hit, Ty, Type};

type Params = SmallVec<[Option<DefRef>; 4]>;

impl Resolver<'_> {
    /// The parameters that a call fills.
    pub fn parameters(&self, function: Hit) -> SmallVec<[DefRef; 4]> {
        let all = self.def(function.def).params().iter().map(|&id| function.def.sibling(id));
        all.filter(|&param| !(function.is_bound && self.def(param).flags.contains(Flags::RECEIVER))).collect()
    }

    pub fn parameter_at(&self, function: Hit, position: usize) -> Option<DefRef> {
        let params = self.parameters(function);
        params.get(position).or(params.last().filter(|&&last| self.def(last).flags.contains(Flags::VARIADIC))).copied()
    }

    /// The type of one argument for `param`.
    pub fn argument_type(&mut self, param: DefRef) -> Ty {
        let def = self.def(param);
        let declared = if def.value.is_some() { self.def_value(param) } else { Ty::UNKNOWN };
        match &self.types[declared] {
            Type::Instance { args, .. } if def.flags.contains(Flags::VARIADIC) => {
                args.last().copied().unwrap_or(Ty::UNKNOWN)
            }
            _ if def.flags.contains(Flags::VARIADIC) => Ty::UNKNOWN,
            _ => declared,
        }
    }

    pub fn label(&self, param: DefRef) -> Option<Name> {
        let def = self.def(param);
        def.label
            .or(def.name)
            .map(|label| self.facts(param.file).names.name(label))
            .filter(|label| *label != Name::of("_"))
    }

    /// The parameter for each argument, or `None` if `function` cannot take them.
    pub fn match_arguments(&self, call: Call, function: Hit) -> Option<Params> {
        let (facts, params) = (self.facts(call.file), self.parameters(function));
        let flags = |param: DefRef| self.def(param).flags;
        let needs_labels = self.dialect(function.def.file).overloads == Overloads::Labelled;
        let is_lenient = self.world.is_prelude(function.def.file);
        if self.def(function.def).kind == DefKind::Macro {
            return Some(smallvec![None; call.args.len()]);
        }
        // A component that takes no props may still be written as a tag.
        let is_props =
            |&arg: &naksh_model::ExprId| matches!(facts[arg], Expr::Def(id) if facts[id].flags.contains(Flags::PROPS));
        if params.is_empty() && call.args.first().is_some_and(is_props) {
            return Some(smallvec![None]);
        }
        let gathers_keywords = params.iter().all(|&param| self.def(param).passing != Passing::ByName)
            && self.dialect(function.def.file).gathers_keywords;
        let (mut matched, mut next) = (Params::new(), 0);
        // Another language passes the receiver of an extension as its first argument.
        if self.def(function.def).receiver().is_some() && self.is_across_languages(call.file, function.def) {
            matched.push(None);
        }
        for (index, &arg) in call.args.iter().enumerate().skip(matched.len()) {
            let label = match facts[arg] {
                Expr::Spread => {
                    matched.resize(call.args.len(), None);
                    return Some(matched);
                }
                Expr::Labelled { .. } if gathers_keywords => {
                    matched.resize(call.args.len(), None);
                    return Some(matched);
                }
                Expr::Labelled { label, .. } => Some(facts.names.name(label)),
                _ => None,
            };
            let is_lambda = matches!(facts[arg], Expr::Def(id) if facts[id].kind == DefKind::Function);
            let is_trailing =
                matches!(facts[arg], Expr::Def(id) if is_lambda && facts[id].flags.contains(Flags::TRAILING));
            let place = match label {
                Some(_) => params.iter().position(|&param| self.label(param) == label && !matched.contains(&Some(param))),
                None if is_trailing && needs_labels => (next..params.len()).find(|&place| {
                    let takes_function = |value| matches!(self.facts(function.def.file)[value], Expr::Instance(ty) if matches!(self.facts(function.def.file)[ty], Expr::Def(_)));
                    place + 1 == params.len() || !flags(params[place]).contains(Flags::OPTIONAL) || index + 1 < call.args.len() && self.def(params[place]).value.is_some_and(takes_function)
                }),
                None if is_trailing && index + 1 == call.args.len() => params.len().checked_sub(1).filter(|&last| last >= next),
                None if needs_labels && !is_trailing => {
                    let continues = next > 0 && flags(params[next - 1]).contains(Flags::VARIADIC);
                    if continues { Some(next - 1) } else { (next..params.len()).find(|&place| self.label(params[place]).is_none()) }
                }
                None if next > 0 && flags(params[next - 1]).contains(Flags::VARIADIC) => Some(next - 1),
                None => (next < params.len()).then_some(next),
            };
            let takes_any_label =
                !needs_labels && params.last().is_some_and(|&last| flags(last).contains(Flags::VARIADIC));
            if place.is_none()
                && !(is_lenient && (params.is_empty() || label.is_some()))
                && !(label.is_some() && takes_any_label)
            {
                return None;
            }
            next = place.map_or(next, |place| place + 1);
            matched.push(place.map(|place| params[place]));
        }
        let is_filled = |param: &DefRef| {
            flags(*param).intersects(Flags::OPTIONAL | Flags::VARIADIC) || matched.contains(&Some(*param))
        };
        (matched.len() == call.args.len() && params.iter().all(is_filled)).then_some(matched)
    }
}
