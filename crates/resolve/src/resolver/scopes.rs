//! Finds a bare name, from its scope outwards.

use naksh_model::{
    DefId, DefKind, Doubt, Expr, ExprId, Facts, FileId, Flags, LinkKind, Name, NameId, Position, Reach, ScopeId, Space,
};
use smallvec::{SmallVec, smallvec};

use super::types::{DefRef, Group, Hit, Origin, Ty, Type};
use super::{Meaning, Resolver, Sense, doubt};
use crate::publish::Table;

type DefIds = SmallVec<[DefId; 2]>;

/// Whether a definition is a member, for which some languages have other rules.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Scope,
    Type,
}

/// From where a type's body is seen.
#[derive(Clone, Copy, PartialEq)]
enum View {
    Header,
    Body,
    Method,
    InnerType,
}

fn plain_hits(file: FileId, defs: &[DefId]) -> Group {
    let hit = |id| Hit::plain(DefRef { file, id });
    if let [only] = *defs { Group::from_buf([hit(only)]) } else { defs.iter().copied().map(hit).collect() }
}

fn append(found: &mut Meaning, more: Meaning) {
    if found.is_empty() { *found = more } else { found.extend(more) }
}

impl Resolver<'_> {
    pub fn look_up(
        &mut self,
        file: FileId,
        start: ScopeId,
        position: Position,
        spelled: NameId,
        space: Space,
    ) -> Meaning {
        let (facts, dialect) = (self.facts(file), self.dialect(file));
        let (name, text) = (facts.names.name(spelled), facts.names.text(spelled));
        let (mut at, mut in_function, mut has_left_type, mut glob_doubt) = (Some(position.byte()), false, false, None);
        for scope in facts.scope_chain(start) {
            if !self.spend() {
                return doubt(Doubt::TooMuchWork);
            }
            let owner = facts[scope].owner.map(|id| DefRef { file, id });
            let kind = owner.map(|owner| self.def(owner).kind);
            if kind == Some(DefKind::Module) && owner.is_some_and(|it| self.def(it).flags.contains(Flags::UNSCOPED)) {
                continue;
            }
            let found = if let Some(owner) =
                owner.filter(|_| kind.is_some_and(DefKind::has_members) && (in_function || !dialect.rebinding))
            {
                let view = match in_function {
                    _ if scope == start && position == Position::InHeader => View::Header,
                    _ if has_left_type => View::InnerType,
                    true => View::Method,
                    false => View::Body,
                };
                has_left_type = true;
                self.in_type_body(owner, start, view, name, space)
            } else {
                self.in_scope(file, scope, at, name, space, |flags| !flags.contains(Flags::UNSCOPED))
            };
            if !found.is_empty() {
                return found;
            }
            let mut found = self.in_namespace_of(file, scope, name, space);
            if found.is_empty() && !self.family(file).passes_globs_by(self, file, spelled, position) {
                found = self.in_globs_at(file, scope, position.byte(), name, space);
            }
            match found[..] {
                [] => {}
                [Sense::Doubt(Doubt::UnresolvedImport)] => glob_doubt = Some(Doubt::UnresolvedImport),
                _ => return found,
            }
            if let Some(function) = owner.filter(|_| kind.is_some_and(DefKind::is_callable)) {
                in_function = true;
                // A function runs later, when the code around it has bound all its names.
                at = at.filter(|_| !dialect.rebinding);
                let receiver = (dialect.implicit_this
                    && space != Space::Type
                    && !self.names_its_receiver(function)
                    && !self.rules(file).receivers_are_named
                    && !is_hidden_by_local(facts, scope, name, space))
                .then(|| self.receiver_of(function))
                .flatten();
                let found = receiver.map(|receiver| self.own_member(receiver, name, space)).unwrap_or_default();
                if !found.is_empty() {
                    return found;
                }
            }
            if kind == Some(DefKind::Module) && !dialect.nested_namespaces && space != Space::Macro {
                break;
            }
        }
        if let Some(found) = self.look_up_in_markup(file, start, position, spelled, space) {
            return found;
        }
        let found = self.at_root(file, name, space);
        if !found.is_empty() {
            return found;
        }
        let found = self.in_prelude(file, name, space);
        if !found.is_empty() {
            return found;
        }
        if let Some(reason) = glob_doubt {
            return doubt(reason);
        }
        // An annotation need not be evaluated where it stands, so it may name what a later line defines.
        if let Position::At(byte) = position
            && dialect.rebinding
            && facts
                .uses
                .get(facts.uses.partition_point(|it| it.at < byte))
                .is_some_and(|it| it.at == byte && it.kind == LinkKind::Type)
        {
            return self.look_up(file, start, Position::AtEnd, spelled, space);
        }
        let family = self.family(file);
        let found = family.auto_import(self, file, text, space);
        if !found.is_empty() {
            return found;
        }
        let is_global =
            family.rules().has_globals && !self.publishers(Table::Global.entry_in(dialect, name)).is_empty();
        if family.rules().unbound_may_be_anything
            || is_global
            || dialect.dynamic_names && family.may_bind_unseen(self, file, text, space)
            || self.may_be_given(file, position, space)
        {
            return doubt(Doubt::Unbound);
        }
        let found = self.installed_unbound(file, text, space);
        if !found.is_empty() {
            return found;
        }
        if family.may_bind_unseen(self, file, text, space) {
            return doubt(Doubt::Unbound);
        }
        let origin = family.origin_of_unbound(self, file, text, space);
        self.outside_name(origin, Name::tag(0), text)
    }

    /// What is in scope directly inside a type: its parameters, and in some languages its members.
    fn in_type_body(&mut self, owner: DefRef, start: ScopeId, view: View, name: Name, space: Space) -> Meaning {
        let (file, facts, dialect) = (owner.file, self.facts(owner.file), self.dialect(owner.file));
        let Some(scope) = self.def(owner).body() else { return Meaning::new() };
        let declared = |this: &mut Self, test: fn(DefKind) -> bool| {
            let hits = facts
                .defs_named(scope, name)
                .filter(|&id| test(facts[id].kind))
                .map(|id| Hit::plain(DefRef { file, id }));
            this.settle(hits.collect(), space, Place::Scope)
        };
        let found = match view {
            _ if !dialect.implicit_this => return declared(self, |kind| kind == DefKind::Generic),
            View::Header => return declared(self, |kind| !matches!(kind, DefKind::Constructor | DefKind::Extension)),
            View::Body => declared(self, |kind| matches!(kind, DefKind::Generic | DefKind::Parameter)),
            View::Method | View::InnerType => declared(self, |kind| kind == DefKind::Generic),
        };
        if !found.is_empty() {
            return found;
        }
        // Where reading calls, a bare name is sent to `self` alone; of the types around, only constants are seen.
        let is_sent = dialect.reads_call && view != View::InnerType;
        let this = if is_sent { self.this(file, start) } else { self.types.intern(Type::Param(owner)) };
        let mut found = self.own_member(this, name, space);
        found.retain(|sense| {
            is_sent
                || !dialect.reads_call
                || matches!(sense, Sense::Defs(group) if !self.def(group[0].def).kind.is_callable())
        });
        if found.is_empty() { declared(self, |kind| kind == DefKind::Parameter) } else { found }
    }

    /// The definitions directly in `scope` that hold at byte `at`, or at its end.
    pub fn in_scope(
        &mut self,
        file: FileId,
        scope: ScopeId,
        at: Option<u32>,
        name: Name,
        space: Space,
        is_visible: impl Fn(Flags) -> bool,
    ) -> Meaning {
        let facts = self.facts(file);
        if facts.is_top(scope) {
            self.depend_on(file, |id| id.join(name));
        }
        let is_candidate = |&id: &DefId| {
            is_visible(facts[id].flags) && !matches!(facts[id].kind, DefKind::Extension | DefKind::Constructor)
        };
        let (mut placed, mut everywhere) = (DefIds::new(), DefIds::new());
        for id in facts.defs_named(scope, name).filter(is_candidate) {
            if facts[id].reach.is_some() { placed.push(id) } else { everywhere.push(id) }
        }
        if placed.is_empty() && everywhere.is_empty() {
            return Meaning::new();
        }
        let mut found = Meaning::new();
        for (index, &id) in placed.iter().enumerate().rev() {
            let Reach { from, until, resumes } = facts[id].reach.unwrap_or(Reach::EVERYWHERE);
            if at.is_some_and(|at| at < from || (until..resumes).contains(&at)) {
                continue;
            }
            let is_overload = |&&id: &&DefId| facts[id].flags.contains(Flags::SIGNATURE);
            let first = index - placed[..index].iter().rev().take_while(is_overload).count();
            let senses = self.settle(plain_hits(file, &placed[first..=index]), space, Place::Scope);
            let is_certain = !senses.is_empty() && at.unwrap_or(u32::MAX - 1) < until;
            append(&mut found, senses);
            if is_certain || found.len() > 8 {
                return self.with_declared_type(found, file, &placed);
            }
        }
        if self.shares_namespace(file, scope)
            && everywhere.iter().all(|&id| facts[id].kind != DefKind::Alias)
            && placed.is_empty()
        {
            // Other files may hold overloads, or the definition of what is only declared here.
            return self.in_namespace_of(file, scope, name, space);
        }
        append(&mut found, self.settle(plain_hits(file, &everywhere), space, Place::Scope));
        let is_function = facts[scope].owner.is_some_and(|owner| facts[owner].kind.is_callable());
        // Before it is bound, such a variable hides what is around it, unless its name can still be a call.
        let hides = is_function && !self.dialect(file).reads_call;
        if found.is_empty() && hides && placed.iter().any(|&id| facts[id].flags.contains(Flags::HOISTED)) {
            return smallvec![Sense::Value(Ty::UNKNOWN)];
        }
        found
    }

    /// Whether a function has a parameter for its receiver, rather than a `this`.
    pub fn names_its_receiver(&self, function: DefRef) -> bool {
        self.def(function)
            .params()
            .first()
            .is_some_and(|&id| self.def(function.sibling(id)).flags.contains(Flags::RECEIVER))
    }

    /// Whether an accessor takes a value.
    pub fn is_setter(&self, function: DefRef) -> bool {
        let def = self.def(function);
        let is_accessor = def.flags.contains(Flags::GETTER) || self.is_across_languages(self.home, function);
        is_accessor && def.params().len() > usize::from(self.names_its_receiver(function))
    }

    /// Whether `file` sees `def` as a property where its own language has accessors, or the other way round.
    pub fn is_across_languages(&self, file: FileId, def: DefRef) -> bool {
        self.rules(file).accessors_cross_languages && self.world.prelude_of(def.file) != self.world.prelude_of(file)
    }

    /// The value whose members a bare name can mean by standing directly in `scope`.
    pub fn receiver_in(&mut self, file: FileId, scope: ScopeId) -> Option<Ty> {
        let owner = DefRef { file, id: self.facts(file)[scope].owner? };
        match self.def(owner).kind {
            kind if kind.has_members() => Some(self.types.intern(Type::Param(owner))),
            kind if kind.is_callable() && !self.names_its_receiver(owner) => self.receiver_of(owner),
            _ => None,
        }
    }

    /// Whether an expression of the file being resolved is the name of an attribute.
    pub fn names_attribute(&mut self, expr: ExprId) -> bool {
        let attributes = &self.facts(self.home).attributes;
        let names = || attributes.iter().filter_map(|attribute| attribute.callee).collect();
        self.memo.attribute_names.get_or_insert_with(names).contains(&expr)
    }

    /// A variable whose value is unknown still has the type that an earlier line declared for it.
    fn with_declared_type(&mut self, mut found: Meaning, file: FileId, placed: &[DefId]) -> Meaning {
        let facts = self.facts(file);
        let declared = placed.iter().find(|&&id| facts[id].flags.contains(Flags::TYPED | Flags::HOISTED));
        if let (Some(&id), Some(Sense::Defs(group))) = (declared, found.first_mut()) {
            group.push(Hit::plain(DefRef { file, id }));
        }
        found
    }

    /// The type that a test has shown a variable to have here.
    pub fn narrowed(&mut self, file: FileId, scope: ScopeId, at: u32, name: NameId) -> Option<Ty> {
        let facts = self.facts(file);
        for narrowing in facts.narrowings_at(name, at) {
            let mut defs = facts.scope_chain(scope).flat_map(|scope| facts.defs_named(scope, facts.names.name(name)));
            if defs.any(|id| facts[id].reach.is_some_and(|reach| (narrowing.bytes.start..=at).contains(&reach.from))) {
                return None;
            }
            let ty = self.value(file, narrowing.value);
            let apparent = self.apparent(ty);
            let is_bare = matches!(&self.types[apparent], Type::Instance { def, args, .. } if args.is_empty() && self.world.is_prelude(def.file));
            let is_vague = is_bare || matches!(self.types[apparent], Type::Unknown | Type::Nothing | Type::Outside(_));
            if !is_vague {
                return Some(ty);
            }
        }
        None
    }

    /// Keeps those of `hits` that `space` can mean, and follows the ones that are imports.
    pub fn settle(&mut self, mut hits: Group, space: Space, place: Place) -> Meaning {
        let Some(first) = hits.first() else { return Meaning::new() };
        if let Some(found) = self.settle_variants(&hits, space, place) {
            return found;
        }
        if let Some(standard) = self.in_prelude_instead(first.def, space) {
            return standard;
        }
        let dialect = self.dialect(first.def.file);
        let macros_apart = self.rules(first.def.file).macros_apart;
        let is_apart = if place == Place::Type { dialect.methods_apart } else { dialect.functions_apart };
        let mut aliases: Group = hits.iter().filter(|hit| self.def(hit.def).kind == DefKind::Alias).copied().collect();
        if self.rules(first.def.file).modules_are_types && space != Space::Any {
            let is_module = |hit: &Hit| {
                let facts = self.facts(hit.def.file);
                facts[hit.def.id].value.is_some_and(|value| matches!(facts[value], Expr::Module { .. }))
            };
            if space == Space::Type { prefer(&mut aliases, is_module) } else { aliases.retain(|hit| !is_module(hit)) }
        }
        hits.retain(|hit| {
            let def = self.def(hit.def);
            match (space, def.kind) {
                (_, DefKind::Alias) => false,
                (Space::Any, _) => true,
                (Space::Macro, kind) => kind == DefKind::Macro,
                (_, DefKind::Macro) => !macros_apart && space != Space::Type,
                (Space::Type, kind) => !matches!(kind, DefKind::Variable | DefKind::Parameter) && !kind.is_callable(),
                (Space::Callee, DefKind::Variable | DefKind::Parameter) if dialect.reads_call => false,
                (Space::Callee, DefKind::Variable) => !is_apart,
                (Space::Callee, DefKind::Parameter) => !is_apart || def.flags.contains(Flags::FIELD),
                _ => true,
            }
        });
        let kind_of = |hit: &Hit| self.def(hit.def).kind;
        if matches!(space, Space::Value | Space::Callee) {
            prefer(&mut hits, |hit| !matches!(kind_of(hit), DefKind::Interface | DefKind::Type | DefKind::Trait));
            if space == Space::Callee {
                prefer(&mut hits, |hit| kind_of(hit) != DefKind::Module);
            } else if is_apart {
                let is_data = |hit: &Hit| !kind_of(hit).is_callable();
                if place == Place::Scope { hits.retain(|hit| is_data(hit)) } else { prefer(&mut hits, is_data) }
            }
        }
        let only_types =
            hits.iter().all(|hit| matches!(kind_of(hit), DefKind::Interface | DefKind::Type | DefKind::Module));
        if !hits.is_empty() && (!only_types || space == Space::Type || aliases.is_empty()) {
            return smallvec![Sense::Defs(hits)];
        }
        let mut found = Meaning::new();
        for alias in aliases {
            let Some(target) = self.def(alias.def).value else { continue };
            let mut senses = self.meaning(alias.def.file, target, space);
            // A name that its module has only in another space does not hide this one.
            if space != Space::Any
                && matches!(self.facts(alias.def.file)[target], Expr::Member { .. })
                && senses[..] == [Sense::Doubt(Doubt::UnresolvedImport)]
            {
                let any = self.meaning(alias.def.file, target, Space::Any);
                if matches!(any.first(), Some(Sense::Defs(_) | Sense::Value(_))) {
                    senses.clear();
                }
            }
            for sense in senses {
                match (found.first_mut(), sense) {
                    (Some(Sense::Defs(group)), Sense::Defs(more)) => {
                        group.extend(more.into_iter().filter(|hit| !group.contains(hit)).collect::<Group>())
                    }
                    (_, sense) => found.push(sense),
                }
            }
        }
        match found.first_mut() {
            Some(Sense::Defs(group)) if space == Space::Any => group.extend(hits),
            None if !hits.is_empty() => found.push(Sense::Defs(hits)),
            _ => {}
        }
        found
    }

    pub fn in_prelude(&mut self, file: FileId, name: Name, space: Space) -> Meaning {
        let prelude = self.world.prelude_of(file);
        let found = self.settle(
            self.facts(prelude)
                .defs_named(ScopeId::FILE, name)
                .map(|id| Hit::plain(DefRef { file: prelude, id }))
                .filter(|hit| self.def(hit.def).kind != DefKind::Extension)
                .collect(),
            space,
            Place::Scope,
        );
        if !found.is_empty() || file == prelude {
            return found;
        }
        self.in_globs(prelude, ScopeId::FILE, name, space, true, &mut Vec::new())
    }

    pub fn builtin(&mut self, file: FileId, name: NameId, space: Space) -> Meaning {
        let names = &self.facts(file).names;
        let found = self.in_prelude(file, names.name(name), space);
        if found.is_empty() { self.outside_name(Origin::UNNAMED, Name::tag(0), names.text(name)) } else { found }
    }

    /// The prelude's type of this name.
    pub fn prelude_type(&mut self, file: FileId, name: Option<&str>, args: &[Ty]) -> Ty {
        let found = name.map(|name| self.in_prelude(file, Name::of(name), Space::Any)).unwrap_or_default();
        self.type_of(&found, args)
    }

    pub fn root_type(&mut self, file: FileId) -> Ty {
        self.prelude_type(file, self.dialect(file).root_type.as_deref(), &[])
    }
}

/// A variable of the code around a lambda comes before the members of the lambda's receiver.
fn is_hidden_by_local(facts: &Facts, lambda: ScopeId, name: Name, space: Space) -> bool {
    let is_code =
        |&scope: &ScopeId| !facts.is_top(scope) && facts[scope].owner.is_none_or(|id| facts[id].kind.is_callable());
    let is_variable = |id: DefId| matches!(facts[id].kind, DefKind::Variable | DefKind::Parameter);
    let start = facts[lambda].owner.map_or(0, |id| facts[id].span.start);
    let is_bound = |id: DefId| facts[id].reach.is_none_or(|reach| reach.from <= start);
    let mut around = facts.scope_chain(lambda).skip(1).take_while(is_code);
    space == Space::Value && around.any(|scope| facts.defs_named(scope, name).any(|id| is_variable(id) && is_bound(id)))
}

/// Keeps only what passes `test`, if anything does.
pub fn prefer<A: smallvec::Array>(items: &mut SmallVec<A>, test: impl Fn(&A::Item) -> bool) {
    if items.iter().any(&test) {
        items.retain(|item| test(item));
    }
}
