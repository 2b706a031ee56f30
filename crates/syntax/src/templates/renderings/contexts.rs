//! The variables that a dictionary gives a template, with those that are put into it later.

use naksh_model::{ContentKind, DefId, Expr, ExprId, Facts, LinkKind, Position, Rendering, Space};

use super::{Finder, arguments, text_of, variable, written};

/// The methods of a dictionary that add what they are given.
const MERGERS: [&str; 1] = ["update"];

impl Finder<'_> {
    /// `collector` is the function that makes a dictionary of the variables whose names it is given.
    pub(super) fn add_context(&mut self, rendering: &mut Rendering, context: ExprId, collector: Option<&str>) {
        let facts = &self.draft.facts;
        let literal = written(facts, context);
        let is_struct = matches!(facts[literal], Expr::Keyed { value, .. } if is_named_type(facts, value, literal));
        let entries = entries_of(facts, literal).filter(|_| !is_struct);
        match (entries, facts[literal]) {
            (Some(entries), _) => add_entries(facts, rendering, &entries),
            (None, Expr::Call { callee, .. }) if collector.is_some() && facts.final_name(callee) == collector => {
                self.add_collected(rendering, callee, literal);
            }
            (None, _) if self.rules.takes_values => rendering.subject = Some(context),
            (None, _) => rendering.is_open = true,
        }
        if let Some(dictionary) = variable(self.facts(), context).filter(|_| rendering.subject.is_none()) {
            rendering.is_open = true;
            self.add_stored(rendering, dictionary);
        }
    }

    fn add_collected(&mut self, rendering: &mut Rendering, callee: ExprId, call: ExprId) {
        let Expr::Name { scope, at, .. } = self.facts()[callee] else { return };
        for arg in arguments(self.facts(), call).to_vec() {
            let Some(key) = text_of(self.facts(), arg).map(str::to_owned) else {
                rendering.is_open = true;
                continue;
            };
            let name = self.draft.intern(&format!("${key}"));
            let at = Position::At(at.byte());
            let value = self.draft.facts.push_expr(Expr::Name { name, scope, at, space: Space::Value });
            rendering.values.push((self.draft.intern(&key), value));
        }
    }

    /// What `dictionary[key] = value` and `dictionary.update(…)` add.
    fn add_stored(&self, rendering: &mut Rendering, dictionary: DefId) {
        let facts = self.facts();
        let is_it = |expr| variable(facts, expr) == Some(dictionary);
        for expr in &facts.exprs {
            if let Expr::Keyed { value, entries, .. } = *expr
                && is_it(value)
            {
                add_entries(facts, rendering, &facts[entries]);
            }
        }
        let calls = facts.uses.iter().filter(|mention| mention.kind == LinkKind::Call);
        for call in calls.filter(|call| MERGERS.contains(&facts.names.text(call.name))) {
            let Expr::Call { callee, args, .. } = facts[call.expr] else { continue };
            if matches!(facts[callee], Expr::Member { object, .. } if is_it(object)) {
                add_entries(facts, rendering, &facts[args]);
                for entries in facts[args].iter().filter_map(|&arg| entries_of(facts, arg)) {
                    add_entries(facts, rendering, &entries);
                }
            }
        }
    }
}

/// Whether a literal is of a struct, whose keys are names and no strings.
fn is_named_type(facts: &Facts, value: ExprId, literal: ExprId) -> bool {
    let is_built_in = |ty| matches!(facts[ty], Expr::Apply { base, .. } if matches!(facts[base], Expr::Builtin(_)));
    facts.content(literal, ContentKind::Items).is_none()
        && matches!(facts[value], Expr::Instance(ty) if !is_built_in(ty))
}

fn entries_of(facts: &Facts, literal: ExprId) -> Option<Vec<ExprId>> {
    match (facts.content(literal, ContentKind::Items), facts[literal]) {
        (Some(entries), _) => Some(entries.to_vec()),
        (None, Expr::Keyed { entries, .. }) => Some(facts[entries].to_vec()),
        (None, Expr::Call { callee, args, .. }) if facts.final_name(callee) == Some("dict") => {
            Some(facts[args].to_vec())
        }
        _ => None,
    }
}

pub(super) fn add_entries(facts: &Facts, rendering: &mut Rendering, entries: &[ExprId]) {
    for &entry in entries {
        match facts[entry] {
            Expr::Labelled { label, value, .. } => rendering.values.push((label, value)),
            _ => rendering.is_open = true,
        }
    }
}
