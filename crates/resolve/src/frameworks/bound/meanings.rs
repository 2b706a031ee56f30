//! What a name means, once a rule has said how to read it.

use naksh_model::bindings::{Among, Means, Naming};
use naksh_model::{ExprId, Name, ScopeId, Space};

use super::naming::Site;
use super::{Bound, Form, Place, Spelling, Tie};
use crate::resolver::types::{DefRef, Ty, Type};
use crate::resolver::{Resolver, Sense};

/// What a member is sought in.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    Class(DefRef),
    Module(Ty),
    /// Something of a library, whose members are none of the workspace's.
    Outside,
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_?!".contains(c))
}

impl Resolver<'_> {
    /// A value, a class, a module, or a string that names a module.
    pub(super) fn holder_named_by(&mut self, expr: ExprId) -> Option<Holder> {
        let value = match self.facts(self.home).string(expr) {
            Some(specifier) => {
                let module = self.load(self.home, ScopeId::FILE, specifier);
                self.value_of(&module)
            }
            None => self.value(self.home, expr),
        };
        self.holder_of_value(value).or_else(|| Some(Holder::Class(self.subject(self.home, expr)?.class)))
    }

    fn holder_of_value(&mut self, value: Ty) -> Option<Holder> {
        match self.types[value] {
            Type::Module(_) => Some(Holder::Module(value)),
            Type::Outside(_) if self.is_foreign(value) => Some(Holder::Outside),
            _ => self.subject_of_type(value).map(|subject| Holder::Class(subject.class)),
        }
    }

    pub(super) fn read_text(&mut self, site: Site, holders: &[Holder], place: Place, text: &str) {
        match site.rule.means {
            Means::Member if site.rule.is_list => {
                for name in text.split(',').filter_map(|item| item.split_whitespace().next()) {
                    self.read_members(site.rule, holders, place.of_part(text, name), name, Form::Member);
                }
            }
            Means::Member => {
                // A sign gives the order, and what follows a colon the columns.
                let name = text.trim_start_matches('-').split(':').next().unwrap_or_default();
                self.read_members(site.rule, holders, place.of_part(text, name), name, Form::Member);
            }
            Means::Path => self.read_path(place, text, site.rule.is_closed),
            Means::Class => {
                let name = naksh_model::last_name(text);
                let place = place.of_part(text, name);
                match self.class_named(self.home, text) {
                    Some(class) => self.bind(place, name, class, Form::Other),
                    None if is_name(name) && name != "self" => {
                        self.add_bound(Bound::new(place, name, Tie::Undecided, Form::Other))
                    }
                    None => {}
                }
            }
            Means::Column => self.read_column(place, text),
            Means::Query => self.read_query(site.rule, place, text),
            Means::Phrase => {}
        }
    }

    /// A member, or several that relations join. Gives the last.
    pub(super) fn read_members(
        &mut self,
        rule: &Naming,
        holders: &[Holder],
        place: Place,
        text: &str,
        form: Form,
    ) -> Option<DefRef> {
        let parts: Vec<&str> = rule.separator.as_ref().map_or(vec![text], |separator| text.split(separator).collect());
        if !parts.iter().all(|part| is_name(part)) {
            return None;
        }
        let mut holders = holders.to_vec();
        let mut last = None;
        for part in parts {
            let place = place.of_part(text, part);
            last = None;
            if holders.is_empty() {
                if !self.bound_rules(|bindings| &bindings.models).iter().any(|model| model.implied.has(part)) {
                    self.add_bound(Bound::new(place, part, Tie::Undecided, form));
                }
                continue;
            }
            let found = holders.iter().find_map(|&holder| self.find_bound_member(holder, part));
            let Some((def, spelling, next)) = found else {
                if rule.is_open {
                    self.add_bound(Bound::new(place, part, Tie::Undecided, form));
                } else {
                    self.miss(holders[holders.len() - 1], place, part, form, rule.is_closed);
                }
                return None;
            };
            if let Some(target) = self.symbol(def) {
                self.add_bound(Bound { spelling, ..Bound::new(place, part, Tie::Sure(target), form) });
            }
            last = Some(def);
            holders = match next.or_else(|| self.relation(def).map(|(related, _)| related)) {
                Some(related) => Vec::from_iter(related.map(Holder::Class)),
                // What follows a plain field says how to compare it.
                None => break,
            };
        }
        last
    }

    /// The definition, how the name follows it, and for the other end of a relation the class that it leads to.
    fn find_bound_member(&mut self, holder: Holder, text: &str) -> Option<(DefRef, Spelling, Option<Option<DefRef>>)> {
        let class = match holder {
            Holder::Outside => return None,
            Holder::Module(module) => {
                let def = self.exported_by_name(module, text).0?;
                return Some((def, if self.spelling(def) == text { Spelling::SAME } else { Spelling::Apart }, None));
            }
            Holder::Class(class) => class,
        };
        if let Some(def) = self.nearest_own_member(class, text) {
            return Some((def, Spelling::SAME, None));
        }
        if let Some(made) = self.made_member(super::subjects::Subject::new(class, super::subjects::Mode::One), text) {
            return Some((made.def, made.spelling(), None));
        }
        self.model_rule(class)?;
        let reverse = self.reverse(class, text)?;
        Some((reverse.source, reverse.spelling, Some(Some(reverse.class))))
    }

    /// The workspace's definition that a module has under a name, and the value of that name. `None` if it has none.
    fn exported_by_name(&mut self, module: Ty, text: &str) -> (Option<DefRef>, Option<Ty>) {
        let Type::Module(module) = self.types.get(module) else { return (None, None) };
        let meaning = self.member_of_module(self.home, &module, text, Space::Any);
        let def =
            meaning.iter().find_map(|sense| if let Sense::Defs(group) = sense { Some(group[0].def) } else { None });
        let is_there = meaning.iter().any(|sense| !matches!(sense, Sense::Doubt(_)));
        (def.filter(|&def| self.is_own(def)), is_there.then(|| self.value_of(&meaning)))
    }

    fn miss(&mut self, holder: Holder, place: Place, text: &str, form: Form, is_closed: bool) {
        let tie = match holder {
            Holder::Outside => return,
            Holder::Module(module) => match (self.exported_by_name(module, text).1, self.types.get(module)) {
                (None, Type::Module(crate::resolver::types::Module::File(file))) => {
                    Tie::Missing { owner: self.path(file).into(), is_closed }
                }
                _ => return,
            },
            Holder::Class(class) => {
                let rule = self.model_rule(class);
                if rule.is_some_and(|rule| rule.implied.has(text)) {
                    return;
                }
                let instance = self.instance(class, &[]);
                let lineage = self.lineage(instance);
                // A base from a library has members that we do not see.
                let is_seen = !lineage.has_unknown && lineage.outside.len() <= usize::from(rule.is_some());
                let is_quoted = self.facts(self.home).labels.iter().any(|label| {
                    self.facts(self.home).names.name(label.name) == Name::of(text) && label.at < place.span.start
                });
                Tie::Missing { owner: self.spelling(class).into(), is_closed: is_closed && is_seen && !is_quoted }
            }
        };
        self.add_bound(Bound::new(place, text, tie, form));
    }

    /// `shop.cart.Cart.total`: as much of it as is a module, and then members.
    fn read_path(&mut self, place: Place, text: &str, is_closed: bool) {
        let parts: Vec<&str> = text.split(['.', ':']).collect();
        if parts.len() < 2 || !parts.iter().all(|part| is_name(part)) {
            return;
        }
        let module = (1..=parts.len()).rev().find_map(|count| {
            let meaning = self.load(self.home, ScopeId::FILE, &parts[..count].join("."));
            let value = self.value_of(&meaning);
            matches!(self.types[value], Type::Module(_)).then_some((count, value))
        });
        let Some((count, module)) = module else { return };
        let mut holder = Holder::Module(module);
        for part in &parts[count..] {
            let place = place.of_part(text, part);
            let found = self.find_bound_member(holder, part);
            let value = match (found, holder) {
                (Some((def, spelling, _)), _) => {
                    if let Some(target) = self.symbol(def) {
                        self.add_bound(Bound { spelling, ..Bound::new(place, part, Tie::Sure(target), Form::Other) });
                    }
                    Some(self.def_value(def))
                }
                (None, Holder::Module(module)) => self.exported_by_name(module, part).1,
                (None, _) => None,
            };
            let Some(value) = value else { return self.miss(holder, place, part, Form::Other, is_closed) };
            let Some(next) = self.holder_of_value(value) else { return };
            holder = next;
        }
    }

    /// Both parts are the database's names, which stay when the class or its field is renamed.
    fn read_column(&mut self, place: Place, text: &str) {
        let mut parts = text.rsplit('.');
        let Some((column, table)) = parts.next().zip(parts.next()) else { return };
        let mut classes = self.known_among(Among::Tables, table);
        if classes.is_empty() {
            classes = self.known_among(Among::Classes, table);
        }
        let [class] = classes[..] else { return };
        let field = self.nearest_own_member(class, column);
        for (part, def) in [(table, Some(class)), (column, field)] {
            if let Some(target) = def.and_then(|def| self.symbol(def)) {
                let bound = Bound::new(place.of_part(text, part), part, Tie::Sure(target), Form::Other);
                self.add_bound(Bound { spelling: Spelling::Apart, ..bound });
            }
        }
    }
}
