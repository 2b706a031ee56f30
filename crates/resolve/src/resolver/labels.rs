//! Keywords and keys that name a field, and so are uses of it.

use naksh_model::{Certainty, DefId, Doubt, Expr, ExprId, Flags, Outcome, Space, Use};

use super::links::{Targets, Verdict};
use super::types::{DefRef, Type};
use super::{Resolver, Sense};

impl Resolver<'_> {
    /// In the order of the file's labels. One that is not known to name a field is [`Outcome::Local`].
    pub(super) fn judge_labels(&mut self) -> Vec<Verdict> {
        self.facts(self.home).labels.iter().map(|label| self.judge_label(label)).collect()
    }

    pub fn judge_label(&mut self, label: &Use) -> Verdict {
        let mut verdict =
            Verdict { outcome: Outcome::Local, targets: Targets::new(), doubt: None, fault: None, package: None };
        let field = match self.facts(self.home)[label.expr] {
            Expr::Index { base, .. } => self.field_of_key(label, base, &mut verdict),
            Expr::Def(literal) => return self.judge_key(literal, label, verdict),
            _ => self.field_of_keyword(label),
        };
        if let Some(symbol) = field.and_then(|field| self.symbol(field)).filter(|_| !self.is_exhausted()) {
            verdict.outcome = Outcome::Resolved;
            verdict.targets.push((symbol, label.kind));
        }
        verdict
    }

    fn judge_key(&mut self, literal: DefId, key: &Use, mut verdict: Verdict) -> Verdict {
        match self.fields_of_key(literal, key).filter(|_| !self.is_exhausted()) {
            Some(fields) => {
                verdict.targets.extend(fields.into_iter().filter_map(|field| Some((self.symbol(field)?, key.kind))));
                if !verdict.targets.is_empty() {
                    verdict.outcome = Outcome::Resolved;
                }
            }
            None if self.may_be_our_tag(literal) => {
                verdict.outcome = Outcome::Undecided(Doubt::UnknownReceiver);
                verdict.doubt = Some(Doubt::UnknownReceiver);
            }
            None => {}
        }
        verdict
    }

    /// Whether the literal holds the props of a component that is not known to be a library's.
    fn may_be_our_tag(&mut self, literal: DefId) -> bool {
        let facts = self.facts(self.home);
        let context = facts[literal].shape.as_ref().and_then(|shape| shape.context);
        let Some(Expr::Expected { call, .. }) = context.map(|context| facts[context]) else { return false };
        let callees = self.callees(self.home, call);
        facts[literal].flags.contains(Flags::PROPS) && (callees.doubt.is_some() || !callees.targets.is_empty())
    }

    fn field_of_keyword(&mut self, keyword: &Use) -> Option<DefRef> {
        let names = &self.facts(self.home).names;
        let text = names.text(keyword.name);
        if let Some((_, made)) = self.made_constructor_of(keyword.expr) {
            return made.slots.iter().map(|slot| slot.def).find(|&field| self.spelling(field) == text);
        }
        let (_, constructor) = self.callees(self.home, keyword.expr).made()?;
        let constructor = constructor?;
        let param = self.slots(constructor).into_iter().find(|&slot| self.keyword_of(slot) == text)?.def;
        if self.def(param).flags.contains(Flags::FIELD) && self.def(param).symbol.is_some() {
            return Some(param);
        }
        // A parameter that is only a label, and fills the field of that name.
        if let Some(filled) = self.def(param).value.filter(|_| self.def(param).name.is_none()) {
            let [Sense::Defs(fields)] = &self.meaning(param.file, filled, Space::Any)[..] else { return None };
            return Some(fields[0].def).filter(|&field| self.spelling(field).trim_start_matches('_') == text);
        }
        // A parameter that declares a field.
        let field = self.declared_by(self.container(constructor.def)?, names.name(keyword.name))?;
        self.def(param).span.contains(self.def(field).name_span.start).then_some(field)
    }

    fn field_of_key(&mut self, key: &Use, base: ExprId, verdict: &mut Verdict) -> Option<DefRef> {
        let holder = self.value(self.home, base);
        let holder = self.apparent(holder);
        let Type::Instance { def: owner, .. } = self.types[holder] else { return None };
        let keys = self.family(owner.file).declared_keys(self, owner)?;
        let text = self.facts(self.home).names.text(key.name);
        let field = keys.slots.iter().map(|slot| slot.def).find(|&field| self.spelling(field) == text);
        if field.is_none()
            && keys.certainty == Some(Certainty::Proven)
            && let Some(certainty) = self.family(self.home).certainty_of_missing_key(self, key, base, owner)
        {
            let kind = self.missing_key(key, owner, keys.slots.iter().map(|slot| self.spelling(slot.def)).collect());
            verdict.outcome = Outcome::Missing;
            verdict.fault = Some(Box::new(self.fault_of(key, (kind, certainty))));
        }
        field
    }
}
