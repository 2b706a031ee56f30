//! The names that a template does not declare: what it is given, its subject's members, and what all templates have.

use naksh_model::template::{Reading, SUBJECT};
use naksh_model::{DefKind, Doubt, ExprId, FileId, Markup, Name, NameId, Position, Rendering, ScopeId, Space};
use smallvec::smallvec;

use super::{Unit, offer_entry};
use crate::paths;
use crate::resolver::types::{DefRef, Hit, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};

impl Resolver<'_> {
    /// What a name in markup means, once no scope has it. `None` if it is to be sought as in other code.
    pub fn look_up_in_markup(
        &mut self,
        file: FileId,
        scope: ScopeId,
        position: Position,
        spelled: NameId,
        space: Space,
    ) -> Option<Meaning> {
        let facts = self.facts(file);
        let markup = facts.markup_at(position.byte())?;
        let text = facts.names.text(spelled);
        let mut found = self.in_shared_imports(file, markup, Name::of(text), space);
        if found.is_empty() && space != Space::Type {
            found = self.variable_of(file, markup, scope, text, space);
        }
        if markup.reading != Reading::Host && found.is_empty() {
            return Some(doubt(Doubt::Unbound));
        }
        let is_known = found.iter().any(|sense| !matches!(sense, Sense::Doubt(_)));
        (is_known || markup.reading != Reading::Host).then_some(found)
    }

    /// Whether a name that nothing binds may still be the workspace's, since it stands in markup.
    pub fn may_be_given(&self, file: FileId, position: Position, space: Space) -> bool {
        let is_function = space == Space::Callee && self.dialect(file).methods_apart;
        space != Space::Type && !is_function && self.facts(file).markup_at(position.byte()).is_some()
    }

    fn variable_of(&mut self, file: FileId, markup: &Markup, scope: ScopeId, text: &str, space: Space) -> Meaning {
        let offered = self.offered(file, text);
        if text.starts_with(['|', '%', '<']) {
            return offered;
        }
        let mut subjects = self.subjects_in_scope(file, scope);
        subjects.extend(self.companion_of(file, markup));
        for &subject in &subjects {
            let found = self.member_in_markup(markup.reading, subject, text, space);
            if matches!(found.first(), Some(Sense::Defs(_))) {
                return found;
            }
        }
        let is_variable = !self.dialect(file).methods_apart || text.starts_with('$');
        if !subjects.is_empty() || !is_variable {
            return Meaning::new();
        }
        let given = self.variable_given(self.unit_of(file, scope), text.trim_start_matches('$'), markup.reading, space);
        let is_given = given.iter().any(|sense| !matches!(sense, Sense::Doubt(_)));
        if is_given || offered.is_empty() { given } else { offered }
    }

    /// The values whose members a template of this very file names bare.
    pub fn subjects_in_scope(&mut self, file: FileId, scope: ScopeId) -> Vec<Ty> {
        let facts = self.facts(file);
        let subjects = facts.scope_chain(scope).flat_map(|scope| facts.defs_named(scope, Name::of(SUBJECT)));
        subjects.map(|id| self.def_value(DefRef { file, id })).collect()
    }

    /// `this` outside any class.
    pub fn subject_of_file(&mut self, file: FileId, scope: ScopeId) -> Ty {
        let has_subject = self.dialect(file).implicit_this && self.facts(file).markup().is_some();
        if has_subject { self.subject_of(file, scope) } else { Ty::UNKNOWN }
    }

    pub fn subject_of(&mut self, file: FileId, scope: ScopeId) -> Ty {
        if let Some(&own) = self.subjects_in_scope(file, scope).first() {
            return own;
        }
        let Some(markup) = self.facts(file).markup() else { return Ty::UNKNOWN };
        let given = self.variable_given(self.unit_of(file, scope), SUBJECT, markup.reading, Space::Value);
        self.value_of(&given)
    }

    fn unit_of(&self, file: FileId, scope: ScopeId) -> Unit {
        let facts = self.facts(file);
        let outermost = facts.scope_chain(scope).last();
        let mut parts = facts.markup().into_iter().flat_map(|markup| &markup.parts);
        (file, parts.find(|(_, own)| Some(*own) == outermost).map(|(name, _)| *name))
    }

    /// A sense for each way in which `unit` is given `text`, and a doubt if it may be in another.
    fn variable_given(&mut self, unit: Unit, text: &str, reading: Reading, space: Space) -> Meaning {
        let key = (unit, Name::of(text).join(Name::tag(reading as u64 * 8 + space as u64)));
        self.grounds.note_unknown();
        if let Some(known) = self.memo.templates.given.get(&key) {
            return known.clone();
        }
        self.memo.templates.given.insert(key, Meaning::new());
        let found = self.deeper(|this| this.find_given(unit, text, reading, space));
        let found = found.unwrap_or_else(|| doubt(Doubt::Unbound));
        self.memo.templates.given.insert(key, found.clone());
        found
    }

    fn find_given(&mut self, unit: Unit, text: &str, reading: Reading, space: Space) -> Meaning {
        let sources = self.sources_of(unit);
        let renderings: Vec<_> = sources
            .iter()
            .map(|it| it.place.map(|place| (it.file, &self.facts(it.file).renderings()[place])))
            .collect();
        if let (file, Some(part)) = unit
            && self.is_part_of_many(self.facts(file).names.name(part))
        {
            // A layout passes on what it is given, which for this part is what its own page is.
            let is_passed_on = renderings.iter().all(|it| it.is_some_and(|(_, it)| it.inherits.is_some()));
            return if is_passed_on {
                self.variable_given((file, None), text, reading, space)
            } else {
                doubt(Doubt::Unbound)
            };
        }
        let mut found = Meaning::new();
        for rendering in &renderings {
            let senses = match *rendering {
                Some((file, rendering)) => self.given_by(file, rendering, text, reading, space),
                None => doubt(Doubt::Unbound),
            };
            for sense in senses {
                if !found.contains(&sense) {
                    found.push(sense);
                }
            }
        }
        if renderings.is_empty() { doubt(Doubt::Unbound) } else { found }
    }

    fn given_by(&mut self, file: FileId, rendering: &Rendering, text: &str, reading: Reading, space: Space) -> Meaning {
        let facts = self.facts(file);
        let named =
            rendering.values.iter().filter(|(name, _)| facts.names.text(*name) == text).map(|(_, value)| *value);
        let mut values: Vec<_> = named.collect();
        values.extend(rendering.subject.filter(|_| text == SUBJECT));
        if !values.is_empty() {
            return values.into_iter().map(|value| Sense::Value(self.value_given(file, value))).collect();
        }
        // Where reading calls, a template has the variables of its subject and not its methods.
        if let Some(subject) = rendering.subject.filter(|_| !self.dialect(file).reads_call) {
            let subject = self.value_given(file, subject);
            let found = self.member_in_markup(reading, subject, text, space);
            return if found.is_empty() { doubt(Doubt::NoSuchMember) } else { found };
        }
        let mut found = match rendering.inherits {
            Some(scope) => self.passed_on(file, scope, rendering.span.start, text, reading, space),
            None => Meaning::new(),
        };
        if rendering.is_open {
            found.push(Sense::Doubt(Doubt::Unbound));
        }
        found
    }

    fn value_given(&mut self, file: FileId, value: ExprId) -> Ty {
        self.take_rules_of(file);
        let ty = self.value(file, value);
        if ty == Ty::UNKNOWN || matches!(self.types[ty], Type::Outside(_)) {
            return self.type_of_query(file, value).unwrap_or(ty);
        }
        if self.rules(file).members_come_from_anywhere && !self.is_foreign(ty) && ty != Ty::UNKNOWN {
            self.memo.templates.has_unsure_variable |= !self.is_sure(file, value);
        }
        ty
    }

    /// `text` as the template `file` sees it at byte `at`.
    fn passed_on(
        &mut self,
        file: FileId,
        scope: ScopeId,
        at: u32,
        text: &str,
        reading: Reading,
        space: Space,
    ) -> Meaning {
        let facts = self.facts(file);
        let sigil = if self.dialect(file).methods_apart { "$" } else { "" };
        let name = Name::of(&format!("{sigil}{text}"));
        // The locals of code in which reading calls stay in their own template.
        for scope in facts.scope_chain(scope).filter(|_| !self.dialect(file).reads_call).collect::<Vec<_>>() {
            let found = self.in_scope(file, scope, Some(at), name, Space::Value, |_| true);
            if let [Sense::Defs(group)] = &found[..]
                && let [only] = group[..]
                && let Some(value) = self.def(only.def).value.filter(|_| self.def(only.def).kind == DefKind::Variable)
            {
                return smallvec![Sense::Value(self.value_given(only.def.file, value))];
            }
            if !found.is_empty() {
                return smallvec![Sense::Value(self.value_of(&found))];
            }
        }
        if self.dialect(file).reads_call && text != SUBJECT {
            return Meaning::new();
        }
        self.variable_given(self.unit_of(file, scope), text, reading, space)
    }

    fn offered(&mut self, asker: FileId, text: &str) -> Meaning {
        let mut files = self.publishers(offer_entry(self.dialect(asker), text)).to_vec();
        files.sort_by_key(|&file| self.path(file));
        let mut found = Meaning::new();
        for file in files {
            let facts = self.facts(file);
            for &(_, value) in facts.offers().iter().filter(|(name, _)| facts.names.text(*name) == text) {
                found.extend(self.meaning(file, value, Space::Any));
            }
        }
        // Which of them a template has loaded is not followed.
        if found.len() > 1 { doubt(Doubt::Ambiguous) } else { found }
    }

    fn in_shared_imports(&mut self, file: FileId, markup: &Markup, name: Name, space: Space) -> Meaning {
        if let Some(class) = self.class_beside(file, markup, name) {
            return smallvec![Sense::Defs(smallvec![Hit::plain(class)])];
        }
        let names = &self.facts(file).names;
        for folder in paths::ancestors(self.path(file)).filter(|_| !markup.import_files.is_empty()) {
            for &import_file in &markup.import_files {
                let Some(other) = self.file_at(&paths::join(folder, names.text(import_file))) else { continue };
                let mut found = self.in_globs(other, ScopeId::FILE, name, space, true, &mut Vec::new());
                found.retain(|sense| !matches!(sense, Sense::Doubt(_)));
                if !found.is_empty() {
                    return found;
                }
            }
        }
        Meaning::new()
    }

    /// An instance of the class, in a file beside the template, that has the template's name.
    fn companion_of(&mut self, file: FileId, markup: &Markup) -> Option<Ty> {
        let name = Name::of(paths::file_name(self.path(file)).split('.').next()?);
        let class = self.class_beside(file, markup, name)?;
        Some(self.instance(class, &[]))
    }

    fn class_beside(&mut self, file: FileId, markup: &Markup, name: Name) -> Option<DefRef> {
        let ending = self.facts(file).names.text(markup.companion_ending?);
        let other = self.file_at(&format!("{}{ending}", self.path(file)))?;
        self.depend_on(other, |id| id.join(name));
        let facts = self.facts(other);
        let mut classes =
            facts.def_ids().filter(|&id| facts[id].kind == DefKind::Class && facts.is_top(facts[id].scope));
        classes.find(|&id| facts.name_of(id) == Some(name)).map(|id| DefRef { file: other, id })
    }
}
