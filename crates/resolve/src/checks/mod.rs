//! Finds the faults of a file, in the same pass that links it.
//!
//! Invariants:
//! - A check reads other files only through recorded lookups whose digests cover what it reads. So an edit elsewhere
//!   brings the stored faults up to date as it does the links. Tested by `random_edits_match_rebuild`.
//! - A check never guesses. What it cannot rule out lowers the fault's [`Certainty`], or leaves the fault out.
//! - No check names a language: it asks the file's family.

mod access;
mod annotations;
mod arguments;
mod awaiting;
mod classes;
pub(crate) mod conversions;
mod duplicates;
mod grounds;
mod implementations;
mod literals;
mod markup;
mod members;
mod names;
mod nominal;
mod results;
mod shapes;
mod slots;
mod sure_types;
mod sureness;
mod tags;
mod traits;
mod types;

use naksh_model::{Certainty, Doubt, Failure, Fault, FaultKind, Link, SymbolKey, Use};

use crate::resolver::Resolver;
use crate::resolver::types::DefRef;
pub(crate) use annotations::Basic;
pub(crate) use classes::ClassRules;
pub(crate) use members::Lack;
pub(crate) use names::nearest;
pub(crate) use nominal::Sort;
pub(crate) use results::Miscount;
pub(crate) use shapes::{Forms, Known, Primitive, Standard, Structure};
pub(crate) use slots::{MadeConstructor, Mismatch, Slot};

/// A fault without its place.
pub(crate) type Finding = (FaultKind, Certainty);

impl<'w> Resolver<'w> {
    /// The first thing that is wrong with a use, given the doubt that resolving it left.
    pub fn check_use(&mut self, mention: &Use, doubt: Option<Doubt>) -> Option<Fault> {
        let facts = self.facts(self.home);
        let finding = match (facts[mention.expr], facts.markup_at(mention.at)) {
            (naksh_model::Expr::Rendered(place), _) => self.check_template_name(place, doubt),
            (_, Some(markup)) => self.check_in_markup(markup, mention, doubt),
            _ => self.check_as_code(mention, doubt),
        };
        let finding = finding.filter(|_| !self.is_exhausted())?;
        Some(self.fault_of(mention, finding))
    }

    fn check_as_code(&mut self, mention: &Use, doubt: Option<Doubt>) -> Option<Finding> {
        if let Some(finding) = self.check_shape_of_use(mention).or_else(|| self.check_awaited(mention)) {
            return Some(finding);
        }
        if let Some(proven) = self.check_use_of_class(mention) {
            return Some(proven);
        }
        let finding = match doubt {
            Some(Doubt::Unparsed | Doubt::TooMuchWork) => None,
            Some(doubt) => self.check_arguments(mention).or_else(|| self.check_name(mention, doubt)),
            None => self.check_arguments(mention).or_else(|| self.check_typed_access(mention)),
        };
        let finding = finding.or_else(|| self.check_unbound(mention, doubt)).or_else(|| self.check_instance(mention));
        finding.or_else(|| self.check_by_family(mention, doubt))
    }

    fn check_by_family(&mut self, mention: &Use, doubt: Option<Doubt>) -> Option<Finding> {
        if matches!(doubt, Some(Doubt::Unparsed | Doubt::TooMuchWork)) {
            return None;
        }
        let finding = self.check_key(mention).or_else(|| self.check_variant_call(mention));
        finding.or_else(|| self.family(self.home).find_fault(self, mention, doubt))
    }

    pub fn fault_of(&mut self, mention: &Use, (kind, mut certainty): Finding) -> Fault {
        let place = self.keyword_at_fault(mention, &kind).unwrap_or(mention);
        let failure = match kind {
            _ if mention.kind == naksh_model::LinkKind::Import => Failure::Import,
            FaultKind::Unbound { .. } => Failure::Name,
            FaultKind::MissingMember { .. } => Failure::Member,
            _ => Failure::Fit,
        };
        if self.is_tolerated(mention.at, failure) || self.is_tolerated(place.at, failure) {
            certainty = certainty.max(Certainty::IfOnceSound);
        }
        let certainty = self.certainty_at(mention.at, certainty);
        let name = self.facts(self.home).names.text(mention.name).into();
        Fault { span: place.span(), line: place.line, within: mention.within, name, kind, certainty }
    }

    /// A proven fault that stands at the name of a definition.
    fn fault_of_definition(&self, at: DefRef, name: &str, kind: FaultKind) -> Fault {
        let def = self.def(at);
        let within = def.symbol.unwrap_or(SymbolKey::FILE);
        Fault { span: def.name_span, line: 0, within, name: name.into(), kind, certainty: Certainty::Proven }
    }

    /// `certainty`, or less if the code at byte `at` may never be compiled as it stands.
    pub fn certainty_at(&mut self, at: u32, certainty: Certainty) -> Certainty {
        let is_binding = !self.is_tolerated(at, Failure::Any) && self.family(self.home).is_compiled(self, at);
        if is_binding { certainty } else { certainty.max(Certainty::IfOnceSound) }
    }

    pub fn is_tolerated(&self, at: u32, failure: Failure) -> bool {
        let mut stretches = self.facts(self.home).tolerated.iter();
        stretches.any(|&(span, tolerated)| span.contains(at) && (tolerated == failure || tolerated == Failure::Any))
    }

    /// The faults that belong to no one use. `hierarchy` holds the file's overrides.
    pub fn check_definitions(&mut self, hierarchy: &[Link]) -> Vec<Fault> {
        let mut faults = std::mem::take(&mut self.memo.further_faults);
        if self.rules(self.home).extensions_implement_one_base {
            self.check_traits(&mut faults);
        } else {
            self.check_implementations(&mut faults);
            self.check_overrides(hierarchy, &mut faults);
        }
        self.check_counts(&mut faults);
        self.check_missing_fields(&mut faults);
        self.check_duplicates(&mut faults);
        self.check_nominal_types(&mut faults);
        self.family(self.home).find_other_faults(self, &mut faults);
        self.check_conversions(&mut faults);
        self.check_types(&mut faults);
        self.check_classes(&mut faults);
        self.check_shapes(&mut faults);
        self.check_annotations(&mut faults);
        faults.retain(|fault| self.facts(self.home).markup_at(fault.span.start).is_none());
        self.check_tags(&mut faults);
        if self.is_exhausted() { Vec::new() } else { faults }
    }

    /// How sure a failure to resolve is, where nothing else speaks against it.
    fn certainty_of_failure(&self) -> Certainty {
        if self.rules(self.home).resolves_exactly { Certainty::Proven } else { Certainty::IfOnceSound }
    }

    pub fn spelling(&self, def: DefRef) -> &'w str {
        self.def(def).name.map_or("", |name| self.facts(def.file).names.text(name))
    }
}

/// A number as a fault holds it.
fn count(number: usize) -> u16 {
    u16::try_from(number).unwrap_or(u16::MAX)
}
