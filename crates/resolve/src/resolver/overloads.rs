//! Picks among functions of one name by the number, labels and types of a call's arguments.

use naksh_model::{DefKind, Doubt, Expr, ExprId, Flags, LiteralKind, Overloads};
use smallvec::{SmallVec, smallvec};

use super::Resolver;
use super::calls::Call;
use super::fit::{CONVERTED, Fit};
use super::scopes::prefer;
use super::types::{DefRef, Group, Hit, Outside, Ty, Type};
use crate::paths;

#[derive(Default)]
pub struct Choice {
    /// The signatures that give the call its type; several if it is undecided.
    pub hits: Group,
    pub targets: SmallVec<[DefRef; 2]>,
    pub doubt: Option<Doubt>,
    /// The first function of the group, if none takes these arguments. Known only for the file being resolved.
    pub misfit: Option<Hit>,
}

struct Candidate {
    hit: Hit,
    /// For each argument, the parameter's type and how the argument fits it.
    fits: SmallVec<[(Ty, Fit); 4]>,
    /// Needs a variadic parameter or a default value.
    is_loose: bool,
}

impl Resolver<'_> {
    pub fn choose(&mut self, call: Call, group: Group) -> Choice {
        let is_misfit = call.file == self.home && self.is_misfit(call, group.clone());
        let misfit = group.first().copied().filter(|_| is_misfit);
        Choice { misfit, ..self.choose_function(call, group) }
    }

    fn is_misfit(&mut self, call: Call, mut group: Group) -> bool {
        let Some(dialect) = group.first().map(|hit| self.dialect(hit.def.file)) else { return false };
        if dialect.overloads == Overloads::Merged {
            prefer(&mut group, |hit| self.def(hit.def).flags.contains(Flags::SIGNATURE));
        }
        let checks_types = self.rules(group[0].def.file).types_must_fit;
        let is_ours = group.iter().any(|hit| !self.world.is_prelude(hit.def.file));
        is_ours
            && group.into_iter().all(|hit| {
                if self.rules(hit.def.file).passing_is_exact {
                    !self.mismatches(call.args, &self.slots(hit)).is_empty()
                } else if checks_types {
                    self.candidate(call, hit).is_none()
                } else {
                    self.match_arguments(call, hit).is_none()
                }
            })
    }

    fn choose_function(&mut self, call: Call, group: Group) -> Choice {
        let Some(first) = group.first() else { return Choice::default() };
        if self.dialect(first.def.file).overloads == Overloads::Merged {
            return self.choose_signature(call, group);
        }
        let mut viable = group.clone();
        viable.retain(|hit| self.match_arguments(call, *hit).is_some());
        let hits = match viable[..] {
            // Something of the same name that the workspace does not declare takes these arguments.
            [] if !self.is_lone_target(*first) || self.common_definition(&group, &group).is_none() => {
                let doubt = group.iter().any(|hit| !self.world.is_prelude(hit.def.file)).then_some(Doubt::NoSuchMember);
                return Choice { doubt, ..Choice::default() };
            }
            [] => group.clone(),
            [_] => viable,
            _ => self.most_specific(call, viable),
        };
        match self.common_definition(&hits, &group) {
            Some(only) => Choice { targets: smallvec![only], hits: smallvec![hits[0]], ..Choice::default() },
            None => {
                let doubt = hits.iter().any(|hit| !self.world.is_prelude(hit.def.file)).then_some(Doubt::Ambiguous);
                Choice { hits, doubt, ..Choice::default() }
            }
        }
    }

    /// Whether a function with no overloads is the target whatever the arguments seem to be.
    fn is_lone_target(&self, hit: Hit) -> bool {
        self.rules(hit.def.file).has_prototypes && self.container(hit.def).is_none()
    }

    /// Where overloads are one symbol, the first signature that fits gives the type.
    fn choose_signature(&mut self, call: Call, mut group: Group) -> Choice {
        let targets = group.iter().map(|hit| hit.def).collect();
        prefer(&mut group, |hit| self.def(hit.def).flags.contains(Flags::SIGNATURE));
        if group.len() > 1 {
            let viable: Group =
                group.iter().filter(|hit| self.match_arguments(call, **hit).is_some()).copied().collect();
            let fitting = viable.iter().find(|hit| viable.len() == 1 || self.candidate(call, **hit).is_some());
            group = smallvec![*fitting.or(viable.first()).unwrap_or(&group[0])];
        }
        Choice { hits: group, targets, ..Choice::default() }
    }

    fn most_specific(&mut self, call: Call, viable: Group) -> Group {
        let candidates: Vec<Candidate> = viable.iter().filter_map(|&hit| self.candidate(call, hit)).collect();
        let mut left = Group::new();
        for (index, candidate) in candidates.iter().enumerate() {
            let mut others = candidates.iter().enumerate().filter(|(other, _)| *other != index);
            if !others.any(|(other, rival)| self.beats(call, rival, candidate, other < index)) {
                left.push(candidate.hit);
            }
        }
        if left.is_empty() { self.without_overridden(viable) } else { left }
    }

    fn without_overridden(&mut self, all: Group) -> Group {
        let mut hits = all.clone();
        hits.retain(|hit| !all.iter().any(|&lower| lower.level < hit.level && self.has_same_parameters(lower, *hit)));
        hits
    }

    /// Whether a compiler would surely take `one` over `other`.
    fn beats(&mut self, call: Call, one: &Candidate, other: &Candidate, is_earlier: bool) -> bool {
        if !self.spend() {
            return true;
        }
        let (mut is_better, mut is_alike) = (false, true);
        for (&(ty, fit), &(other_ty, other_fit)) in one.fits.iter().zip(&other.fits).filter(|(a, b)| a.0 != b.0) {
            is_alike &= self.is_same_erased(ty, other_ty);
            match (fit, other_fit) {
                _ if self.is_same_erased(ty, other_ty) => {}
                (Fit::Yes(near), Fit::Yes(far)) if near == far => {
                    let is_vaguer = self.is_inferred(one.hit, ty) && !self.is_inferred(other.hit, other_ty);
                    is_better |= !is_vaguer && matches!(self.fit(other_ty, ty), Fit::Yes(_))
                }
                (Fit::Yes(near), Fit::Yes(far)) if near < far => is_better = true,
                (Fit::Yes(_), Fit::Yes(_)) if other.is_loose && !one.is_loose => {}
                (Fit::Yes(0), Fit::Maybe) => is_better = true,
                // No library's type derives from one of the workspace.
                (Fit::Yes(near), Fit::Maybe)
                    if near < CONVERTED && self.is_ours(ty) && self.is_of_library(other_ty) =>
                {
                    is_better = true
                }
                _ => return false,
            }
        }
        if one.is_loose != other.is_loose {
            let is_sure = is_alike || one.fits.iter().all(|(_, fit)| matches!(fit, Fit::Yes(_)));
            return if one.is_loose { is_better && !self.rules(call.file).variadics_come_last } else { is_sure };
        }
        if is_better || !is_alike {
            return is_better;
        }
        // The same signature twice: an override and its base, a prototype and its body, or copies in two projects.
        let rank = |hit: Hit| {
            let closeness = paths::closeness(self.path(call.file), self.path(hit.def.file));
            let is_abstract = self.def(hit.def).flags.contains(Flags::SIGNATURE);
            let is_for_trait = self.container(hit.def).is_some_and(|holder| !self.def(holder).bases().is_empty());
            (hit.level, is_abstract, is_for_trait, self.def(hit.def).generics().len(), std::cmp::Reverse(closeness))
        };
        let is_private = |hit: Hit| self.def(hit.def).flags.contains(Flags::FILE_LOCAL);
        if is_private(one.hit) != is_private(other.hit) && self.rules(call.file).has_prototypes {
            // Two arms of an `#if`. Only a prototype gives way.
            return self.def(other.hit.def).flags.contains(Flags::SIGNATURE)
                && one.hit.def.file == other.hit.def.file
                && !self.def(one.hit.def).flags.contains(Flags::SIGNATURE)
                && self.def(one.hit.def).kind != DefKind::Macro
                && one.hit.def.file == call.file;
        }
        let is_repeat =
            self.def(one.hit.def).flags.contains(Flags::SIGNATURE) || self.world.is_prelude(one.hit.def.file);
        rank(one.hit) < rank(other.hit) || rank(one.hit) == rank(other.hit) && is_repeat && is_earlier
    }

    /// Whether `ty` is, or holds, a type parameter that a call of `function` infers.
    fn is_inferred(&self, function: Hit, ty: Ty) -> bool {
        !self.def(function.def).generics().is_empty() && self.types.is_generic(ty)
    }

    fn is_ours(&self, ty: Ty) -> bool {
        matches!(self.types[ty], Type::Instance { def, .. } if !self.world.is_prelude(def.file) && !self.is_library(def.file))
    }

    fn is_of_library(&self, ty: Ty) -> bool {
        matches!(self.types[ty], Type::Outside(_) | Type::Instance { .. }) && !self.is_ours(ty)
    }

    pub fn is_same_erased(&mut self, one: Ty, other: Ty) -> bool {
        if one == other {
            return true;
        }
        if !self.spend() {
            return false;
        }
        match (self.types.get(one), self.types.get(other)) {
            (Type::Instance { def, args, .. }, Type::Instance { def: other_def, args: other_args, .. }) => {
                self.is_same_type(def, other_def)
                    && args.iter().zip(&*other_args).all(|(&a, &b)| self.is_same_erased(a, b))
            }
            (Type::Param(_), Type::Param(_)) => true,
            (Type::Function(group), Type::Function(others)) => {
                self.def(group[0].def).params().len() == self.def(others[0].def).params().len()
            }
            (
                Type::Outside(Outside::Holder(a) | Outside::Value(a)),
                Type::Outside(Outside::Holder(b) | Outside::Value(b)),
            ) => a == b,
            _ => false,
        }
    }

    /// The one function that all of `hits` declare or define, if there is one.
    fn common_definition(&mut self, hits: &Group, group: &Group) -> Option<DefRef> {
        let first = self.definition(*hits.first()?, group);
        hits[1..].iter().all(|&hit| self.definition(hit, group) == first).then_some(first)
    }

    /// For a prototype, the function with the body.
    fn definition(&mut self, chosen: Hit, group: &Group) -> DefRef {
        let def = self.def(chosen.def);
        if !def.flags.contains(Flags::SIGNATURE) || !self.rules(chosen.def.file).has_prototypes {
            return chosen.def;
        }
        let has_body = |hit: &&Hit| hit.level == chosen.level && !self.def(hit.def).flags.contains(Flags::SIGNATURE);
        let mut bodies: Group = group.iter().filter(has_body).copied().collect();
        bodies.retain(|hit| self.def(hit.def).params().len() == def.params().len());
        if bodies.len() > 1 {
            bodies.retain(|hit| self.has_same_parameters(*hit, chosen));
        }
        if let [only] = bodies[..] { only.def } else { chosen.def }
    }

    pub fn has_same_parameters(&mut self, one: Hit, other: Hit) -> bool {
        let (params, others) = (self.def(one.def).params(), self.def(other.def).params());
        params.len() == others.len()
            && params.iter().zip(others).all(|(&a, &b)| {
                let (a, b) = (one.def.sibling(a), other.def.sibling(b));
                let is_labelled_alike =
                    self.dialect(a.file).overloads != Overloads::Labelled || self.label(a) == self.label(b);
                let (a_type, b_type) = (self.def_value(a), self.def_value(b));
                let (a_type, b_type) = (self.substitute(a_type, one.env), self.substitute(b_type, other.env));
                let is_open = [a_type, b_type]
                    .iter()
                    .any(|&ty| matches!(self.types[ty], Type::Unknown | Type::Param(_) | Type::Projection { .. }));
                is_labelled_alike && (is_open || self.is_same_erased(a_type, b_type))
            })
    }

    pub(super) fn can_take(&mut self, call: Call, hit: Hit) -> bool {
        self.candidate(call, hit).is_some()
    }

    /// How an argument fits, with the conversions that hold only in a call.
    fn fit_argument(&mut self, call: Call, hit: Hit, wanted: Ty, arg: ExprId) -> Fit {
        let (facts, rules) = (self.facts(call.file), self.rules(call.file));
        let given = self.value(call.file, arg);
        let value = if let Expr::Labelled { value, .. } = facts[arg] { value } else { arg };
        let is_number = match facts[value] {
            Expr::Literal { kind: LiteralKind::Number, text: Some(text), .. } => {
                is_plain_integer(facts.names.text(text))
            }
            _ => false,
        };
        let is_own_generic = matches!(self.types[wanted], Type::Param(param) if self.container(param) == Some(hit.def));
        match self.fit(wanted, given) {
            Fit::Yes(_) if is_own_generic && rules.generics_fit_exactly && given != Ty::UNKNOWN => Fit::Yes(0),
            // The item of a standard collection is a lambda only if its type says so.
            Fit::Maybe
                if rules.calls_pass_over_misfits
                    && self.world.is_prelude(hit.def.file)
                    && matches!((&self.types[wanted], &self.types[given]), (Type::Outside(_), Type::Function(_))) =>
            {
                Fit::No
            }
            Fit::No if is_number && rules.numbers_adapt && self.are_scalars_of_one_group(wanted, given) => {
                Fit::Yes(CONVERTED)
            }
            fit => fit,
        }
    }

    /// A string has the type of its characters where pointers are not read, yet it is no character and no number.
    fn best_fit_of_string(&self, param: DefRef, is_character: bool) -> Fit {
        let facts = self.facts(param.file);
        let written = self.def(param).value.map(|value| if let Expr::Instance(ty) = facts[value] { ty } else { value });
        match written.map(|ty| facts[ty]) {
            Some(Expr::Builtin(name)) if facts.names.text(name) != "bool" => Fit::No,
            // An alias may stand for a pointer.
            _ if is_character => Fit::Maybe,
            _ => Fit::Yes(0),
        }
    }

    fn are_scalars_of_one_group(&self, one: Ty, other: Ty) -> bool {
        let group =
            |ty: Ty| if let Type::Instance { def, .. } = self.types[ty] { self.scalar_group(def) } else { None };
        group(one).is_some() && group(one) == group(other)
    }

    fn candidate(&mut self, call: Call, hit: Hit) -> Option<Candidate> {
        let params = self.match_arguments(call, hit)?;
        let declared = self.parameters(hit);
        let mut is_loose = declared.len() != params.len();
        let mut fits = SmallVec::new();
        for (&arg, param) in call.args.iter().zip(params) {
            let Some(param) = param else { continue };
            let (wanted, given) = (self.argument_type(param), self.value(call.file, arg));
            let mut wanted = self.substitute(wanted, hit.env);
            let mut fit = self.fit_argument(call, hit, wanted, arg);
            if self.def(param).flags.contains(Flags::DIRECT)
                && matches!(self.facts(call.file)[arg], Expr::Literal { kind: LiteralKind::String, .. })
            {
                fit = fit.max(self.best_fit_of_string(param, wanted == given));
            }
            if self.def(param).flags.contains(Flags::VARIADIC) {
                let whole = self.def_value(param);
                match self.fit(whole, given) {
                    as_list @ Fit::Yes(_) if !self.dialect(call.file).smart_casts => (wanted, fit) = (whole, as_list),
                    _ => is_loose = true,
                }
            }
            fits.push((wanted, Some(fit).filter(|fit| *fit != Fit::No)?));
        }
        Some(Candidate { hit, fits, is_loose })
    }
}

/// Without a fraction, or a suffix that gives it a type.
fn is_plain_integer(written: &str) -> bool {
    let (digits, radix) = written.strip_prefix("0x").map_or((written.trim_start_matches("0b"), 10), |rest| (rest, 16));
    digits.chars().all(|c| c.is_digit(radix) || c == '_')
}
