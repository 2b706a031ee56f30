//! Whether a definition is one that a rule selects.

use naksh_model::bindings::{Patterns, Selection, Sort};
use naksh_model::{Attribute, DefId, DefKind, Expr, ExprId, Facts, Flags, Name, OutsideNames, ScopeId, last_name};

use crate::resolver::Resolver;
use crate::resolver::types::DefRef;

/// What the definition's own file decides, short of its attributes and its value.
fn has_shape(selection: &Selection, path: &str, facts: &Facts, id: DefId) -> bool {
    let name = facts[id].name.map_or("", |name| facts.names.text(name));
    selection.is.is_none_or(|sort| is_of_sort(facts, id, sort))
        && (selection.names.is_empty() || selection.names.has(name))
        && has_traits(selection, facts, id)
        && (selection.files.is_empty() || selection.files.has_path(path))
        && (selection.declares.is_empty() || selection.declares.iter().any(|member| declares(facts, id, member)))
        && selection
            .within
            .as_ref()
            .is_none_or(|outer| facts.container(id).is_some_and(|holder| has_shape(outer, path, facts, holder)))
}

fn has_traits(selection: &Selection, facts: &Facts, id: DefId) -> bool {
    let def = &facts[id];
    let is_named = |wanted: &Patterns, expr: Option<ExprId>| {
        wanted.is_empty() || expr.and_then(|expr| facts.final_name(expr)).is_some_and(|name| wanted.has(name))
    };
    let call = value_call(facts, id);
    let has_text = || call.and_then(|(_, args)| facts.string(*args.first()?)).is_some();
    is_named(&selection.called, call.map(|(callee, _)| callee))
        && is_named(&selection.returns, def.value)
        && (!selection.given_text || has_text())
        && (!selection.is_typed || def.flags.contains(Flags::TYPED))
        && (!selection.is_assigned || def.flags.contains(Flags::ASSIGNED))
        && (!selection.is_abstract || def.flags.contains(Flags::ABSTRACT))
        && (!selection.is_public || def.visibility == naksh_model::Visibility::Public)
        && (!selection.has_bases || !def.bases().is_empty())
}

/// As far as one file can tell: attributes and calls count by their last names, and bases not at all.
pub(super) fn may_select(selection: &Selection, path: &str, facts: &Facts, id: DefId) -> bool {
    let is_among = |wanted: &OutsideNames, name: &str| wanted.may_end_in(Name::of(last_name(name)));
    let is_marked = |attribute: &Attribute| is_among(&selection.marked, facts.names.text(attribute.name));
    let maker = || value_call(facts, id).and_then(|(callee, _)| facts.final_name(callee));
    (selection.marked.is_empty() || facts.attributes_of(id).iter().any(is_marked))
        && (selection.made_by.is_empty() || maker().is_some_and(|name| is_among(&selection.made_by, name)))
        && has_shape(selection, path, facts, id)
        && selection
            .within
            .as_ref()
            .zip(facts.container(id))
            .is_none_or(|(outer, id)| may_select(outer, path, facts, id))
}

fn is_of_sort(facts: &Facts, id: DefId, sort: Sort) -> bool {
    let def = &facts[id];
    let is_member = || facts.container(id).is_some_and(|holder| facts[holder].kind.has_members());
    let is_data = def.kind == DefKind::Variable || def.kind == DefKind::Parameter && def.flags.contains(Flags::FIELD);
    let is_exported_as = |name: &str| {
        facts.defs_named(ScopeId::FILE, Name::of(name)).any(|export| {
            let names_it = |value| match facts[value] {
                Expr::Def(target) => target == id,
                Expr::Name { name, .. } => Some(name) == def.name,
                _ => false,
            };
            facts[export].flags.contains(Flags::EXPORTED) && (export == id || facts[export].value.is_some_and(names_it))
        })
    };
    match sort {
        Sort::Class => def.kind.has_members() && !matches!(def.kind, DefKind::Object | DefKind::Extension),
        Sort::Mixin => def.kind == DefKind::Mixin,
        Sort::Field => is_data && is_member() && !def.flags.contains(Flags::STATIC),
        Sort::Method => def.kind == DefKind::Function && is_member(),
        Sort::Member => (is_data || def.kind == DefKind::Function) && is_member(),
        Sort::Top => facts.is_top(def.scope),
        Sort::Export => {
            def.scope == ScopeId::FILE && def.name.is_some_and(|name| is_exported_as(facts.names.text(name)))
        }
        Sort::DefaultExport => def.scope == ScopeId::FILE && is_exported_as("default"),
    }
}

/// `path` is a member, or one of a class inside it.
fn declares(facts: &Facts, holder: DefId, path: &str) -> bool {
    let member = |holder: DefId, name: &str| facts.defs_named(facts[holder].body()?, Name::of(name)).next();
    path.split('.').try_fold(holder, member).is_some()
}

/// What a variable is given where it is declared.
pub(super) fn given_value(facts: &Facts, id: DefId) -> Option<ExprId> {
    let value = facts[id].value.filter(|_| facts[id].kind == DefKind::Variable)?;
    Some(facts.initial(value).unwrap_or(value))
}

/// The callee and the arguments of that value, if it is a call.
pub(super) fn value_call(facts: &Facts, id: DefId) -> Option<(ExprId, &[ExprId])> {
    match facts[given_value(facts, id)?] {
        Expr::Call { callee, args, .. } => Some((callee, &facts[args])),
        _ => None,
    }
}

/// The argument that has a keyword or is a key of an object of options, or that has a place from 0.
pub(super) fn argument(facts: &Facts, args: &[ExprId], wanted: &str) -> Option<ExprId> {
    let options = |arg: ExprId| match facts[arg] {
        Expr::Def(id) if facts[id].kind == DefKind::Object => facts[id].body(),
        _ => None,
    };
    if let Ok(place) = wanted.parse::<usize>() {
        return args.get(place).copied().filter(|&arg| facts.keyword(arg).is_none() && options(arg).is_none());
    }
    args.iter().find_map(|&arg| match facts.keyword(arg) {
        Some((keyword, value)) => (keyword == wanted).then_some(value),
        None => facts[facts.defs_named(options(arg)?, Name::of(wanted)).next()?].value,
    })
}

pub(super) fn first_argument(facts: &Facts, args: &[ExprId], wanted: &Patterns) -> Option<ExprId> {
    wanted.iter().find_map(|wanted| argument(facts, args, wanted))
}

pub(super) fn is_true(facts: &Facts, expr: ExprId) -> bool {
    matches!(facts[expr], Expr::Literal { text: Some(text), .. } if facts.names.text(text).eq_ignore_ascii_case("true"))
}

impl<'w> Resolver<'w> {
    pub(super) fn selects(&mut self, selection: &Selection, def: DefRef) -> bool {
        has_shape(selection, self.path(def.file), self.facts(def.file), def.id) && self.has_meaning(selection, def)
    }

    fn has_meaning(&mut self, selection: &Selection, def: DefRef) -> bool {
        let facts = self.facts(def.file);
        if !selection.marked.is_empty() || !selection.made_by.is_empty() || !selection.given.is_empty() {
            let Some(args) = self.selected_arguments(selection, def) else { return false };
            if !selection.given.is_empty() && first_argument(facts, args, &selection.given).is_none()
                || selection.given_all.iter().any(|wanted| argument(facts, args, wanted).is_none())
            {
                return false;
            }
        }
        if let Some((outer, holder)) = selection.within.as_ref().zip(self.container(def))
            && !self.has_meaning(outer, holder)
        {
            return false;
        }
        if !selection.base.is_empty() && !self.derives_from_outside(def, &selection.base) {
            return false;
        }
        if selection.leads_to_class
            && self.class_of_member(def).is_none_or(|class| self.def(class).kind != DefKind::Class)
        {
            return false;
        }
        if let Some(member) = &selection.heir_declares
            && !declares(facts, def.id, member)
            && !self.has_descendant(def, |this, heir, _| declares(this.facts(heir.file), heir.id, member))
        {
            return false;
        }
        !selection.unless.iter().any(|exception| self.selects(exception, def))
    }

    /// Those of the attribute or the call that `selection` asks for, or else of the call that gives its value.
    pub(super) fn selected_arguments(&mut self, selection: &Selection, def: DefRef) -> Option<&'w [ExprId]> {
        let facts = self.facts(def.file);
        if !selection.marked.is_empty() {
            let attributes = facts.attributes_of(def.id);
            let found = attributes.iter().find(|it| self.is_outside_attribute(def.file, it, &selection.marked))?;
            return Some(&facts[found.args]);
        }
        let (callee, args) = value_call(facts, def.id)?;
        let is_made = selection.made_by.is_empty()
            || self.outside_names(def.file, callee).iter().any(|name| selection.made_by.has(name));
        is_made.then_some(args)
    }
}
