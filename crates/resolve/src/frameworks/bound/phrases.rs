//! Members that are named inside something longer: the name of a method, or the text of a query.

use naksh_model::bindings::{Means, Naming, Selection, Template};
use naksh_model::{DefKind, Expr};
use rustc_hash::FxHashMap;

use super::meanings::Holder;
use super::{Bound, Form, Place, Spelling, Tie};
use crate::resolver::Resolver;
use crate::resolver::types::DefRef;

/// In a phrase, members begin after this word.
const LEAD: &str = "By";
/// These words stand between them, or say how to compare the one before.
const JOINTS: [&str; 3] = ["And", "OrderBy", "Or"];

/// A part of a name, and the member that it names.
type Part<'t> = (&'t str, Option<DefRef>);

impl Resolver<'_> {
    /// The members whose names hold those of others, where they are declared and where they are used.
    pub(super) fn bind_member_names(&mut self, rule: &'static Naming, selection: &Selection) {
        let file = self.home;
        let facts = self.facts(file);
        for id in facts.def_ids() {
            let def = DefRef { file, id };
            if let Some(key) = facts[id].symbol.filter(|_| self.selects(selection, def)) {
                let place = self.site_of_def(rule, id).place;
                self.bind_parts(rule, def, place, Form::PartOf(key));
            }
        }
        if selection.names.is_empty() {
            return;
        }
        for mention in facts.uses.iter().filter(|mention| selection.names.has(facts.names.text(mention.name))) {
            let head = self.head_of(mention);
            if matches!(facts[head], Expr::Member { .. } | Expr::Name { .. })
                && let Some(&def) = self.own_defs(file, head).first()
                && self.selects(selection, def)
            {
                self.bind_parts(rule, def, Place::of(mention), Form::Member);
            }
        }
    }

    fn bind_parts(&mut self, rule: &'static Naming, def: DefRef, place: Place, form: Form) {
        let name = self.spelling(def);
        let Some(class) = self.container(def) else { return };
        let model = self.model_of(class);
        if rule.means == Means::Phrase {
            let Some(model) = model else { return };
            for (part, member) in self.phrase(model, name) {
                let text = Template::CAPITAL.read(part).unwrap_or_default();
                let missing = Tie::Missing { owner: self.spelling(model).into(), is_closed: false };
                let tie = member.and_then(|member| self.symbol(member)).map_or(missing, Tie::Sure);
                let spelling = Spelling::Made { declared: Template::SAME, used: Template::CAPITAL };
                self.add_bound(Bound { spelling, ..Bound::new(place.of_part(name, part), &text, tie, form) });
            }
            return;
        }
        let Some(part) = rule.prefix.iter().find_map(|prefix| name.strip_prefix(prefix)) else {
            // A field that has the name of one of the model's stands for it, and has uses of its own.
            if model.and_then(|model| self.nearest_own_member(model, name)).is_some() {
                self.add_bound(Bound::new(place, name, Tie::Undecided, form));
            }
            return;
        };
        let is_own_only = rule.of == [naksh_model::bindings::Owner::Class];
        let holders = [Some(class), model.filter(|_| !is_own_only)];
        let member = holders.into_iter().flatten().find_map(|holder| self.nearest_own_member(holder, part));
        let place = place.of_part(name, part);
        match member {
            Some(member) if self.def(member).kind == DefKind::Variable => self.bind(place, part, member, form),
            None if model.is_none() && !is_own_only => self.add_bound(Bound::new(place, part, Tie::Undecided, form)),
            _ => {}
        }
    }

    /// `findByOwnerCityAndAgeOrderByName` names `owner`, its `city`, `age` and `name`.
    fn phrase<'t>(&mut self, model: DefRef, name: &'t str) -> Vec<Part<'t>> {
        let mut parts = Vec::new();
        let mut rest = name.split_once(LEAD).map_or("", |(_, rest)| rest);
        let mut holder = Some(model);
        let mut is_expected = true;
        while !rest.is_empty() {
            let starts_word =
                |length: usize| rest[length..].chars().next().is_none_or(|c| c.is_uppercase() || c == '_');
            let members = holder.map(|holder| self.all_members(holder)).unwrap_or_default();
            let fitting = members.into_iter().filter(|&member| {
                let spelled = Template::CAPITAL.spell(self.spelling(member));
                !self.def(member).kind.is_callable() && rest.starts_with(&spelled) && starts_word(spelled.len())
            });
            let member = fitting.max_by_key(|&member| self.spelling(member).len());
            let joint = JOINTS.iter().find(|joint| rest.starts_with(**joint) && starts_word(joint.len()));
            let word = rest.char_indices().skip(1).find(|(_, c)| c.is_uppercase()).map_or(rest.len(), |(at, _)| at);
            let length = if let Some(member) = member {
                let length = Template::CAPITAL.spell(self.spelling(member)).len();
                parts.push((&rest[..length], Some(member)));
                holder = self.relation(member).and_then(|(related, _)| related);
                is_expected = false;
                length
            } else if let Some(joint) = joint {
                holder = Some(model);
                is_expected = true;
                joint.len()
            } else {
                parts.extend(is_expected.then(|| (&rest[..word], None)));
                is_expected = false;
                // Several members may follow one `OrderBy`, each with its direction.
                holder = Some(model).filter(|_| matches!(&rest[..word], "Asc" | "Desc"));
                word
            };
            rest = rest[length..].trim_start_matches('_');
        }
        parts
    }

    /// `select o from Owner o join o.pets p where p.name = :name`
    pub(super) fn read_query(&mut self, rule: &Naming, place: Place, text: &str) {
        let words: Vec<&str> =
            text.split(|c: char| !c.is_alphanumeric() && !"_.:".contains(c)).filter(|it| !it.is_empty()).collect();
        let is_any = |word: &str, wanted: &[&str]| wanted.iter().any(|it| word.eq_ignore_ascii_case(it));
        let mut aliases: FxHashMap<&str, DefRef> = FxHashMap::default();
        for (index, &source) in words.iter().enumerate().skip(1) {
            if !is_any(words[index - 1], &["from", "join", "fetch", "update"]) || is_any(source, &["fetch"]) {
                continue;
            }
            let class = match source.split_once('.').and_then(|(alias, path)| Some((*aliases.get(alias)?, path))) {
                Some((class, path)) => {
                    let last =
                        self.read_members(rule, &[Holder::Class(class)], place.of_part(text, path), path, Form::Member);
                    last.and_then(|last| self.relation(last)?.0)
                }
                None => {
                    let name = naksh_model::last_name(source);
                    let class = self.class_named(self.home, source).filter(|&class| self.spelling(class) == name);
                    class.inspect(|&class| self.bind(place.of_part(text, name), name, class, Form::Other))
                }
            };
            let alias = words[index + 1..].iter().find(|word| !is_any(word, &["as"]));
            aliases.extend(alias.copied().zip(class));
        }
        for word in words.iter().filter(|word| !word.starts_with(':')) {
            if let Some((alias, path)) = word.split_once('.') {
                let holders = Vec::from_iter(aliases.get(alias).copied().map(Holder::Class));
                self.read_members(rule, &holders, place.of_part(text, path), path, Form::Member);
            }
        }
    }
}
