//! Decides, for each place where the old name is written, whether it is edited, left, or in doubt.

use std::collections::{BTreeMap, BTreeSet};

use naksh_index::{File, Node, is_override};
use naksh_model::{DefId, DefKind, Expr, Facts, Flags, Name, SymbolKey, SymbolKind};
use naksh_resolve::{Trace, Traced};
use naksh_syntax::{Lines, Parsed, Surroundings};

use super::family::Family;
use super::{Obstacle, Possible, Refusal, Request, bound, refuse, shapes, templates};
use crate::{Analysis, Site};

#[derive(Clone, Copy, PartialEq)]
pub enum Confidence {
    Graph,
    TextSearch,
}

/// Replaces `length` bytes, from the byte `at` on.
pub struct Edit {
    pub at: usize,
    pub length: usize,
    pub text: String,
    pub confidence: Confidence,
}

pub struct FilePlan<'a> {
    pub file: &'a File,
    pub text: String,
    /// The same with its secrets masked.
    pub shown: String,
    pub edits: Vec<Edit>,
    pub moved_to: Option<String>,
}

pub struct Plan<'a> {
    pub old: &'a str,
    pub new: &'a str,
    pub files: Vec<FilePlan<'a>>,
    pub doubts: Vec<Obstacle<'a>>,
    /// What outside the code would break, so that the plan may only be shown.
    pub held_back: Option<Obstacle<'a>>,
    /// In comments, strings and text files.
    pub mentions_left: usize,
}

enum Verdict {
    Replace(String),
    Leave,
    Doubt(String),
    Prose,
}

/// One file that holds code.
struct Code<'c> {
    file: &'c File,
    text: &'c str,
    parsed: Parsed,
    prose: Vec<std::ops::Range<usize>>,
    trace: &'c Trace,
}

impl Code<'_> {
    /// Whether the parser read a use or a definition there, which may start at a sigil.
    fn has_name_at(&self, at: usize) -> bool {
        let is_here = |start: u32| [start as usize, start as usize + 1].contains(&at);
        self.trace.uses.iter().any(|mention| is_here(mention.at) && !mention.is_mere_label)
            || self.parsed.facts.defs.iter().any(|def| is_here(def.name_span.start))
    }
}

impl FilePlan<'_> {
    pub fn edited(&self, text: &str) -> String {
        let mut edited = text.to_owned();
        self.edits.iter().rev().for_each(|edit| edited.replace_range(edit.at..edit.at + edit.length, &edit.text));
        edited
    }
}

fn occurrences<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = usize> {
    text.match_indices(name).map(|(at, _)| at).filter(move |&at| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        (!before.ends_with(is_word) || before.ends_with("__"))
            && (!after.starts_with(is_word) || after.starts_with("__"))
    })
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Not a part of a query's `author__name`.
fn is_whole_word(text: &str, at: usize, name: &str) -> bool {
    !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word)
}

impl<'a> Plan<'a> {
    pub fn new(
        view: Analysis<'a>,
        family: &Family<'a>,
        old: &'a str,
        request: &Request<'a>,
    ) -> Result<Plan<'a>, Refusal<'a>> {
        let members: Vec<Node> = family
            .members
            .iter()
            .filter_map(|&member| view.index.symbol(member))
            .map(|(file, symbol)| Node { file, symbol: Some(symbol) })
            .collect();
        let mut plan = Plan {
            old,
            new: request.new_name,
            files: Vec::new(),
            doubts: Vec::new(),
            held_back: None,
            mentions_left: 0,
        };
        members.iter().try_for_each(|&member| plan.check_member(view, family, member))?;
        members.iter().for_each(|&member| plan.check_pins(family, member));
        let hinted = members.iter().filter_map(|member| Some(view.hinted_uses(member.file, member.symbol?))).flatten();
        let mut hinted: BTreeMap<(&str, u32), Site> =
            hinted.map(|site| ((site.file.path(), site.line), site)).collect();
        let mut met = BTreeSet::new();
        for &file in &family.files {
            let text = view.indexer.unmasked_text(file);
            let shown = view.indexer.text(file);
            // A template with a language of its own may be rendered by any other.
            let is_related = members.iter().any(|member| view.system(member.file) == view.system(file))
                || !file.record.outline.markup.is_empty() && view.system(file) == Default::default();
            let code = view.language(file).zip(family.traces.get(&file.id)).and_then(|(language, trace)| {
                Some(Code {
                    file,
                    text: &text,
                    parsed: language
                        .parse_hiding(&text, &text, Surroundings { path: file.path(), macros: view.index })
                        .ok()?,
                    prose: language.prose(&text).ok()?,
                    trace,
                })
            });
            let (lines, mut edits) = (Lines::new(&text), Vec::new());
            let mut decided = Vec::new();
            if let Some(code) = code.as_ref().filter(|_| is_related) {
                let setting = bound::Setting {
                    view,
                    family,
                    members: &members,
                    request,
                    file,
                    text: &text,
                    facts: &code.parsed.facts,
                };
                decided = plan.carry_bound(&setting, &mut edits)?;
            }
            let is_history = code.as_ref().is_some_and(|code| code.trace.standing.is_history);
            for at in occurrences(&text, old) {
                let mut verdict = match &code {
                    _ if !is_whole_word(&text, at, old) => Verdict::Leave,
                    Some(code) if is_related => plan.judge(view, code, family, &members, at)?,
                    Some(_) => Verdict::Leave,
                    None => Verdict::Prose,
                };
                met.insert((file.path(), lines.line_of(at as u32)));
                let is_secret = shown.get(at..at + old.len()) != Some(old);
                let is_code = code.as_ref().is_some_and(|code| code.has_name_at(at));
                if (is_secret || is_history) && !is_code || decided.contains(&at) {
                    continue;
                }
                // A part of a URL is no name, whatever else its line holds.
                let is_in_url = code.is_some() && text[..at].ends_with('/');
                if matches!(verdict, Verdict::Leave | Verdict::Prose) && !is_code && !is_in_url {
                    let site = hinted.get(&(file.path(), lines.line_of(at as u32)));
                    verdict = site.and_then(|site| site.doubt.clone()).map_or(verdict, Verdict::Doubt);
                }
                let is_wanted = match verdict {
                    Verdict::Replace(text) => {
                        edits.push(Edit { at, length: old.len(), text, confidence: Confidence::Graph });
                        continue;
                    }
                    Verdict::Leave => false,
                    Verdict::Doubt(why) => {
                        plan.doubts.push(Obstacle { file, line: lines.line_of(at as u32), why });
                        request.possible == Some(Possible::Include)
                    }
                    Verdict::Prose => {
                        plan.mentions_left += usize::from(!request.include_text);
                        request.include_text
                    }
                };
                edits.extend(is_wanted.then(|| Edit {
                    at,
                    length: old.len(),
                    text: plan.new.to_owned(),
                    confidence: Confidence::TextSearch,
                }));
            }
            if let Some(code) = &code {
                let respelled = templates::respelled(family, &text, &code.parsed.facts, code.trace, old, plan.new);
                edits.retain(|edit| !respelled.iter().any(|it| (it.at..it.at + it.length).contains(&edit.at)));
                edits.extend(respelled);
            }
            edits.sort_by_key(|edit| edit.at);
            edits.dedup_by_key(|edit| edit.at);
            let names_file = |member: &Node| {
                member.file.id == file.id
                    && member.symbol.is_some_and(|symbol| symbol.container().is_empty())
                    && view.language(file).is_some_and(|language| language.conventions().class_names_file)
                    && file.stem() == old
            };
            let moved_to = members
                .iter()
                .any(names_file)
                .then(|| file.path().rsplit_once(&format!("{old}.")))
                .flatten()
                .map(|(folder, extension)| format!("{folder}{}.{extension}", plan.new));
            // Where case does not count, the file itself answers to a name that differs only in that.
            let is_taken = |path: &&String| {
                let changes_only_case = path.to_lowercase() == file.path().to_lowercase();
                if changes_only_case {
                    view.index.file_at(path).is_some()
                } else {
                    view.indexer.root.join(path).exists()
                }
            };
            if let Some(taken) = moved_to.as_ref().filter(is_taken) {
                return refuse(format!("The class's file would become {taken}, which exists."));
            }
            drop(code);
            plan.files.extend((!edits.is_empty()).then_some(FilePlan { file, text, shown, edits, moved_to }));
        }
        // What is left is in a skipped file, or does not spell the name.
        hinted.retain(|place, _| !met.contains(place));
        plan.doubts.dedup_by(|later, kept| (later.file.id, later.line) == (kept.file.id, kept.line));
        let unwritable: Vec<Obstacle> = hinted
            .into_values()
            .map(|site| Obstacle { file: site.file, line: site.line, why: site.doubt.unwrap_or_default() })
            .collect();
        if request.possible == Some(Possible::Include) && !unwritable.is_empty() {
            let reason = "Some possible uses cannot be edited: their file is skipped, or they spell the name otherwise. Set possible to skip, and edit them yourself.";
            return Err(Refusal { reason: reason.into(), obstacles: unwritable });
        }
        plan.doubts.extend(unwritable);
        Ok(plan)
    }

    /// What outside the workspace may rely on this name, and what inside it already has the new one.
    fn check_member(&mut self, view: Analysis<'a>, family: &Family, member: Node<'a>) -> Result<(), Refusal<'a>> {
        let (Some(symbol), Some(language)) = (member.symbol, view.language(member.file)) else { return Ok(()) };
        let (system, conventions, graph) = (view.system(member.file), language.conventions(), view.index.graph());
        let shares_names = |other: &File| {
            other.id == member.file.id
                || conventions.folder_is_package
                    && other.folder() == member.file.folder()
                    && view.system(other) == system
        };
        let namesakes = view.index.symbols_named(self.new);
        if let Some(&(file, other)) =
            namesakes.iter().find(|(file, other)| other.container() == symbol.container() && shares_names(file))
        {
            let obstacles = vec![Obstacle { file, line: other.name_line, why: "it has that name already".into() }];
            return Err(Refusal { reason: format!("{} would collide with {}.", self.new, other.path()), obstacles });
        }
        let arrows = graph.id(member.reference()).map(|id| graph.incoming(id)).unwrap_or_default();
        if conventions.public_by_capital
            && symbol.is_public
            && !self.new.starts_with(char::is_uppercase)
            && arrows.iter().any(|arrow| view.index.node(arrow.other).file.folder() != member.file.folder())
        {
            return refuse(format!("{} would not be exported, and other packages use it.", self.new));
        }
        let overrides_inside =
            member.file.links.proven.iter().any(|link| link.source == symbol.key && is_override(link.kind));
        // Where a framework's rules say what holds on to it, they say so better.
        let has_foreign_base = family.traces.get(&member.file.id).is_some_and(|trace| {
            trace.with_foreign_base.contains(&symbol.key)
                && trace.standing.pins.iter().all(|pin| pin.symbol != symbol.key)
        });
        // Only methods are linked to what they override.
        let says_override =
            symbol.flags.contains(Flags::OVERRIDE) && (symbol.kind.is_callable() || conventions.marks_overrides);
        let is_structural = language.dialect().structural_interfaces;
        let is_special =
            conventions.is_called_by_name(self.old) && (!is_structural || symbol.kind != SymbolKind::Method);
        if !overrides_inside && says_override
            || is_special && (self.old.starts_with("__") || symbol.kind.is_callable() && self.old == "main")
        {
            return refuse(format!(
                "{} has its name from the language, or from a base outside the workspace.",
                member.label()
            ));
        }
        let is_by_name = conventions.is_called_by_name(self.old)
            && (symbol.kind == SymbolKind::Method || is_structural && symbol.kind.is_callable() && !symbol.is_public);
        // A literal is often handed whole to a library, which reads its keys.
        if is_by_name
            || symbol.flags.contains(Flags::KEY)
            || has_foreign_base
                && !is_structural
                && !overrides_inside
                && symbol.is_public
                && !symbol.flags.contains(Flags::STATIC)
        {
            self.doubts.push(Obstacle {
                file: member.file,
                line: symbol.name_line,
                why: "code outside the workspace may call it by this name".into(),
            });
        }
        Ok(())
    }

    fn judge(
        &self,
        view: Analysis<'a>,
        code: &Code,
        family: &Family<'a>,
        members: &[Node],
        at: usize,
    ) -> Result<Verdict, Refusal<'a>> {
        let (facts, name) = (&code.parsed.facts, Name::of(self.old));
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
        let (before, after) = (code.text[..at].trim_end(), code.text[at + self.old.len()..].trim_start());
        let is_shorthand = view.language(code.file).is_some_and(|language| language.conventions().has_shorthand)
            && !before.ends_with([':', '.'])
            && after.starts_with([',', '}', '='])
            && !defs.iter().any(is_defined);
        let has_other_side =
            |is_member: bool| uses.iter().any(|mention| mention.is_member != is_member && !is_ours(mention));
        Ok(match uses.iter().copied().find(is_ours) {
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
                && (doubt != naksh_model::Doubt::UnknownReceiver
                    || is_member
                    || has(|conventions| conventions.receivers_reach_top_level)
                    || !mention.is_member)
        };
        let doubt = uses.iter().find_map(|mention| mention.doubt.filter(|&doubt| can_mean(mention, doubt)));
        if let Some(doubt) = doubt {
            return Verdict::Doubt(doubt.explanation().into());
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
        let (before, after) = (&code.text[..at], &code.text[at + self.old.len()..]);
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
