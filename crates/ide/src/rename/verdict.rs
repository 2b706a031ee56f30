//! Decides whether one place where the old name is written is edited, left, or in doubt.

use naksh_index::{File, Node};
use naksh_model::{DefId, DefKind, Doubt, Expr, Facts, Flags, Name, Outcome, SymbolKey, SymbolKind};
use naksh_resolve::{Trace, Traced};
use naksh_syntax::{Lines, Parsed};

use super::family::Family;
use super::plan::Plan;
use super::{Obstacle, Refusal, shapes};
use crate::Analysis;
use crate::candidates::Candidate;
use crate::references::GUESSED_OTHERWISE;

pub enum Verdict {
    Replace(String),
    Leave,
    Doubt(String),
    Prose,
}

/// One file that holds code.
pub struct Code<'c> {
    pub file: &'c File,
    pub text: &'c str,
    pub parsed: Parsed,
    pub prose: Vec<std::ops::Range<usize>>,
    pub trace: &'c Trace,
}

impl Code<'_> {
    /// Whether the parser read a use or a definition there, which may start at a sigil.
    pub fn has_name_at(&self, at: usize) -> bool {
        let is_here = |start: u32| [start as usize, start as usize + 1].contains(&at);
        self.trace.uses.iter().any(|mention| is_here(mention.at) && !mention.is_mere_label)
            || self.parsed.facts.defs.iter().any(|def| is_here(def.name_span.start))
    }
}

impl<'a> Plan<'a> {
    pub(super) fn judge(
        &self,
        view: Analysis<'a>,
        code: &Code,
        family: &Family<'a>,
        members: &[Node],
        at: usize,
    ) -> Result<Verdict, Refusal<'a>> {
        let facts = &code.parsed.facts;
        let name = Name::of(self.old);
        // A name may be written in quotes, or after a sigil.
        let starts_here = |start: u32| {
            start as usize == at
                || start as usize + 1 == at && code.text[..at].ends_with(['"', '\'', '`', ':', '$', '~'])
        };
        let uses: Vec<&Traced> = code
            .trace
            .uses
            .iter()
            .filter(|mention| starts_here(mention.at) && mention.name == name && !mention.is_mere_label)
            .collect();
        let defs: Vec<DefId> =
            facts.def_ids().filter(|&id| starts_here(facts[id].name_span.start) && facts[id].name.is_some()).collect();
        let is_ours = |mention: &&Traced| {
            !mention.is_local && mention.targets.iter().any(|target| family.members.contains(target))
        };
        let is_defined =
            |id: &DefId| facts[*id].symbol.is_some_and(|key| family.members.contains(&code.file.reference(key)));
        let is_alias = |id: &DefId| {
            code.trace.aliases.iter().any(|(alias, target)| alias == id && family.members.contains(target))
        };
        if let Some(&id) = defs
            .iter()
            .filter(|id| is_defined(id) || is_alias(id))
            .find(|&&id| facts.defs_named(facts[id].scope, Name::of(self.new)).next().is_some() && !is_key(facts, id))
        {
            let line = Lines::new(code.text).line_of(facts[id].name_span.start);
            let obstacles = view.index.file(code.file.id).map(|file| Obstacle {
                file,
                line,
                why: "the same scope has that name already".into(),
            });
            return Err(Refusal {
                reason: format!("{} would collide with a name in {}.", self.new, code.file.path()),
                obstacles: Vec::from_iter(obstacles),
            });
        }
        let before = code.text[..at].trim_end();
        let after = code.text[at + self.old.len()..].trim_start();
        let is_shorthand = view.language(code.file).is_some_and(|language| language.conventions().has_shorthand)
            && !before.ends_with([':', '.'])
            && after.starts_with([',', '}', '='])
            && !defs.iter().any(is_defined);
        let has_other_side =
            |is_member: bool| uses.iter().any(|mention| mention.is_member != is_member && !is_ours(mention));
        Ok(match uses.iter().copied().find(is_ours) {
            Some(ours) if ours.is_guess() && self.may_have_namesake(view, code.file, family) => {
                Verdict::Doubt("it is only guessed to mean this".into())
            }
            Some(ours)
                if is_shorthand
                    && !ours.is_member
                    && (has_other_side(false) || defs.iter().any(|&id| is_key(facts, id))) =>
            {
                Verdict::Replace(format!("{}: {}", self.old, self.new))
            }
            Some(ours)
                if is_shorthand
                    && ours.is_member
                    && (has_other_side(true) || defs.iter().any(|&id| is_bound_by_pattern(facts, id))) =>
            {
                Verdict::Replace(format!("{}: {}", self.new, self.old))
            }
            Some(_) => Verdict::Replace(self.new.to_owned()),
            None if defs.iter().any(|id| is_defined(id) || is_alias(id))
                || self.is_implied(code, members, &uses, &defs) =>
            {
                Verdict::Replace(self.new.to_owned())
            }
            None => self.judge_other(view, code, members, at, &uses, &defs),
        })
    }

    /// In typed code a guess is made only where a library may have the name.
    fn may_have_namesake(&self, view: Analysis, user: &File, family: &Family) -> bool {
        let namesakes = view.index.symbols_named(self.old);
        !view.language(user).is_some_and(|language| language.dialect().untyped)
            || namesakes.iter().any(|(file, symbol)| !family.members.contains(&file.reference(symbol.key)))
    }

    /// A C++ destructor, or a use of the parameter that declares the field.
    fn is_implied(&self, code: &Code, members: &[Node], uses: &[&Traced], defs: &[DefId]) -> bool {
        let facts = &code.parsed.facts;
        let is_destructor = |&id: &DefId| {
            facts[id].name.is_some_and(|name| facts.names.text(name).strip_prefix('~') == Some(self.old))
                && members.iter().any(|member| !member.kind().is_callable())
        };
        let fields = members
            .iter()
            .filter(|member| member.file.id == code.file.id)
            .filter_map(|member| member.symbol)
            .filter(|symbol| symbol.kind.is_data());
        let declares = |within: SymbolKey, line: u32| {
            let is_on_line = |id: DefId| Lines::new(code.text).line_of(facts[id].name_span.start) == line;
            let mut parameters =
                facts.defs.iter().filter(|def| def.symbol == Some(within)).flat_map(|def| def.params());
            parameters.any(|&id| {
                facts[id].flags.contains(Flags::FIELD)
                    && facts.name_of(id) == Some(Name::of(self.old))
                    && is_on_line(id)
            })
        };
        defs.iter().any(is_destructor)
            || fields.into_iter().any(|field| {
                uses.iter()
                    .any(|mention| mention.is_local && !mention.is_member && declares(mention.within, field.name_line))
            })
    }

    /// For a place that is not proven to name the symbol.
    fn judge_other(
        &self,
        view: Analysis,
        code: &Code,
        members: &[Node],
        at: usize,
        uses: &[&Traced],
        defs: &[DefId],
    ) -> Verdict {
        let facts = &code.parsed.facts;
        let has = |trait_of: fn(&naksh_syntax::Conventions) -> bool| {
            view.language(code.file).is_some_and(|language| trait_of(language.conventions()))
        };
        let is_member = members.iter().any(|member| matches!(member.kind(), SymbolKind::Method | SymbolKind::Property));
        let can_mean = |mention: &Traced, doubt| {
            let is_local = members.iter().all(|member| {
                member.file.id != code.file.id
                    && !member.is_exported()
                    && has(|conventions| conventions.public_by_export)
                    && !is_member
            });
            !is_local
                && (doubt != Doubt::UnknownReceiver
                    || is_member
                    || has(|conventions| conventions.receivers_reach_top_level)
                    || !mention.is_member)
        };
        // No rule of the symbol's language holds in a template that has a language of its own.
        let is_akin = members.iter().any(|member| view.system(member.file) == view.system(code.file));
        let is_ruled_out = |mention: &Traced| {
            let stored = code.file.undecided_named(mention.name).find(|stored| stored.at == mention.at);
            let mut candidates = members.iter().filter_map(|it| Some(Candidate::new(view, it.file, it.symbol?)));
            is_akin && stored.is_some_and(|stored| !candidates.any(|member| member.may_be_meant(code.file, stored)))
        };
        let mut open = uses.iter().filter(|mention| !is_ruled_out(mention));
        let doubt = open.find_map(|mention| mention.doubt.filter(|&doubt| can_mean(mention, doubt)));
        if let Some(doubt) = doubt {
            return Verdict::Doubt(doubt.explanation().into());
        }
        if is_akin && uses.iter().any(|it| is_guessed_for_twin(it, members) && can_mean(it, Doubt::Ambiguous)) {
            return Verdict::Doubt(GUESSED_OTHERWISE.into());
        }
        if let Some(why) = defs
            .iter()
            .filter(|_| has(|conventions| conventions.has_structural_shapes))
            .find_map(|&id| shapes::tie(members, facts, id))
        {
            return Verdict::Doubt(why.into());
        }
        if !uses.is_empty() || !defs.is_empty() {
            return Verdict::Leave;
        }
        let before = &code.text[..at];
        let after = &code.text[at + self.old.len()..];
        let is_whole_string = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);
        let statement = before
            .rsplit('\n')
            .find(|line| line.starts_with(|c: char| !c.is_whitespace() && !"\"'#".contains(c)))
            .unwrap_or_default();
        let offers_it = members.iter().any(|member| member.file.id == code.file.id)
            || code.trace.aliases.iter().any(|(_, target)| members.iter().any(|member| member.reference() == *target));
        match code.prose.iter().any(|bytes| bytes.contains(&at)) {
            true if is_whole_string && statement.starts_with("__all__") && !is_member => {
                if offers_it {
                    Verdict::Replace(self.new.to_owned())
                } else {
                    Verdict::Leave
                }
            }
            true => Verdict::Prose,
            false if members.iter().any(|member| member.kind() == SymbolKind::Property) => {
                Verdict::Doubt("a label or key that may name it".into())
            }
            false => Verdict::Leave,
        }
    }
}

/// Whether it was only guessed to mean what another file defines under the same qualified name.
fn is_guessed_for_twin(mention: &Traced, members: &[Node]) -> bool {
    let has_twin = |key| members.iter().any(|member| member.reference().key == key);
    mention.outcome == Outcome::Guessed && mention.targets.iter().any(|target| has_twin(target.key))
}

fn is_bound_by_pattern(facts: &Facts, id: DefId) -> bool {
    facts[id].kind != DefKind::Alias && facts.container(id).is_none_or(|holder| facts[holder].kind != DefKind::Object)
}

/// Whether it is a key of an object literal that stays inside its module, as `a` is in `f({ a })`.
fn is_key(facts: &Facts, id: DefId) -> bool {
    let is_exported = |object: DefId| {
        facts.defs.iter().any(|def| {
            def.name.is_some_and(|name| facts.names.text(name) == naksh_model::LangItem::AssignedExport.text())
                && def.value.is_some_and(|value| facts[value] == Expr::Def(object))
        })
    };
    facts[id].kind == DefKind::Alias
        && facts.container(id).is_some_and(|holder| facts[holder].kind == DefKind::Object && !is_exported(holder))
}
