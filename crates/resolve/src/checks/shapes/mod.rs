//! The checks of languages whose types are structural: members, arguments, and values against the types of their
//! places.
//!
//! Invariant: they work on [`forms`], never on the resolver's own types, and every fault that they find is proven.

mod classes;
mod fields;
mod fits;
mod forms;
mod generics;
mod literals;
mod narrowing;
mod signatures;
mod structure;
mod values;
mod written;

use naksh_model::{
    Certainty, DefId, DefKind, Expr, ExprId, Fault, FaultKind, FileId, Flags, Flaw, Span, SymbolKey, Use,
};

use super::Finding;
use super::names::nearest;
use crate::checks::count;
use crate::resolver::Resolver;
use crate::resolver::types::DefRef;
use fields::Presence;
use fits::{Problem, Wrong};
use forms::{Data, Form};
pub(crate) use forms::{Forms, Primitive};
use literals::Choice;
use signatures::Signature;
pub(crate) use structure::{Known, Standard, Structure};

impl Resolver<'_> {
    fn structure(&self) -> Option<&'static dyn Structure> {
        self.family(self.home).structure()
    }

    /// Whether a compiler holds the file to structural types.
    pub fn is_typed(&self, file: FileId) -> bool {
        let facts = (file == self.home).then(|| self.facts(file));
        let is_typed =
            |structure: &dyn Structure| self.world.is_prelude(file) || structure.is_typed(self.path(file), facts);
        self.structure().is_some_and(is_typed)
    }

    fn is_waived(&self, span: Span) -> bool {
        self.facts(self.home).tolerated.iter().any(|(waived, _)| waived.start <= span.end && span.start < waived.end)
    }

    /// A member that its receiver lacks, or a number of arguments that no overload takes.
    pub(super) fn check_shape_of_use(&mut self, mention: &Use) -> Option<Finding> {
        if mention.expr == ExprId::UNKNOWN || !self.is_typed(self.home) || self.is_waived(mention.span()) {
            return None;
        }
        let kind = self.lacking_member(mention).or_else(|| self.wrong_count(mention))?;
        Some((kind, Certainty::Proven))
    }

    /// As `check_access`. With types the receiver is known for sure, and a name in brackets gets past the check.
    pub(super) fn check_typed_access(&mut self, mention: &Use) -> Option<Finding> {
        let (kind, certainty) = self.check_access(mention)?;
        let facts = self.facts(self.home);
        let Expr::Member { object, name, .. } = facts[self.head_of(mention)] else { return Some((kind, certainty)) };
        if !self.is_typed(self.home) {
            return Some((kind, certainty));
        }
        let name = facts.names.text(name);
        if usize::from(mention.length) != name.len() {
            return None;
        }
        let receiver = self.receiver_form(self.home, object, &self.unbound());
        let is_sure = matches!(self.data(receiver), Data::Object(..) | Data::Statics(_))
            && matches!(self.field(receiver, name), Presence::Field(_));
        Some((kind, if is_sure { Certainty::Proven } else { certainty }))
    }

    fn lacking_member(&mut self, mention: &Use) -> Option<FaultKind> {
        let (file, facts) = (self.home, self.facts(self.home));
        let Expr::Member { object, name, .. } = facts[self.head_of(mention)] else { return None };
        let name = facts.names.text(name);
        // Whether a name in brackets must exist depends on the compiler's settings.
        if usize::from(mention.length) != name.len() {
            return None;
        }
        // A literal that is taken apart where it is written takes its type from the pattern.
        let parts = if let Expr::Union(parts) = facts[object] { &facts[parts] } else { std::slice::from_ref(&object) };
        if parts.iter().all(|&part| matches!(facts[part], Expr::Def(id) if facts[id].kind == DefKind::Object)) {
            return None;
        }
        let receiver = self.receiver_form(file, object, &self.unbound());
        if self.field(receiver, name) != Presence::Absent {
            return None;
        }
        match self.data(receiver) {
            Data::Promise(_) => return Some(FaultKind::NotAwaited { source: self.source_of(object).into() }),
            // The value of a static field is read with the class as `this`.
            Data::Object(class, _) if matches!(facts[object], Expr::This(_)) => {
                let statics = self.form(Data::Statics(class));
                if matches!(self.field(statics, name), Presence::Field(_)) {
                    return None;
                }
            }
            _ => {}
        }
        let mut owner = self.title(receiver);
        if owner.is_empty() {
            owner = self.source_of(object).into();
        }
        Some(FaultKind::MissingMember { owner, nearest: self.nearest_field(receiver, name) })
    }

    fn nearest_field(&mut self, form: Form, name: &str) -> Option<Box<str>> {
        let listing: Vec<_> = self.options(form).into_iter().flat_map(|option| self.listing(option)).collect();
        nearest(name, listing.iter().map(|(name, _)| &**name).collect())
    }

    /// Whether some overload takes as many arguments as a call gives. `None` if that cannot be told.
    pub fn takes_count(&mut self, call: ExprId) -> Option<bool> {
        let facts = self.facts(self.home);
        let Expr::Call { args, .. } = facts[call] else { return None };
        if !self.is_typed(self.home) || facts[args].iter().any(|&arg| facts[arg] == Expr::Spread) {
            return None;
        }
        let signatures = self.signatures(self.home, call)?;
        let count = facts[args].len();
        Some(self.props_of(&facts[args]).is_some() || signatures.iter().any(|signature| signature.takes(count)))
    }

    fn wrong_count(&mut self, mention: &Use) -> Option<FaultKind> {
        let facts = self.facts(self.home);
        let Expr::Call { args, end, .. } = facts[mention.expr] else { return None };
        if self.takes_count(mention.expr)? || self.is_waived(Span::new(mention.at, end)) {
            return None;
        }
        let signatures = self.signatures(self.home, mention.expr)?;
        let first = signatures.first()?;

        let (given, most) = (count(facts[args].len()), count(first.params.len()));
        let flaw = if signatures.len() > 1 {
            Flaw::Other
        } else if given > most {
            Flaw::TooMany { given, most }
        } else {
            Flaw::Missing((facts[args].len()..first.least).map(|index| self.parameter_name(first, index)).collect())
        };
        let target = first.def.and_then(|def| self.symbol(def));
        Some(FaultKind::Misfit {
            target,
            given,
            least: count(first.least),
            most: first.rest.is_none().then_some(most),
            flaw,
        })
    }

    fn parameter_name(&self, signature: &Signature, index: usize) -> Box<str> {
        let param = signature.parameter(index).and_then(|param| param.def);
        match param.filter(|&param| !self.def(param).flags.contains(Flags::VARIADIC)).map(|param| self.spelling(param))
        {
            Some(name) if !name.is_empty() => name.into(),
            _ => format!("argument {}", index + 1).into(),
        }
    }

    pub fn props_of(&self, args: &[ExprId]) -> Option<DefId> {
        let facts = self.facts(self.home);
        let Expr::Def(id) = facts[*args.first()?] else { return None };
        facts[id].flags.contains(Flags::PROPS).then_some(id)
    }

    /// The values that do not fit their places, and the classes that do not fit their bases.
    pub(super) fn check_shapes(&mut self, faults: &mut Vec<Fault>) {
        if !self.is_typed(self.home) {
            return;
        }
        let (file, facts) = (self.home, self.facts(self.home));
        for mention in &facts.uses {
            let Expr::Call { args, end, .. } = facts[mention.expr] else { continue };
            for (name, problem) in self.problems_of_call(mention, &facts[args]) {
                faults.extend(self.fault_of_problem(Span::new(mention.at, end), &name, problem));
            }
        }
        for conversion in &facts.conversions {
            if matches!(facts[conversion.wanted], Expr::Builtin(_)) {
                continue;
            }
            let wanted = self.value_form(file, conversion.wanted);
            let name = match facts[conversion.wanted] {
                Expr::Expected { .. } => "the result",
                Expr::Instance(_) => "",
                _ => facts.final_name(conversion.wanted).unwrap_or(""),
            };
            for problem in self.problems_of_conversion(conversion.given, conversion.wanted, wanted) {
                faults.extend(self.fault_of_problem(conversion.span, name, problem));
            }
        }
        for unpacking in &facts.unpackings {
            let given = self.value_form(file, unpacking.tuple);
            let count = unpacking.count as usize;
            if matches!(self.data(given), Data::Tuple { parts, .. } if parts.len() < count)
                || matches!(self.data(given), Data::Promise(_))
            {
                let wanted = self.form(Data::Tuple { parts: vec![Form::UNKNOWN; count].into(), least: count });
                faults.extend(self.fault_of_problem(unpacking.span, "", Problem::mismatch(given, wanted)));
            }
        }
        self.check_heirs(faults);
        self.check_generics(faults);
    }

    fn problems_of_conversion(&mut self, given: ExprId, place: ExprId, wanted: Form) -> Vec<Problem> {
        let facts = self.facts(self.home);
        let is_async = matches!(facts[place], Expr::Expected { call, .. }
            if matches!(facts[call], Expr::Def(id) if facts[id].flags.contains(Flags::ASYNC)));
        if !is_async {
            return self.problems(given, wanted, Choice::Only);
        }
        // An asynchronous function awaits what it returns.
        let wanted = self.awaited_form(wanted);
        if matches!(facts[given], Expr::Def(_) | Expr::Keyed { .. } | Expr::Literal { .. }) {
            return self.problems(given, wanted, Choice::Only);
        }
        let given = self.value_form(self.home, given);
        let given = self.awaited_form(given);
        self.unfit(given, wanted).into_iter().collect()
    }

    /// Those of the overload that has the fewest, each with the name of its parameter.
    fn problems_of_call(&mut self, call: &Use, args: &[ExprId]) -> Vec<(Box<str>, Problem)> {
        let facts = self.facts(self.home);
        if args.is_empty() {
            return Vec::new();
        }
        let mut signatures = self.signatures(self.home, call.expr).unwrap_or_default();
        let plain = args.iter().position(|&arg| facts[arg] == Expr::Spread).unwrap_or(args.len());
        let props = self.props_of(args);
        signatures.retain(|signature| props.is_some() || plain < args.len() || signature.takes(args.len()));
        let mut fewest: Option<Vec<(Box<str>, Problem)>> = None;
        for signature in &signatures {
            let mut found = Vec::new();
            for (index, &arg) in args[..plain].iter().enumerate() {
                let problems = match (signature.parameter(index), props) {
                    (Some(param), _) => self.problems(arg, param.form, Choice::Only),
                    (None, Some(props)) => {
                        let nothing = self.form(Data::Listed(""));
                        self.excess(props, &self.keys(props), &[nothing])
                    }
                    (None, None) => Vec::new(),
                };
                found.extend(problems.into_iter().map(|problem| (self.parameter_name(signature, index), problem)));
            }
            if props.is_some() && !found.is_empty() && self.has_default_props(call, signature) {
                found.retain(|(_, problem)| !matches!(problem.wrong, Wrong::Missing(_)));
            }
            if fewest.as_ref().is_none_or(|fewest| found.len() < fewest.len()) {
                fewest = Some(found);
            }
        }
        fewest.unwrap_or_default()
    }

    fn has_default_props(&mut self, tag: &Use, signature: &Signature) -> bool {
        let Some(structure) = self.structure() else { return true };
        let mut names = vec![self.facts(self.home).names.text(tag.name)];
        let targets = self.callees(self.home, tag.expr).targets.clone();
        names.extend(targets.into_iter().chain(signature.def).map(|def| self.spelling(def)));
        names.into_iter().any(|name| structure.has_default_props(self, name))
    }

    /// `site` is the call or the value, and `name` what the value is given to.
    fn fault_of_problem(&mut self, site: Span, name: &str, problem: Problem) -> Option<Fault> {
        let span = problem.span.unwrap_or(site);
        if self.is_waived(Span::new(site.start, span.end)) {
            return None;
        }
        let (name, kind) = self.word(problem, name);
        Some(Fault { span, line: 0, within: SymbolKey::FILE, name, kind, certainty: Certainty::Proven })
    }

    fn word(&mut self, problem: Problem, place: &str) -> (Box<str>, FaultKind) {
        let name: Box<str> = problem.field.as_deref().unwrap_or(place).into();
        let kind = match problem.wrong {
            Wrong::Missing(owner) => FaultKind::MissingField { owner: self.title(owner) },
            Wrong::Excess(owner) => {
                FaultKind::UnknownField { owner: self.title(owner), nearest: self.nearest_field(owner, &name) }
            }
            Wrong::Mismatch { given, wanted } => {
                FaultKind::WrongType { given: self.show_form(given), wanted: self.show_form(wanted) }
            }
        };
        (name, kind)
    }

    /// The fields that a key of an object literal or a prop of a tag fills. `None` if its place has no known type.
    pub fn fields_of_key(&mut self, literal: DefId, key: &Use) -> Option<Vec<DefRef>> {
        let literal = DefRef { file: self.home, id: literal };
        let names = &self.facts(self.home).names;
        let place = self.form_by_place(literal);
        let mut options = self.alternatives(place);
        if options.len() > 1 {
            let keys = self.keys(literal.id);
            options.retain(|&option| self.has_tags(&keys, option));
        }
        let mut fields = Vec::new();
        for option in options {
            if let Presence::Field(field) = self.field(option, names.text(key.name)) {
                fields.extend(field.def.filter(|def| !fields.contains(def)));
            }
        }
        if fields.is_empty() {
            // The resolver's own types see through more, and a link needs no proof of what is absent.
            let context = self.context(literal);
            for sense in self.own_member(context, names.name(key.name), naksh_model::Space::Any) {
                if let crate::resolver::Sense::Defs(group) = sense {
                    fields.extend(group.iter().map(|hit| hit.def));
                }
            }
            if context == crate::resolver::types::Ty::UNKNOWN && self.is_opaque(place) {
                return None;
            }
        }
        // A type that is inferred from the literal has the key itself for a field.
        fields.retain(|&field| self.container(field) != Some(literal) && self.def(field).kind != DefKind::Alias);
        Some(fields)
    }
}
