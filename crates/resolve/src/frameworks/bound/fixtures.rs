//! A test's parameter is a use of the fixture of that name.
//!
//! The nearest wins, as in <https://docs.pytest.org/en/stable/reference/fixtures.html#fixture-availability>: the test's
//! class, its file, the shared file of each folder above, and then the plugins that those name.

use std::rc::Rc;

use naksh_model::bindings::Fixtures;
use naksh_model::{
    Attribute, DefId, DefKind, Expr, ExprId, Facts, FileId, Flags, LangItem, Link, LinkKind, Name, ScopeId, Space,
    SymbolKey, last_name,
};

use super::known::Part;
use super::selection::{argument, given_value, is_true};
use super::{Bound, Form, Place, Spelling, Tie};
use crate::paths;
use crate::resolver::types::{DefRef, Module, Ty, Type};
use crate::resolver::{Resolver, Sense};

/// The attributes of a file that may make fixtures.
pub(super) fn declared_in<'f>(rule: &'f Fixtures, facts: &'f Facts) -> impl Iterator<Item = &'f Attribute> {
    facts.attributes.iter().filter(|it| rule.marked.may_end_in(Name::of(last_name(facts.names.text(it.name)))))
}

pub(super) fn name_of<'f>(rule: &Fixtures, facts: &'f Facts, attribute: &Attribute) -> &'f str {
    let given = argument(facts, &facts[attribute.args], &rule.named_by).and_then(|name| facts.string(name));
    given.or_else(|| Some(facts.names.text(facts[attribute.def].name?))).unwrap_or_default()
}

impl<'w> Resolver<'w> {
    fn fixture_rule(&mut self) -> Option<&'static Fixtures> {
        self.bindings().iter().find_map(|bindings| bindings.fixtures.as_ref())
    }

    /// The attribute that makes a fixture of `function`.
    fn fixture_mark(&mut self, rule: &Fixtures, function: DefRef) -> Option<&'w Attribute> {
        let attributes = self.facts(function.file).attributes_of(function.id);
        attributes.iter().find(|attribute| self.is_outside_attribute(function.file, attribute, &rule.marked))
    }

    fn takes_fixtures(&mut self, rule: &Fixtures, function: DefRef) -> bool {
        self.def(function).kind == DefKind::Function
            && (self.fixture_mark(rule, function).is_some() || self.selects(&rule.tests, function))
    }

    /// The type that a parameter has from its fixture.
    pub fn type_from_fixture(&mut self, parameter: DefRef) -> Option<Ty> {
        let function = self.container(parameter).filter(|&function| self.def(function).name.is_some())?;
        let rule =
            self.fixture_rule().filter(|_| self.dialect(parameter.file).modules == self.dialect(self.home).modules)?;
        if !self.takes_fixtures(rule, function) || !self.asks(rule, function, parameter.id) {
            return None;
        }
        let fixture = self.fixture_for(rule, function, self.spelling(parameter))?;
        let result = self.result(fixture);
        let def = self.def(fixture);
        let is_yielded = def.flags.contains(Flags::GENERATOR) && def.value.is_some();
        Some(if is_yielded { self.member_type(result, LangItem::Item.name()) } else { result })
    }

    pub(super) fn bind_fixtures(&mut self) {
        let Some(rule) = self.fixture_rule() else { return };
        let file = self.home;
        let facts = self.facts(file);
        let mut asking = Vec::new();
        for function in facts.def_ids().map(|id| DefRef { file, id }) {
            let Some(key) = self.def(function).symbol.filter(|_| self.takes_fixtures(rule, function)) else { continue };
            for &parameter in self.def(function).params() {
                if self.asks(rule, function, parameter) {
                    self.bind_parameter(rule, function, parameter, key);
                }
            }
            match self.fixture_mark(rule, function) {
                Some(mark) => {
                    let outer = self.fixture_for(rule, function, name_of(rule, facts, mark));
                    self.imply(key, outer, LinkKind::MethodOverrides);
                }
                None => asking.push((function, key)),
            }
        }
        for mention in facts.uses.iter().filter(|mention| rule.asked_by.has_name(facts.names.name(mention.name))) {
            let Expr::Call { args, .. } = facts[mention.expr] else { continue };
            let is_inside = |id: &DefId| facts[*id].symbol == Some(mention.within);
            let asker = facts.def_ids().find(is_inside).map(|id| DefRef { file, id });
            for &arg in &facts[args] {
                let Some((name, place)) = facts.string(arg).zip(self.place_of(arg)) else { continue };
                let fixture = self.find_fixture(rule, file, asker, name);
                self.bind_fixture(place, name, fixture, Form::Other);
                // The mark of a class or of a file holds for each test in it.
                let holds_for = |test: DefRef| match asker.map(|asker| self.def(asker)) {
                    Some(asker) if asker.kind.has_members() => asker.span.contains(self.def(test).span.start),
                    Some(asker) => asker.name.is_some_and(|name| facts.names.text(name) == rule.file_marks),
                    None => false,
                };
                for key in asking.iter().filter(|(test, _)| holds_for(*test)).map(|&(_, key)| key).collect::<Vec<_>>() {
                    self.imply(key, fixture, LinkKind::Read);
                }
            }
        }
        if !asking.is_empty() {
            self.bind_automatic(rule, &asking);
        }
    }

    fn bind_automatic(&mut self, rule: &Fixtures, tests: &[(DefRef, SymbolKey)]) {
        for &file in self.fixture_files(rule, self.home).iter() {
            let facts = self.facts(file);
            for fixture in self.published(Part::Fixtures.entry(self.path(file))) {
                let switch =
                    self.fixture_mark(rule, fixture).and_then(|it| argument(facts, &facts[it.args], &rule.automatic));
                if !switch.is_some_and(|switch| is_true(facts, switch)) {
                    continue;
                }
                for &(test, key) in tests {
                    let is_in_reach = match (self.container(fixture), self.container(test)) {
                        (Some(holder), Some(class)) => self.are_kin(holder, class),
                        (holder, _) => holder.is_none(),
                    };
                    self.imply(key, Some(fixture).filter(|_| is_in_reach), LinkKind::Read);
                }
            }
        }
    }

    fn imply(&mut self, source: SymbolKey, fixture: Option<DefRef>, kind: LinkKind) {
        let Some((target, name)) = fixture.and_then(|fixture| self.symbol(fixture).zip(self.name_of(fixture))) else {
            return;
        };
        let link = Link { source, target, kind, line: 0, at: 0, length: 0, spelled: name.key(), is_guess: false };
        self.memo.bound.found.implied.push(link);
    }

    /// Whether nothing else fills the parameter.
    fn asks(&self, rule: &Fixtures, function: DefRef, parameter: DefId) -> bool {
        let facts = self.facts(function.file);
        if facts[parameter].flags.intersects(Flags::RECEIVER | Flags::OPTIONAL | Flags::VARIADIC) {
            return false;
        }
        let name = self.spelling(function.sibling(parameter));
        let lists_it = |expr: ExprId| {
            let items = match facts[expr] {
                Expr::Tuple(items) => &facts[items],
                _ => facts.content(expr, naksh_model::ContentKind::Items).unwrap_or(std::slice::from_ref(&expr)),
            };
            items
                .iter()
                .filter_map(|&item| facts.string(item))
                .any(|names| names.split(',').any(|it| it.trim() == name))
        };
        let marked = std::iter::once(function.id).chain(facts.container(function.id));
        !marked.flat_map(|id| facts.attributes_of(id)).any(|attribute| {
            let args = &facts[attribute.args];
            last_name(facts.names.text(attribute.name)) == rule.filled_by
                && args.first().is_some_and(|&names| lists_it(names))
                && !argument(facts, args, &rule.indirect).is_some_and(|it| is_true(facts, it) || lists_it(it))
        })
    }

    fn bind_parameter(&mut self, rule: &Fixtures, function: DefRef, parameter: DefId, within: SymbolKey) {
        let facts = self.facts(self.home);
        let def = &facts[parameter];
        let name = self.spelling(function.sibling(parameter));
        let fixture = self.fixture_for(rule, function, name);
        let form = Form::Parameter(def.scope);
        let place = self.place_at(def.name_span, within);
        self.bind_fixture(place, name, fixture, form);
        let whole = self.def(function).span;
        let first = facts.uses.partition_point(|mention| mention.at < whole.start);
        for mention in facts.uses[first..].iter().take_while(|mention| mention.at < whole.end) {
            let head = self.head_of(mention);
            if Some(mention.name) == def.name && self.own_defs(self.home, head).contains(&function.sibling(parameter)) {
                self.bind_fixture(Place::of(mention), name, fixture, Form::Local);
            }
        }
        // The names of an indirect `parametrize` ask for it too.
        for attribute in facts.attributes_of(function.id) {
            let is_filling = last_name(facts.names.text(attribute.name)) == rule.filled_by;
            let given =
                [argument(facts, &facts[attribute.args], "0"), argument(facts, &facts[attribute.args], &rule.indirect)];
            for names in given.into_iter().flatten().filter(|_| is_filling) {
                let items = self.written_items(self.home, names).filter(|(file, _)| *file == self.home);
                for &item in items.map_or(std::slice::from_ref(&names), |(_, items)| items) {
                    let Some((text, place)) = facts.string(item).zip(self.place_of(item)) else { continue };
                    if let Some(part) = text.split(',').map(str::trim).find(|part| *part == name) {
                        self.bind_fixture(place.of_part(text, part), name, fixture, Form::Other);
                    }
                }
            }
        }
    }

    fn bind_fixture(&mut self, place: Place, name: &str, fixture: Option<DefRef>, form: Form) {
        let Some(fixture) = fixture else {
            // It may be a plugin's, or that of a folder whose tests use this one.
            if !self.publishers(Part::Fixture.entry(name)).is_empty() {
                self.add_bound(Bound::new(place, name, Tie::Undecided, form));
            }
            return;
        };
        let facts = self.facts(fixture.file);
        let is_named = self.fixture_rule().is_some_and(|rule| {
            facts.attributes_of(fixture.id).iter().any(|it| argument(facts, &facts[it.args], &rule.named_by).is_some())
        });
        if let Some(target) = self.symbol(fixture) {
            let spelling = if is_named || self.spelling(fixture) != name { Spelling::Apart } else { Spelling::SAME };
            self.add_bound(Bound { spelling, ..Bound::new(place, name, Tie::Sure(target), form) });
        }
    }

    fn fixture_for(&mut self, rule: &Fixtures, function: DefRef, name: &str) -> Option<DefRef> {
        self.find_fixture(rule, function.file, Some(function), name)
    }

    /// A fixture that asks for its own name gets the one that it hides.
    fn find_fixture(&mut self, rule: &Fixtures, file: FileId, asker: Option<DefRef>, name: &str) -> Option<DefRef> {
        let is_class = |this: &Self, def: &DefRef| this.def(*def).kind.has_members();
        let class = asker
            .filter(|def| is_class(self, def))
            .or_else(|| self.container(asker?).filter(|def| is_class(self, def)));
        let members = class.map(|class| self.all_members(class)).unwrap_or_default();
        if let Some(found) = self.fixture_among(rule, members, asker, name) {
            return Some(found);
        }
        for &file in self.fixture_files(rule, file).iter() {
            let mut candidates = self.published(Part::Fixtures.entry(self.path(file)));
            candidates.retain(|&def| self.container(def).is_none());
            // An import may have given it the name.
            for sense in self.export(&Module::File(file), Name::of(name), Space::Any) {
                let Sense::Defs(group) = sense else { continue };
                for def in group.iter().map(|hit| hit.def).filter(|&def| Some(def) != asker) {
                    let facts = self.facts(def.file);
                    if self.fixture_mark(rule, def).is_some_and(|mark| name_of(rule, facts, mark) == self.spelling(def))
                    {
                        return Some(def);
                    }
                }
            }
            if let Some(found) = self.fixture_among(rule, candidates, asker, name) {
                return Some(found);
            }
        }
        None
    }

    fn fixture_among(
        &mut self,
        rule: &Fixtures,
        defs: Vec<DefRef>,
        asker: Option<DefRef>,
        name: &str,
    ) -> Option<DefRef> {
        defs.into_iter().filter(|&def| Some(def) != asker).find(|&def| {
            self.fixture_mark(rule, def).is_some_and(|mark| name_of(rule, self.facts(def.file), mark) == name)
        })
    }

    /// The files whose fixtures `file` can ask for, the nearest first.
    fn fixture_files(&mut self, rule: &Fixtures, file: FileId) -> Rc<[FileId]> {
        if let Some(known) = self.memo.bound.fixture_scopes.get(&file) {
            return known.clone();
        }
        let mut files = vec![file];
        for folder in paths::ancestors(self.path(file)) {
            files.extend(self.file_at(&paths::join(folder, &rule.shared_file)).filter(|&shared| shared != file));
        }
        for holder in files.clone() {
            let plugins = Name::of(&rule.plugins);
            self.depend_on(holder, |id| id.join(plugins));
            let facts = self.facts(holder);
            let Some(value) = facts.defs_named(ScopeId::FILE, plugins).find_map(|id| given_value(facts, id)) else {
                continue;
            };
            let (writer, items) = self.written_items(holder, value).unwrap_or((holder, std::slice::from_ref(&value)));
            for &item in items {
                let Some(specifier) = self.constant_text(writer, item) else { continue };
                let module = self.load(holder, ScopeId::FILE, &specifier);
                let module = self.value_of(&module);
                if let Type::Module(Module::File(plugin)) = self.types[module] {
                    files.push(plugin);
                }
            }
        }
        self.memo.bound.fixture_scopes.entry(file).or_insert(files.into()).clone()
    }
}
