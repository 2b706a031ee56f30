//! Gives each use of the file its one outcome.

use naksh_model::{
    Certainty, Clues, Doubt, Expr, ExprId, External, Facts, Fault, FaultKind, FileId, Flags, Key, Link, LinkKind,
    Links, Mentions, Outcome, Space, SymbolKey, SymbolRef, Undecided, Use,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::scopes::prefer;
use super::types::{DefRef, Module, Origin, Type};
use super::{Meaning, Resolver, Sense};

pub(crate) type Targets = SmallVec<[(SymbolRef, LinkKind); 2]>;

/// All that is found for one use.
#[derive(Clone)]
pub(crate) struct Verdict {
    pub outcome: Outcome,
    pub targets: Targets,
    /// A use may have targets and still be in doubt, as a member of a union of which one part is unknown.
    pub doubt: Option<Doubt>,
    pub fault: Option<Box<Fault>>,
    pub package: Option<u16>,
}

impl Verdict {
    fn undecided(doubt: Doubt) -> Verdict {
        let outcome = Outcome::Undecided(doubt);
        Verdict { outcome, targets: Targets::new(), doubt: Some(doubt), fault: None, package: None }
    }
}

/// The links of a file that could not be resolved: its uses stay visible as possible ones.
pub fn all_undecided(facts: &Facts, doubt: Doubt) -> Links {
    gather(facts, facts.uses.iter().map(|_| Verdict::undecided(doubt)).collect(), Vec::new())
}

fn gather(facts: &Facts, verdicts: Vec<Verdict>, of_labels: Vec<Verdict>) -> Links {
    let mut links = Links { outcomes: verdicts.iter().map(|verdict| verdict.outcome).collect(), ..Links::default() };
    let mut mentions: FxHashMap<Key, Mentions> = FxHashMap::default();
    let labels = facts.labels.iter().zip(of_labels).filter(|(_, verdict)| verdict.outcome != Outcome::Local);
    for (mention, verdict) in facts.uses.iter().zip(verdicts).chain(labels) {
        let Use { within: source, kind, line, at, length, .. } = *mention;
        let name = facts.names.name(mention.name);
        let spelled = name.key();
        let counts = mentions.entry(spelled).or_insert(Mentions { name: spelled, all: 0, elsewhere: 0 });
        counts.all += 1;
        counts.elsewhere += u32::from(verdict.targets.is_empty() && verdict.doubt.is_none());
        let is_guess =
            verdict.outcome == Outcome::Guessed || verdict.outcome == Outcome::Inferred && verdict.doubt.is_some();
        for (index, &(target, kind)) in verdict.targets.iter().enumerate() {
            if verdict.targets[..index].iter().all(|(earlier, _)| *earlier != target) {
                links.proven.push(Link { source, target, kind, line, at, length, spelled, is_guess });
            }
        }
        let clues = Clues::default();
        links.undecided.extend(verdict.doubt.map(|doubt| Undecided {
            name,
            source,
            kind,
            line,
            at,
            length,
            doubt,
            clues,
        }));
        links.external.extend(verdict.package.map(|package| External { name: spelled, at, length, package }));
        links.faults.extend(verdict.fault.map(|fault| *fault));
    }
    links.mentions = mentions.into_values().collect();
    links.mentions.sort_unstable_by_key(|counts| counts.name);
    links
}

/// All that is found in one file. Its links and its trace are two forms of this.
#[derive(Clone)]
pub(super) struct Judgement {
    pub uses: Vec<Verdict>,
    pub labels: Vec<Verdict>,
    pub hierarchy: Vec<Link>,
    pub bound: crate::frameworks::bound::Found,
    /// Those that belong to no one use.
    pub faults: Vec<Fault>,
    pub http: Option<Box<naksh_model::Http>>,
}

impl Resolver<'_> {
    pub(super) fn judge_file(&mut self) -> Judgement {
        let count = self.facts(self.home).uses.len();
        self.answers.meanings.reserve(count + count / 4);
        self.answers.values.reserve(count);
        self.answers.callees.reserve(count / 3);
        let mut uses = self.judge_uses();
        let labels = self.judge_labels();
        let hierarchy = self.hierarchy();
        let mut faults = self.check_definitions(&hierarchy);
        self.doubt_unchecked(&mut uses, &mut faults);
        let bound = self.find_bound(&mut uses, &labels);
        let http = self.read_http();
        self.review_with_libraries(&mut uses);
        self.look_again(&mut uses);
        Judgement { uses, labels, hierarchy, bound, faults, http }
    }

    /// Nothing is proven wrong in a file of a language that is not checked, or in one that uses such a file.
    fn doubt_unchecked(&self, uses: &mut [Verdict], faults: &mut Vec<Fault>) {
        if self.is_unchecked(self.home) {
            faults.clear();
        } else {
            let mut targets = uses.iter().flat_map(|verdict| &verdict.targets);
            let has_faults = !faults.is_empty() || uses.iter().any(|verdict| verdict.fault.is_some());
            if !has_faults || !targets.any(|(target, _)| self.is_unchecked(target.file)) {
                return;
            }
        }
        for fault in uses.iter_mut().filter_map(|verdict| verdict.fault.as_deref_mut()).chain(faults) {
            fault.certainty = fault.certainty.max(Certainty::IfOnceSound);
        }
    }

    fn is_unchecked(&self, file: FileId) -> bool {
        self.world.unit(file).language.is_some() && self.dialect(file).is_unchecked
    }

    pub(super) fn link_file(&mut self, Judgement { uses, labels, hierarchy, bound, faults, http }: Judgement) -> Links {
        let mut links = gather(self.facts(self.home), uses, labels);
        self.add_clues(&mut links);
        links.faults.extend(faults);
        bound.add_to(&mut links);
        links.http = http;
        links.proven.extend(hierarchy);
        links.packages = std::mem::take(&mut self.packages);
        links.proven.shrink_to_fit();
        links.undecided.shrink_to_fit();
        links.external.shrink_to_fit();
        links.faults.shrink_to_fit();
        links
    }

    pub fn symbol(&self, def: DefRef) -> Option<SymbolRef> {
        let key = self.def(def).symbol.filter(|_| !self.world.is_prelude(def.file) && !self.is_library(def.file))?;
        Some(SymbolRef { file: def.file, key })
    }

    /// In the order of the file's uses.
    pub(super) fn judge_uses(&mut self) -> Vec<Verdict> {
        let mut verdicts: Vec<Verdict> = self.facts(self.home).uses.iter().map(|mention| self.judge(mention)).collect();
        let has_guess = self.guesses();
        let facts = self.facts(self.home);
        for (verdict, mention) in verdicts.iter_mut().zip(&facts.uses) {
            if verdict.targets.iter().any(|(target, _)| self.memo.variants.contains_key(target)) {
                if facts.is_unusual(mention.at) {
                    *verdict = Verdict::undecided(Doubt::Ambiguous);
                } else if verdict.outcome == Outcome::Resolved {
                    verdict.outcome = Outcome::Guessed;
                }
            }
            if verdict.outcome == Outcome::Resolved && has_guess(&verdict.targets) {
                verdict.outcome = Outcome::Guessed;
            }
        }
        verdicts
    }

    /// Tells whether any of a use's targets was chosen without proof.
    pub(super) fn guesses(&self) -> impl Fn(&Targets) -> bool {
        let guessed: FxHashSet<SymbolRef> = self.guessed.iter().filter_map(|&def| self.symbol(def)).collect();
        move |targets| {
            let mut foreign = targets.iter().map(|(target, _)| target).filter(|target| target.file != self.home);
            foreign.any(|target| guessed.contains(target) || self.guessed_files.contains(&target.file))
        }
    }

    fn judge(&mut self, mention: &Use) -> Verdict {
        if mention.expr == ExprId::UNKNOWN && self.family(self.home).is_read_otherwise(self, mention) {
            return Verdict { outcome: Outcome::Local, doubt: None, ..Verdict::undecided(Doubt::Unparsed) };
        }
        let mut targets = Targets::new();
        let mut doubt = self.find_targets(mention, &mut targets);
        let meaning = self.meaning(self.home, self.head_of(mention), Space::Any);
        let origin = self.origin_among(&meaning);
        if origin == Some(Origin::Undeclared) {
            doubt = doubt.or(Some(Doubt::UndeclaredImport));
        }
        let fault = self.check_use(mention, doubt).map(Box::new);
        if self.is_exhausted() {
            return Verdict::undecided(Doubt::TooMuchWork);
        }
        let proven = fault.as_ref().filter(|fault| fault.certainty == Certainty::Proven);
        let outcome = match (proven.map(|fault| &fault.kind), doubt) {
            (Some(FaultKind::MissingModule | FaultKind::MissingMember { .. }), _) => Outcome::Missing,
            (Some(FaultKind::Unbound { .. }), _) => Outcome::Missing,
            (Some(FaultKind::Inaccessible { .. }), _) => Outcome::Inaccessible,
            (Some(_), _) => Outcome::Misfit,
            (None, Some(doubt)) => Outcome::Undecided(doubt),
            (None, None) if !targets.is_empty() => Outcome::Resolved,
            (None, None) => self.outcome_without_symbol(&meaning),
        };
        let package = match origin {
            Some(Origin::Package(package)) if outcome == Outcome::External => package,
            _ => None,
        };
        Verdict { outcome, targets, doubt, fault, package }
    }

    fn outcome_without_symbol(&self, meaning: &Meaning) -> Outcome {
        for sense in meaning {
            match sense {
                Sense::Defs(group) if group.iter().all(|hit| self.world.is_prelude(hit.def.file)) => {
                    return Outcome::Standard;
                }
                Sense::Value(ty) if matches!(self.types[*ty], Type::Outside(_) | Type::Unknown) => {}
                _ => return Outcome::Local,
            }
        }
        Outcome::External
    }

    fn origin_among(&self, meaning: &Meaning) -> Option<Origin> {
        let origins = meaning.iter().filter_map(|sense| match sense {
            Sense::Value(ty) => self.origin_of(*ty),
            _ => None,
        });
        origins.max_by_key(|origin| *origin == Origin::Undeclared)
    }

    /// The name or member that a use spells, without the call or the type arguments around it.
    pub fn head_of(&self, mention: &Use) -> ExprId {
        let facts = self.facts(self.home);
        let mut head = mention.expr;
        if let Expr::Call { callee, .. } = facts[head] {
            head = callee;
        }
        if let Expr::Apply { base, .. } = facts[head] {
            head = base;
        }
        head
    }

    pub fn find_targets(&mut self, mention: &Use, targets: &mut Targets) -> Option<Doubt> {
        let expr = self.facts(self.home)[mention.expr];
        if mention.expr == ExprId::UNKNOWN {
            return Some(Doubt::Unparsed);
        }
        if let Expr::Call { .. } = expr {
            let callees = self.callees(self.home, mention.expr);
            let called = callees.targets.iter().map(|&def| (def, LinkKind::Call));
            let all = called.chain(callees.named_types.iter().map(|&def| (def, LinkKind::Type)));
            targets.extend(all.filter_map(|(def, kind)| Some((self.symbol(def)?, kind))));
            return callees.doubt;
        }
        let meaning = self.meaning(self.home, mention.expr, Space::Any);
        // Only now is it known whether `a[b](c)` calls `a`, or one of its elements.
        let is_called =
            matches!(expr, Expr::Name { space: Space::Callee, .. } | Expr::Member { space: Space::Callee, .. })
                && matches!(meaning.first(), Some(Sense::Defs(group)) if self.def(group[0].def).kind.is_callable());
        let kind = if is_called { LinkKind::Call } else { mention.kind };
        self.collect(meaning, kind, matches!(expr, Expr::Module { .. }), targets)
    }

    /// The type after which a field is named, where it is declared by embedding that type.
    fn embedded_type(&mut self, field: DefRef) -> Option<DefRef> {
        let (facts, def) = (self.facts(field.file), self.def(field));
        let Expr::Instance(written) = facts[def.value.filter(|_| def.flags.contains(Flags::HIDDEN))?] else {
            return None;
        };
        if !self.def(self.container(field)?).bases().contains(&written) {
            return None;
        }
        let name = if let Expr::Apply { base, .. } = facts[written] { base } else { written };
        match self.meaning(field.file, name, Space::Any).first()? {
            Sense::Defs(group) => Some(group[0].def),
            _ => None,
        }
    }

    pub(super) fn collect(
        &mut self,
        meaning: Meaning,
        kind: LinkKind,
        is_specifier: bool,
        targets: &mut Targets,
    ) -> Option<Doubt> {
        let reads_call = self.dialect(self.home).reads_call || self.facts(self.home).reads_properties();
        let reads_call = reads_call || self.rules(self.home).naming_calls;
        let mut doubt = meaning.is_empty().then_some(Doubt::UnresolvedImport);
        for sense in meaning {
            match sense {
                Sense::Doubt(reason) => doubt = Some(reason),
                Sense::Defs(mut group) => {
                    prefer(&mut group, |hit| self.is_setter(hit.def) == (kind == LinkKind::Write));
                    for hit in group {
                        let def = self.def(hit.def);
                        let kind = match kind {
                            LinkKind::Read if def.kind.is_callable() && reads_call => LinkKind::Call,
                            kind => kind,
                        };
                        let named = self.embedded_type(hit.def).unwrap_or(hit.def);
                        targets.extend(self.symbol(named).map(|symbol| (symbol, kind)));
                    }
                }
                Sense::Value(ty) => {
                    if let Type::Module(module) = self.types.get(ty) {
                        if kind == LinkKind::Import {
                            let files = self.files_of(&module, is_specifier);
                            targets
                                .extend(files.into_iter().map(|file| (SymbolRef { file, key: SymbolKey::FILE }, kind)));
                        }
                        if let Some(exported) =
                            self.assigned_export(ty).filter(|_| !is_specifier && matches!(module, Module::File(_)))
                        {
                            self.deeper(|this| this.collect(exported, kind, true, targets));
                        }
                    }
                }
            }
        }
        doubt
    }
}
