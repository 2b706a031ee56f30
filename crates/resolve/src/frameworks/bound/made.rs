//! Uses of members that only a framework's rules decide: those that it makes, and those of what a query gives.

use std::rc::Rc;

use naksh_model::bindings::{Gives, Made, Template};
use naksh_model::{Doubt, Expr, LinkKind, Name, Outcome, Space, Use};
use rustc_hash::FxHashMap;

use super::known::Part;
use super::subjects::{Mode, Subject};
use super::{Bound, Form, Place, Spelling, Tie};
use crate::resolver::types::DefRef;
use crate::resolver::{Resolver, Sense, Verdict};

#[derive(Clone, Copy)]
pub(super) struct MadeMember {
    /// The member of which it is made.
    pub def: DefRef,
    pub rule: &'static Made,
    used: &'static Template,
}

impl MadeMember {
    pub fn spelling(self) -> Spelling {
        Spelling::Made { declared: &self.rule.declared, used: self.used }
    }
}

pub(super) type MadeMembers = FxHashMap<Name, Vec<MadeMember>>;

impl Resolver<'_> {
    pub(super) fn made_member(&mut self, holder: Subject, text: &str) -> Option<MadeMember> {
        let made = self.made_by_rules(holder.class);
        let mut namesakes = made.get(&Name::of(text))?.iter().copied();
        match holder.mode {
            Mode::Many => namesakes.find(|made| made.rule.gives == Gives::Query),
            // A builder's methods are not those of what it builds.
            _ => namesakes.find(|made| made.rule.gives != Gives::Query || made.rule.on_libraries),
        }
    }

    fn made_by_rules(&mut self, class: DefRef) -> Rc<MadeMembers> {
        if let Some(known) = self.memo.bound.made.get(&class) {
            return known.clone();
        }
        let rules = self.bound_rules(|bindings| &bindings.made);
        let mut made = MadeMembers::default();
        for def in if rules.is_empty() { Vec::new() } else { self.all_members(class) } {
            for &rule in &rules {
                let Some(name) = rule.declared.read(self.spelling(def)).filter(|_| self.selects(&rule.what, def))
                else {
                    continue;
                };
                for used in &rule.used {
                    made.entry(Name::of(&used.spell(&name))).or_default().push(MadeMember { def, rule, used });
                }
            }
        }
        self.memo.bound.made.entry(class).or_insert(Rc::new(made)).clone()
    }

    pub(super) fn bind_members(&mut self, verdicts: &mut [Verdict]) {
        let is_idle =
            |it: &&naksh_model::bindings::Bindings| it.made.is_empty() && it.models.is_empty() && it.tasks.is_empty();
        if self.bindings().iter().all(is_idle) {
            return;
        }
        let facts = self.facts(self.home);
        for (mention, verdict) in facts.uses.iter().zip(verdicts) {
            let head = self.head_of(mention);
            let holder = match facts[head] {
                _ if mention.kind == LinkKind::Import => continue,
                Expr::Member { object, .. } => {
                    if self.bind_task(mention, object, verdict) || !is_open(verdict) {
                        continue;
                    }
                    self.subject(self.home, object)
                }
                Expr::Name { scope, .. } if self.dialect(self.home).implicit_this && is_open(verdict) => {
                    let this = self.this(self.home, scope);
                    let Some(this) = self.subject_of_type(this) else { continue };
                    Some(this)
                }
                _ => continue,
            };
            match holder {
                Some(holder) => self.bind_member(mention, holder, verdict),
                None => self.doubt_made(mention, verdict),
            }
        }
    }

    fn bind_member(&mut self, mention: &Use, holder: Subject, verdict: &mut Verdict) {
        let text = self.facts(self.home).names.text(mention.name);
        let declared =
            if verdict.doubt == Some(Doubt::NoSuchMember) { Vec::new() } else { self.declared_for(holder, text) };
        if !declared.is_empty() && (verdict.doubt.is_some() || holder.store.is_some()) {
            return self.decide(verdict, &declared, mention.kind);
        }
        let (source, spelling) = if let Some(made) = self.made_member(holder, text) {
            (made.def, made.spelling())
        } else if holder.mode == Mode::One
            && self.model_rule(holder.class).is_some()
            && let Some(reverse) = self.reverse(holder.class, text)
        {
            (reverse.source, reverse.spelling)
        } else {
            return;
        };
        let Some(target) = self.symbol(source) else { return };
        self.decide(verdict, &[source], if mention.kind == LinkKind::Write { LinkKind::Write } else { LinkKind::Read });
        self.add_bound(Bound { spelling, ..Bound::new(Place::of(mention), text, Tie::Sure(target), Form::Use) });
    }

    /// The members that code declares for what `holder` is about.
    fn declared_for(&mut self, holder: Subject, text: &str) -> Vec<DefRef> {
        let instance = self.instance(holder.class, &[]);
        let shares_statics = self.model_rule(holder.class).is_some_and(|rule| rule.shares_statics);
        let mut types = match holder.mode {
            Mode::One => vec![instance],
            Mode::Many if !shares_statics => return Vec::new(),
            Mode::Many | Mode::Class => vec![self.types.class(instance)],
        };
        types.extend(holder.store.and_then(|(_, declared)| declared).map(|declared| self.instance(declared, &[])));
        let mut defs = Vec::new();
        for ty in types {
            if let Some(Sense::Defs(group)) = self.own_member(ty, Name::of(text), Space::Any).first() {
                defs.extend(group.iter().map(|hit| hit.def).filter(|&def| self.is_own(def)));
            }
        }
        // Overloads are told apart by arguments whose types the rules do not know.
        let is_overloaded = defs.len() > 1 && self.dialect(self.home).overloads != naksh_model::Overloads::Merged;
        if is_overloaded { Vec::new() } else { defs }
    }

    pub(super) fn decide(&mut self, verdict: &mut Verdict, defs: &[DefRef], kind: LinkKind) {
        let targets: Vec<_> = defs.iter().filter_map(|&def| Some((self.symbol(def)?, kind))).collect();
        if !targets.is_empty() {
            *verdict = Verdict {
                outcome: Outcome::Resolved,
                targets: targets.into(),
                doubt: None,
                fault: None,
                package: None,
            };
        }
    }

    /// A member of an unknown value may be made of any member whose name fits.
    fn doubt_made(&mut self, mention: &Use, verdict: &Verdict) {
        let text = self.facts(self.home).names.text(mention.name);
        let mut rules = self.bound_rules(|bindings| &bindings.made);
        rules.retain(|rule| verdict.doubt.is_some() || rule.on_libraries);
        if rules.is_empty() || self.publishers(Part::Made.entry(text)).is_empty() {
            return;
        }
        for rule in rules {
            for used in &rule.used {
                let Some(name) = used.read(text).map(|name| rule.declared.spell(&name)) else { continue };
                if name != text || verdict.doubt.is_none() {
                    let spelling = Spelling::Made { declared: &rule.declared, used };
                    self.add_bound(Bound {
                        spelling,
                        ..Bound::new(Place::of(mention), &name, Tie::Undecided, Form::Use)
                    });
                }
            }
        }
    }
}

/// Whether the language's own rules found no definition in the workspace, and no fault for certain.
fn is_open(verdict: &Verdict) -> bool {
    verdict.targets.is_empty() && matches!(verdict.outcome, Outcome::External | Outcome::Undecided(_))
}
