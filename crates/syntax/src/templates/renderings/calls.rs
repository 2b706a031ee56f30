//! Calls that name a template.

use naksh_model::template::{Claim, Conditioned, Finding};
use naksh_model::{Expr, ExprId, LinkKind, RenderCall, Rendering, Span};

use super::contexts::add_entries;
use super::{Finder, MAX_STEPS, argument, arguments, text_of, variable, written};
use crate::templates::has_template_ending;

impl Finder<'_> {
    pub(super) fn find_calls(&mut self) {
        let is_template = self.facts().markup().is_some();
        for (place, rule) in self.rules.calls.iter().enumerate() {
            if rule.in_templates.is_some_and(|wanted| wanted != is_template) {
                continue;
            }
            let facts = self.facts();
            let calls = facts.uses.iter().filter(|it| it.kind == LinkKind::Call);
            let calls = calls.filter(|call| rule.names.may_end_in(facts.names.name(call.name)));
            for (call, at) in calls.map(|call| (call.expr, call.at)).collect::<Vec<_>>() {
                self.add_call(place, rule, call, at);
            }
        }
    }

    fn add_call(&mut self, place: usize, rule: &RenderCall, call: ExprId, at: u32) {
        let Expr::Call { callee, args, end, .. } = self.facts()[call] else { return };
        let args = self.facts()[args].to_vec();
        let near = Span::new(at, end);
        let names: Vec<(String, Span)> = if rule.loads {
            args.iter().filter_map(|&arg| self.name_in(arg, near)).filter(|(name, _)| is_file(name)).collect()
        } else if rule.template.is_empty() {
            self.loaded_by(callee)
        } else {
            argument(self.facts(), &args, &rule.template)
                .and_then(|name| self.name_in(name, near))
                .into_iter()
                .collect()
        };
        // A name with `::` is in a package, and one with a space is the template's text.
        for (name, span) in names.into_iter().filter(|(name, _)| !name.contains([':', ' ', '*'])) {
            let mut rendering = self.rendering_of(rule, &name, span);
            rendering.condition = self.condition(place, Conditioned::Callee(callee));
            if let Some(context) = argument(self.facts(), &args, &rule.context) {
                self.add_context(&mut rendering, context, rule.collector.as_deref());
            }
            if rule.keywords {
                let facts = self.facts();
                let is_keyword = |arg: &ExprId| matches!(facts[*arg], Expr::Labelled { .. } | Expr::Spread);
                add_entries(facts, &mut rendering, &args.iter().copied().filter(is_keyword).collect::<Vec<_>>());
            }
            self.add_chained(&mut rendering, rule, call);
            if let Expr::Name { scope, .. } = self.facts()[callee] {
                rendering.inherits = rule.inherits.then_some(scope);
            }
            self.add(rendering);
        }
    }

    fn rendering_of(&mut self, rule: &RenderCall, name: &str, span: Span) -> Rendering {
        let mut finding = rule.finding;
        let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let mut path = format!("{folder}{}{file}", rule.prefix);
        if folder.is_empty() && !self.rules.controllers.is_empty() {
            match self.folder_around(span) {
                Some(folder) => path = format!("{folder}/{path}"),
                None => finding = Finding::Beside,
            }
        }
        let claim = if rule.is_optional { Claim::Implied } else { Claim::Required };
        Rendering { finding, ..Rendering::new(self.path_of(&path), span, claim) }
    }

    /// The files from which the receiver of `callee` was made, where the same function or file does that.
    fn loaded_by(&self, callee: ExprId) -> Vec<(String, Span)> {
        let facts = self.facts();
        let mut names = Vec::new();
        let mut pending = vec![callee];
        for _ in 0..MAX_STEPS * 4 {
            let Some(expr) = pending.pop() else { break };
            match facts[expr] {
                Expr::Member { object, .. } | Expr::Nth { tuple: object, .. } => pending.push(object),
                Expr::Name { .. } if variable(facts, expr).is_some() => {
                    pending.extend(Some(written(facts, expr)).filter(|&value| value != expr));
                }
                Expr::Call { callee, args, end, .. } => {
                    let Some(call) = facts.uses.iter().find(|mention| mention.expr == expr) else { continue };
                    let named = facts[args].iter().filter_map(|&arg| self.name_in(arg, Span::new(call.at, end)));
                    names.extend(named.filter(|(name, _)| is_file(name)));
                    pending.extend(&facts[args]);
                    pending.push(callee);
                }
                _ => {}
            }
        }
        names
    }

    /// `view("a")->with("b", $b)`.
    fn add_chained(&mut self, rendering: &mut Rendering, rule: &RenderCall, mut call: ExprId) {
        for _ in 0..MAX_STEPS * usize::from(!rule.adders.is_empty()) {
            let facts = self.facts();
            let is_on_call = |callee| matches!(facts[callee], Expr::Member { object, .. } if object == call);
            let mut uses = facts.uses.iter();
            let Some(next) = uses.find(|it| matches!(facts[it.expr], Expr::Call { callee, .. } if is_on_call(callee)))
            else {
                return;
            };
            call = next.expr;
            let is_adder = rule.adders.iter().any(|adder| adder == facts.names.text(next.name));
            match *arguments(facts, call) {
                [context] if is_adder => self.add_context(rendering, context, rule.collector.as_deref()),
                [key, value] if is_adder && text_of(facts, key).is_some() => {
                    let key = text_of(facts, key).unwrap_or_default().to_owned();
                    rendering.values.push((self.draft.intern(&key), value));
                }
                _ => rendering.is_open = true,
            }
        }
    }
}

fn is_file(name: &str) -> bool {
    has_template_ending(name) && !name.contains('*')
}
