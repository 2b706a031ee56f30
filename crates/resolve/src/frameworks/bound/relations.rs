//! Where a relation leads, what leads back, and which model a form or a repository is about.

use naksh_model::bindings::{Among, Relation, Template};
use naksh_model::{Expr, ExprId, FileId, Flags};

use super::Spelling;
use super::known::given_name;
use super::selection::{first_argument, given_value};
use super::subjects::Mode;
use crate::frameworks::plurals::singulars;
use crate::resolver::Resolver;
use crate::resolver::types::DefRef;

/// The members in which a class names its model.
const MODEL_MEMBERS: [&str; 2] = ["model", "queryset"];
const SETTINGS_CLASS: &str = "Meta";

/// A relation, as seen from its other end.
pub(super) struct Reverse {
    /// The class that declares it.
    pub class: DefRef,
    pub is_many: bool,
    /// What its name comes from: the relation, or that class.
    pub source: DefRef,
    pub spelling: Spelling,
}

impl Resolver<'_> {
    /// If `member` is a relation: the class at its other end, if that is known, and its rule.
    pub(super) fn relation(&mut self, member: DefRef) -> Option<(Option<DefRef>, &'static Relation)> {
        let rules = self.bound_rules(|bindings| &bindings.relations);
        let rule = rules.into_iter().find(|rule| self.selects(&rule.what, member))?;
        Some((self.related_class(member, rule), rule))
    }

    fn related_class(&mut self, member: DefRef, rule: &Relation) -> Option<DefRef> {
        let file = member.file;
        let facts = self.facts(file);
        let args = self.selected_arguments(&rule.what, member).unwrap_or_default();
        if let Some(named) = first_argument(facts, args, &rule.to) {
            return match self.constant_text(file, named) {
                Some(text) if text == "self" => self.container(member),
                Some(text) => self.class_named(file, &text),
                None => self.subject(file, named).map(|subject| subject.class),
            };
        }
        if rule.to_own {
            return self.container(member);
        }
        if rule.by_name {
            let name = self.spelling(member);
            let names = if rule.is_many { singulars(name).collect() } else { vec![name.to_owned()] };
            return names.iter().find_map(|name| self.class_named(file, name));
        }
        self.class_of_member(member)
    }

    /// The class that the declared type of a field names, or holds.
    pub(super) fn class_of_member(&mut self, member: DefRef) -> Option<DefRef> {
        let def = self.def(member);
        self.class_in_type(member.file, def.value.filter(|_| def.flags.contains(Flags::TYPED))?)
    }

    /// The class of the workspace that a written type names, or holds, as `list[Order]` does.
    fn class_in_type(&mut self, file: FileId, written: ExprId) -> Option<DefRef> {
        let facts = self.facts(file);
        match facts[written] {
            Expr::Instance(inner) | Expr::Roughly(inner) => self.class_in_type(file, inner),
            Expr::Apply { args, .. } | Expr::Index { args, .. } | Expr::Union(args) => {
                facts[args].iter().find_map(|&arg| self.class_in_type(file, arg))
            }
            _ => {
                let declared = self.own_defs(file, written).into_iter().find(|&def| self.def(def).kind.has_members());
                declared.or_else(|| self.class_named(file, facts.final_name(written)?))
            }
        }
    }

    /// The relation of another class that `class` has under this name.
    pub(super) fn reverse(&mut self, class: DefRef, text: &str) -> Option<Reverse> {
        let rules = self.bound_rules(|bindings| &bindings.relations);
        let templates: Vec<&'static Template> = rules.iter().flat_map(|rule| &rule.reverses).collect();
        if templates.is_empty() {
            return None;
        }
        for source in self.known_among(Among::Reverses, text) {
            if let Some(rule) = self.leads_to(source, class) {
                let is_many = rule.reverses.len() > 1;
                return Some(Reverse { class: self.container(source)?, is_many, source, spelling: Spelling::Apart });
            }
        }
        for used in templates {
            let Some(name) = used.read(text) else { continue };
            for other in self.known_among(Among::Classes, &name) {
                if used.spell(self.spelling(other)) == text
                    && let Some(rule) = self.unnamed_relation(other, class).filter(|rule| rule.reverses.contains(used))
                {
                    let spelling = Spelling::Made { declared: Template::SAME, used };
                    return Some(Reverse { class: other, is_many: rule.reverses.len() > 1, source: other, spelling });
                }
            }
        }
        None
    }

    fn leads_to(&mut self, member: DefRef, class: DefRef) -> Option<&'static Relation> {
        let (related, rule) = self.relation(member)?;
        self.are_kin(related?, class).then_some(rule)
    }

    /// The rule of a relation from `holder` to `class` whose other end is given no name.
    fn unnamed_relation(&mut self, holder: DefRef, class: DefRef) -> Option<&'static Relation> {
        let known = self.bound_rules(|bindings| &bindings.known);
        let keywords: Vec<&String> =
            known.iter().filter(|it| it.among == Among::Reverses).flat_map(|it| &it.by).collect();
        self.all_members(holder).into_iter().find_map(|member| {
            let is_named = keywords.iter().any(|by| given_name(self.facts(member.file), member.id, by).is_some());
            if is_named { None } else { self.leads_to(member, class) }
        })
    }

    /// Those of the class and of its bases in the workspace, the nearest first.
    pub(super) fn all_members(&mut self, class: DefRef) -> Vec<DefRef> {
        let mut members = Vec::new();
        for holder in self.with_own_bases(class) {
            let Some(body) = self.def(holder).body() else { continue };
            members.extend(self.facts(holder.file).defs_in(body).map(|id| holder.sibling(id)));
        }
        members.retain(|&member| self.def(member).symbol.is_some());
        members
    }

    /// The model that a class of the file being resolved is, or is about.
    pub(super) fn model_of(&mut self, class: DefRef) -> Option<DefRef> {
        if self.model_rule(class).is_some() {
            return Some(class);
        }
        let settings = self.nearest_own_member(class, SETTINGS_CLASS).filter(|&def| self.def(def).kind.has_members());
        for holder in settings.into_iter().chain([class]) {
            if let Some(member) = MODEL_MEMBERS.iter().find_map(|name| self.nearest_own_member(holder, name)) {
                let value = given_value(self.facts(member.file), member.id)?;
                return self.subject(member.file, value).map(|subject| subject.class);
            }
        }
        let facts = self.facts(class.file);
        let of_bases = self.def(class).bases().iter().filter(|&&base| matches!(facts[base], Expr::Apply { .. }));
        for &base in of_bases {
            if let Some(model) = self.class_in_type(class.file, base).filter(|&model| self.model_rule(model).is_some())
            {
                return Some(model);
            }
        }
        let mut named: Vec<ExprId> =
            facts.attributes_of(class.id).iter().filter_map(|it| facts[it.args].first().copied()).collect();
        // As in `register(Order, OrderAdmin)`.
        for expr in &facts.exprs {
            if let Expr::Call { args, .. } = *expr
                && let [model, second] = facts[args]
                && facts.final_name(second) == Some(self.spelling(class))
            {
                named.push(model);
            }
        }
        let mut classes = named.into_iter().filter_map(|expr| self.subject(class.file, expr)).collect::<Vec<_>>();
        classes.retain(|subject| subject.mode == Mode::Class && self.model_rule(subject.class).is_some());
        match classes[..] {
            [only] => Some(only.class),
            [] => self.model_of(self.container(class).filter(|&outer| self.def(outer).kind.has_members())?),
            _ => None,
        }
    }
}
