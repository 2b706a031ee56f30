//! All that resolution finds for each use of one file, to compare two states of a workspace.

use naksh_model::{
    DefId, DefKind, Doubt, Expr, Fault, FaultKind, FileId, Link, LinkKind, Name, Outcome, Space, SymbolKey, SymbolRef,
    Use,
};
use smallvec::SmallVec;

use super::links::{Judgement, Targets, Verdict};
use super::types::{DefRef, Outside, Type};
use super::{Resolver, Sense};
use crate::{Library, World};

#[derive(Clone, Debug)]
pub struct Traced {
    pub name: Name,
    pub kind: LinkKind,
    pub at: u32,
    pub line: u32,
    pub within: SymbolKey,
    /// It is written after a receiver or a qualifier.
    pub is_member: bool,
    /// It names a local, which may in turn hold one of `targets`.
    pub is_local: bool,
    pub targets: SmallVec<[SymbolRef; 2]>,
    pub outcome: Outcome,
    /// An import leads it to a package outside the workspace.
    pub has_package: bool,
    /// Why it may mean something besides `targets`. A use that is missing has one too.
    pub doubt: Option<Doubt>,
    /// The place of its fault among those of the trace.
    pub fault: Option<usize>,
    /// A call whose arguments the callee does not take.
    pub is_misfit: bool,
    /// A keyword or a key that is not known to name a field.
    pub is_mere_label: bool,
}

impl Traced {
    /// Whether its targets are inferred, and it is still in doubt.
    pub fn is_guess(&self) -> bool {
        self.outcome == Outcome::Inferred && self.doubt.is_some()
    }
}

#[derive(Default)]
pub struct Trace {
    /// In the order of the text.
    pub uses: Vec<Traced>,
    /// What each imported or re-exported name stands for.
    pub aliases: Vec<(DefId, SymbolRef)>,
    /// The names that imports bind, wherever they lead.
    pub imported: Vec<Name>,
    /// Overrides, and the interfaces that types fit by their methods alone.
    pub hierarchy: Vec<Link>,
    pub faults: Vec<Fault>,
    pub http: Option<Box<naksh_model::Http>>,
    /// The names of each type that is used as an interface, and of that interface.
    pub conversions: Vec<(Box<str>, Box<str>)>,
    pub handed_out: Vec<crate::HandedOut>,
    /// The methods of types that have a base which the workspace does not declare.
    pub with_foreign_base: Vec<SymbolKey>,
    /// The places where a framework reads a name, in the order of the text.
    pub bound: Vec<crate::Bound>,
    pub standing: crate::Standing,
    /// All of this holds until one of them changes.
    pub lookups: Vec<naksh_model::Key>,
}

impl Trace {
    /// For a file on which the resolver failed: every use is undecided.
    pub fn failed(facts: &naksh_model::Facts) -> Trace {
        let undecided = |mention: &Use| Traced {
            name: facts.names.name(mention.name),
            kind: mention.kind,
            at: mention.at,
            line: mention.line,
            within: mention.within,
            is_member: false,
            is_local: false,
            targets: SmallVec::new(),
            outcome: Outcome::Undecided(Doubt::Failed),
            has_package: false,
            doubt: Some(Doubt::Failed),
            fault: None,
            is_misfit: false,
            is_mere_label: false,
        };
        let mut uses: Vec<Traced> = facts.uses.iter().chain(&facts.labels).map(undecided).collect();
        uses.sort_by_key(|mention| mention.at);
        Trace { uses, ..Trace::default() }
    }
}

pub fn trace(world: &World, library: &dyn Library, file: FileId) -> Trace {
    let mut resolver = Resolver::new(world, library, file);
    let judgement = resolver.judge_file();
    finish(resolver, judgement)
}

pub(super) fn finish(mut resolver: Resolver, judgement: Judgement) -> Trace {
    let file = resolver.home;
    let facts = resolver.facts(file);
    let mut trace = Trace::default();
    for (mention, verdict) in facts.uses.iter().zip(judgement.uses) {
        trace.uses.push(resolver.trace_use(mention, verdict, &mut trace.faults));
    }
    for (label, verdict) in facts.labels.iter().zip(judgement.labels) {
        let is_mere_label = verdict.targets.is_empty();
        let traced = resolver.trace_use(label, verdict, &mut trace.faults);
        trace.uses.push(Traced { is_member: true, is_local: false, is_mere_label, ..traced });
    }
    trace.uses.sort_by_key(|mention| mention.at);
    trace.hierarchy = judgement.hierarchy;
    trace.bound = judgement.bound.bounds;
    trace.standing = resolver.standing();
    trace.http = judgement.http;
    trace.faults.extend(judgement.faults);
    trace.conversions = resolver.conversions();
    trace.handed_out = resolver.handed_out();
    for id in facts.def_ids().filter(|&id| facts[id].name.is_some()) {
        match (facts[id].kind, facts[id].value, facts[id].symbol) {
            (DefKind::Alias, Some(target), _) => {
                trace.imported.extend(facts.name_of(id));
                let (meaning, mut targets) = (resolver.meaning(file, target, Space::Any), Targets::new());
                resolver.collect(meaning, LinkKind::Read, false, &mut targets);
                trace.aliases.extend(targets.into_iter().map(|(target, _)| (id, target)));
            }
            (DefKind::Function, _, Some(key)) if resolver.has_foreign_base(DefRef { file, id }) => {
                trace.with_foreign_base.push(key)
            }
            _ => {}
        }
    }
    trace.lookups = resolver.lookups.into_iter().collect();
    trace
}

impl Resolver<'_> {
    fn trace_use(&mut self, mention: &Use, verdict: Verdict, faults: &mut Vec<Fault>) -> Traced {
        let Verdict { outcome, targets, doubt, fault, package } = verdict;
        let facts = self.facts(self.home);
        let head = self.head_of(mention);
        let is_misfit = fault.as_ref().is_some_and(|fault| matches!(fault.kind, FaultKind::Misfit { .. }));
        let place = fault.is_some().then_some(faults.len());
        faults.extend(fault.map(|fault| *fault));
        let mut targets: SmallVec<[SymbolRef; 2]> = targets.into_iter().map(|(target, _)| target).collect();
        targets.dedup();
        let variants = targets.iter().filter_map(|target| self.memo.variants.get(target)).flatten();
        targets.extend(variants.copied().collect::<Vec<_>>());
        let Use { kind, at, line, within, .. } = *mention;
        let is_member = matches!(facts[head], Expr::Member { .. } | Expr::Payload { .. });
        // An embedded field has no symbol, and is named as its type.
        let is_embedded = is_member && !targets.is_empty() && self.dialect(self.home).structural_interfaces;
        let is_local = !is_embedded && self.meaning(self.home, head, Space::Any).iter().any(|sense| {
            matches!(sense, Sense::Defs(group) if group.iter().all(|hit| self.def(hit.def).symbol.is_none() && !self.world.is_prelude(hit.def.file)))
        });
        Traced {
            name: facts.names.name(mention.name),
            kind,
            at,
            line,
            within,
            is_member,
            is_local,
            targets,
            outcome,
            has_package: package.is_some(),
            doubt,
            fault: place,
            is_misfit,
            is_mere_label: false,
        }
    }

    fn has_foreign_base(&mut self, method: DefRef) -> bool {
        let Some(holder) = self.container(method).filter(|&holder| self.def(holder).kind.has_members()) else {
            return false;
        };
        if self.rules(holder.file).extensions_implement_one_base && self.def(holder).kind != DefKind::Extension {
            return false;
        }
        let mut bases: Vec<_> = self.def(holder).bases().iter().map(|&base| self.ty(holder.file, base)).collect();
        if self.dialect(holder.file).structural_interfaces && self.def(holder).kind == DefKind::Extension {
            let own = self.extended_type(holder);
            bases.extend(self.direct_bases(own));
        }
        bases.into_iter().any(|base| {
            let base = self.apparent(base);
            let (lineage, root) = (self.lineage(base), self.root_type(holder.file));
            let dialect = self.dialect(holder.file);
            let markers = || dialect.inert_bases.iter().chain(&dialect.bases_that_call_nothing);
            let is_marker = |name: Option<Name>| markers().any(|marker| name == Some(Name::of(marker)));
            let mut standard = lineage
                .ancestors
                .iter()
                .filter(|ancestor| self.world.is_prelude(ancestor.def.file) && ancestor.ty != root);
            let is_foreign = match self.types[base] {
                Type::Outside(Outside::Value(name) | Outside::Holder(name)) => return !is_marker(name),
                _ => lineage.has_unknown || !lineage.outside.iter().all(|&name| is_marker(name)),
            };
            is_foreign || standard.any(|ancestor| !is_marker(self.name_of(ancestor.def)))
        })
    }
}
