//! What a rename does about the names that a framework binds: it carries them along, doubts them, or is held back.

use naksh_index::{File, Node};
use naksh_model::bindings::Hold;
use naksh_model::{Facts, Name, SymbolKind};
use naksh_resolve::{Bound, Form, Spelling, Tie};

use super::family::Family;
use super::plan::{Confidence, Edit, Plan};
use super::{Obstacle, Possible, Refusal, Request};
use crate::Analysis;

/// One file, and what the plan is made from.
pub struct Setting<'s, 'a> {
    pub view: Analysis<'a>,
    pub family: &'s Family<'a>,
    pub members: &'s [Node<'a>],
    pub request: &'s Request<'a>,
    pub file: &'a File,
    pub text: &'s str,
    pub facts: &'s Facts,
}

impl<'a> Plan<'a> {
    /// Notes what outside the code holds on to the name of `member`.
    pub(super) fn check_pins(&mut self, family: &Family, member: Node<'a>) {
        let Some((symbol, trace)) = member.symbol.zip(family.traces.get(&member.file.id)) else { return };
        for pin in trace.standing.pins.iter().filter(|pin| pin.symbol == symbol.key) {
            let why = pin.why(symbol.name());
            let obstacle = |why| Obstacle { file: member.file, line: symbol.name_line, why };
            match pin.holds {
                Hold::Use => {}
                Hold::Doubt => self.doubts.push(obstacle(why)),
                Hold::Name => {
                    let sentences = format!("{why}. {}", pin.cure(symbol.name()));
                    self.held_back.get_or_insert(obstacle(sentences.trim_end().to_owned()));
                }
            }
        }
    }

    /// Adds the edits of the places where a framework reads a name, and gives the bytes that are so decided.
    pub(super) fn carry_bound(
        &mut self,
        setting: &Setting<'_, 'a>,
        edits: &mut Vec<Edit>,
    ) -> Result<Vec<usize>, Refusal<'a>> {
        let Setting { family, file, text, .. } = *setting;
        let has_member =
            setting.members.iter().any(|it| matches!(it.kind(), SymbolKind::Method | SymbolKind::Property));
        let mut decided = Vec::new();
        for bound in family.traces.get(&file.id).into_iter().flat_map(|trace| &trace.bound) {
            let at = bound.span.start as usize;
            let written = text.get(bound.span.bytes()).unwrap_or_default();
            let is_ours = bound.target().is_some_and(|target| family.members.contains(&target));
            let may_be_ours = bound.target().is_none()
                && *bound.name == *self.old
                && (has_member || !matches!(bound.form, Form::Member | Form::Shorthand | Form::PartOf(_) | Form::Use));
            let is_also_code = matches!(bound.form, Form::Shorthand | Form::PartOf(_) | Form::Use);
            if written == self.old && (is_ours || bound.target().is_some() && !is_also_code) {
                decided.push(at);
            }
            if is_ours {
                self.carry(setting, bound, written, Confidence::Graph, edits)?;
            } else if may_be_ours && !self.is_defined_at(setting, bound) {
                let why = match &bound.tie {
                    Tie::Missing { owner, .. } => {
                        format!("a framework looks for it in {owner}, which does not declare it")
                    }
                    _ => naksh_model::Doubt::Bound.explanation().to_owned(),
                };
                self.doubts.push(Obstacle { file, line: bound.line, why });
                decided.extend((written == self.old).then_some(at));
                if setting.request.possible == Some(Possible::Include) {
                    self.carry(setting, bound, written, Confidence::TextSearch, edits)?;
                }
            }
        }
        Ok(decided)
    }

    fn is_defined_at(&self, setting: &Setting, bound: &Bound) -> bool {
        let mut defs = setting.facts.defs.iter().filter(|def| def.name_span == bound.span);
        defs.any(|def| def.symbol.is_some_and(|key| setting.family.members.contains(&setting.file.reference(key))))
    }

    fn carry(
        &mut self,
        setting: &Setting<'_, 'a>,
        bound: &Bound,
        written: &str,
        confidence: Confidence,
        edits: &mut Vec<Edit>,
    ) -> Result<(), Refusal<'a>> {
        let Setting { view, file, facts, .. } = *setting;
        let Spelling::Made { declared, used } = bound.spelling else { return Ok(()) };
        let refusal = |reason: String, why: &str| Refusal {
            reason,
            obstacles: vec![Obstacle { file, line: bound.line, why: why.to_owned() }],
        };
        let Some(new) = declared.read(self.new).map(|name| used.spell(&name)) else {
            let form = declared.spell("…");
            let reason =
                format!("A framework finds {} as {written} only while its name has the form {form}.", self.old);
            return Err(refusal(reason, "it would no longer be found"));
        };
        match bound.form {
            Form::Parameter(scope) if facts.defs_named(scope, Name::of(&new)).next().is_some() => {
                let reason = format!("{new} would collide with a name in {}.", file.path());
                return Err(refusal(reason, "this function has that name already"));
            }
            Form::PartOf(key) => {
                let whole = file.record.outline.get(key).filter(|whole| whole.name() != written);
                for site in whole.into_iter().flat_map(|whole| view.undecided_uses(file, whole)) {
                    let why = "it may use a method whose name changes too; edit it yourself".to_owned();
                    self.doubts.push(Obstacle { file: site.file, line: site.line, why });
                }
            }
            _ => {}
        }
        let at = bound.span.start as usize;
        if edits.iter().all(|edit| edit.at != at) {
            let text = if bound.form == Form::Shorthand { format!("{new}: {written}") } else { new };
            edits.push(Edit { at, length: written.len(), text, confidence });
        }
        Ok(())
    }
}
