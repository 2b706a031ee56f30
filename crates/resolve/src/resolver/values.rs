//! Reads an expression as a name, as a value or as a type.

use std::rc::Rc;

use naksh_model::{DefKind, Doubt, Expr, ExprId, ExprList, FileId, Flags, LangItem, Name, ScopeId, Space};
use smallvec::{SmallVec, smallvec};

use super::types::{DefRef, Env, Group, Hit, Outside, Ty, Type};
use super::{Meaning, Resolver, Sense, doubt, remember};

pub(super) type Tys = SmallVec<[Ty; 4]>;

impl Resolver<'_> {
    /// What a name or member stands for. `wanted` narrows one that was written without a space, as an import is.
    pub fn meaning(&mut self, file: FileId, expr: ExprId, wanted: Space) -> Meaning {
        remember!(self.meanings[(file, expr, wanted)] or Meaning::new(), |this| this.find_meaning(file, expr, wanted))
    }

    fn find_meaning(&mut self, file: FileId, expr: ExprId, wanted: Space) -> Meaning {
        let facts = self.facts(file);
        let narrowed = |own: Space| if own == Space::Any { wanted } else { own };
        match facts[expr] {
            Expr::Name { name, scope, at, space } => {
                let found = self.look_up(file, scope, at, name, narrowed(space));
                self.family(file).respell(self, file, expr, &found).unwrap_or(found)
            }
            Expr::Member { object, name, space } => {
                let receiver = self.value(file, object);
                if facts.reads_properties() {
                    return self.property(file, object, receiver, name, narrowed(space));
                }
                let found = self.member_of_value(file, object, receiver, name, narrowed(space));
                self.family(file).respell(self, file, expr, &found).unwrap_or(found)
            }
            Expr::Payload { variant, subject, name } => self.payload(file, variant, subject, facts.names.name(name)),
            Expr::Case { subject, name, scope, at } => self.case(file, subject, name, scope, at),
            Expr::Builtin(name) => self.builtin(file, name, wanted),
            Expr::Rendered(place) => self.rendered(file, place as usize),
            Expr::Module { specifier, scope } => self.load(file, scope, facts.names.text(specifier)),
            Expr::Def(id) if facts[id].kind != DefKind::Parameter => {
                smallvec![Sense::Defs(smallvec![Hit::plain(DefRef { file, id })])]
            }
            _ => match self.value(file, expr) {
                Ty::UNKNOWN => doubt(Doubt::UnknownReceiver),
                ty => smallvec![Sense::Value(ty)],
            },
        }
    }

    /// The type of the value of `expr`.
    pub fn value(&mut self, file: FileId, expr: ExprId) -> Ty {
        remember!(self.values[(file, expr)] or Ty::UNKNOWN, |this| this.find_value(file, expr))
    }

    fn find_value(&mut self, file: FileId, expr: ExprId) -> Ty {
        let facts = self.facts(file);
        match facts[expr] {
            Expr::Unknown | Expr::Spread => Ty::UNKNOWN,
            Expr::Nothing => Ty::NOTHING,
            Expr::Name { name, scope, at, .. } => {
                self.narrowed(file, scope, at.byte(), name).unwrap_or_else(|| self.named_value(file, expr))
            }
            Expr::Member { object, name, space: Space::Any } => {
                let base = self.value(file, object);
                self.projection(base, facts.names.name(name), Space::Any)
                    .unwrap_or_else(|| self.named_value(file, expr))
            }
            Expr::Member { .. } | Expr::Payload { .. } | Expr::Case { .. } | Expr::Builtin(_) | Expr::Module { .. } => {
                self.named_value(file, expr)
            }
            Expr::Rendered(_) => self.named_value(file, expr),
            Expr::Call { .. } => self.call_result(file, expr),
            Expr::Apply { base, args } if self.rules(file).naming_calls => self.applied_getter(file, base, args),
            Expr::Apply { base, args } => match self.value(file, base) {
                function if matches!(self.types[function], Type::Function(_)) => {
                    let args = self.each(file, args, Self::ty);
                    self.with_type_arguments(function, &args)
                }
                _ => self.class_of(file, expr),
            },
            Expr::Index { base, args, fallback } => {
                let base = self.value(file, base);
                match self.types[base] {
                    Type::Class(_) => self.class_of(file, expr),
                    Type::Function(_) => {
                        let args = self.each(file, args, Self::ty);
                        self.with_type_arguments(base, &args)
                    }
                    _ => self.value(file, fallback),
                }
            }
            Expr::This(scope) => self.this(file, scope),
            Expr::Super(scope) => self.base_of_this(file, scope),
            Expr::Instance(ty) => self.ty(file, ty),
            Expr::TypeOf(_) | Expr::Exactly(_) | Expr::Optional(_) | Expr::Roughly(_) => self.class_of(file, expr),
            Expr::ClassOf(ty) => self.class_of(file, ty),
            Expr::Def(id) => self.def_value(DefRef { file, id }),
            Expr::Root => self.root_module(file),
            Expr::Tuple(list) | Expr::Union(list) | Expr::Intersection(list) => {
                self.compound(file, expr, list, Self::value)
            }
            Expr::First(list) => {
                facts[list].iter().find_map(|&option| self.known_option(file, option)).unwrap_or(Ty::UNKNOWN)
            }
            Expr::Nth { tuple, index } => {
                let tuple = self.value(file, tuple);
                self.nth(tuple, index as usize)
            }
            Expr::Await(promise) => {
                let promise = self.value(file, promise);
                self.awaited(promise)
            }
            Expr::Expected { call, index } => self.expected(file, call, index as usize),
            Expr::Labelled { value, .. } | Expr::Literal { value, .. } | Expr::Keyed { value, .. } => {
                self.value(file, value)
            }
        }
    }

    /// The type that `expr` names.
    pub fn ty(&mut self, file: FileId, expr: ExprId) -> Ty {
        remember!(self.types[(file, expr)] or Ty::UNKNOWN, |this| this.find_type(file, expr))
    }

    fn find_type(&mut self, file: FileId, expr: ExprId) -> Ty {
        let facts = self.facts(file);
        if let Expr::Member { object, name, space: Space::Type } = facts[expr] {
            let class = self.value(file, object);
            if let Type::Class(base) = self.types[class]
                && let Some(projection) = self.projection(base, facts.names.name(name), Space::Type)
            {
                return projection;
            }
        }
        match facts[expr] {
            Expr::Name { .. } | Expr::Member { .. } | Expr::Builtin(_) => self.applied(file, expr, &[]),
            Expr::Apply { base, args } | Expr::Index { base, args, .. } => {
                let args = self.each(file, args, Self::ty);
                self.applied(file, base, &args)
            }
            Expr::TypeOf(value) | Expr::Exactly(value) => self.value(file, value),
            Expr::Optional(ty) | Expr::Roughly(ty) => self.ty(file, ty),
            Expr::ClassOf(ty) => self.class_of(file, ty),
            Expr::Def(id) if facts[id].kind == DefKind::Generic => self.types.intern(Type::Param(DefRef { file, id })),
            Expr::Def(id) if matches!(facts[id].kind, DefKind::Function | DefKind::Object) => self.value(file, expr),
            Expr::Tuple(list) | Expr::Union(list) | Expr::Intersection(list) => {
                self.compound(file, expr, list, Self::ty)
            }
            _ => {
                let class = self.value(file, expr);
                self.instance_of(class)
            }
        }
    }

    /// The value of `name[A]`, where naming a function calls it.
    fn applied_getter(&mut self, file: FileId, name: ExprId, args: ExprList) -> Ty {
        let [Sense::Defs(group)] = &self.meaning(file, name, Space::Any)[..] else { return Ty::UNKNOWN };
        let args = self.each(file, args, Self::ty);
        let group = self.apply_to_group(group.clone(), &args);
        self.group_value(&group)
    }

    fn class_of(&mut self, file: FileId, ty: ExprId) -> Ty {
        let instance = self.ty(file, ty);
        self.types.class(instance)
    }

    pub fn each(&mut self, file: FileId, list: ExprList, read: fn(&mut Self, FileId, ExprId) -> Ty) -> Tys {
        self.facts(file)[list].iter().map(|&part| read(self, file, part)).collect()
    }

    fn compound(
        &mut self,
        file: FileId,
        expr: ExprId,
        list: ExprList,
        read: fn(&mut Self, FileId, ExprId) -> Ty,
    ) -> Ty {
        let parts = self.each(file, list, read);
        match self.facts(file)[expr] {
            Expr::Tuple(_) => self.types.intern(Type::Tuple(parts[..].into())),
            Expr::Union(_) => self.types.union(parts),
            _ => self.types.intersection(parts),
        }
    }

    fn named_value(&mut self, file: FileId, expr: ExprId) -> Ty {
        let meaning = self.meaning(file, expr, Space::Any);
        if let [Sense::Defs(group)] = &meaning[..]
            && self.is_across_languages(file, group[0].def)
            && self.def(group[0].def).kind == DefKind::Function
        {
            return self.result_of(group[0]);
        }
        let ty = self.value_of(&meaning);
        if self.facts(file).reads_properties() {
            return self.called_by_naming(ty);
        }
        if self.rules(file).bare_structs_are_values
            && let Expr::Name { space: Space::Value, .. } | Expr::Member { space: Space::Value, .. } =
                self.facts(file)[expr]
            && let Type::Class(instance) = self.types[ty]
            && let Type::Instance { def, .. } = self.types[instance]
            && self.def(def).kind == DefKind::Struct
            && self.def(def).params().is_empty()
        {
            return instance;
        }
        ty
    }

    pub fn value_of(&mut self, meaning: &Meaning) -> Ty {
        if let [Sense::Defs(group)] = &meaning[..] {
            let ty = self.group_value(group);
            return self.types.union([ty]);
        }
        let senses = meaning.iter().map(|sense| match sense {
            Sense::Defs(group) => self.group_value(group),
            Sense::Value(ty) => *ty,
            Sense::Doubt(_) => Ty::UNKNOWN,
        });
        let senses: Tys = senses.collect();
        if senses.is_empty() { Ty::UNKNOWN } else { self.types.union(senses) }
    }

    pub fn group_value(&mut self, group: &Group) -> Ty {
        if let [only] = group[..]
            && matches!(self.def(only.def).kind, DefKind::Variable | DefKind::Parameter)
        {
            return self.hit_value(only);
        }
        let having = |this: &Self, flag| {
            group.iter().find(|hit| this.def(hit.def).flags.contains(flag) && !this.is_setter(hit.def)).copied()
        };
        let is_documented =
            |hit: &Hit| !self.def(hit.def).kind.is_callable() && self.documented_type(hit.def).is_some();
        let documented = group.iter().copied().find(is_documented);
        if let Some(hit) = having(self, Flags::GETTER).or(documented).or_else(|| having(self, Flags::TYPED)) {
            return self.hit_value(hit);
        }
        let of_kind = |this: &Self, test: fn(DefKind) -> bool| -> Group {
            group.iter().filter(|hit| test(this.def(hit.def).kind)).copied().collect()
        };
        let functions = of_kind(self, DefKind::is_callable);
        let data = of_kind(self, |kind| matches!(kind, DefKind::Variable | DefKind::Parameter));
        let main = if let Some(&first) = functions.first() {
            if self.dialect(first.def.file).reads_call {
                let result = self.result(first.def);
                return self.substitute(result, first.env);
            }
            self.types.intern(Type::Function(functions))
        } else if !data.is_empty() {
            let alternatives: Tys = data.iter().map(|&hit| self.hit_value(hit)).collect();
            self.types.union(alternatives)
        } else {
            let concrete = of_kind(self, |kind| !matches!(kind, DefKind::Module | DefKind::Interface | DefKind::Type));
            let other = of_kind(self, |kind| kind != DefKind::Module);
            concrete.first().or(other.first()).map_or(Ty::UNKNOWN, |&hit| self.hit_value(hit))
        };
        let mut parts: Tys = smallvec![main];
        parts.extend(of_kind(self, |kind| kind == DefKind::Module).into_iter().map(|hit| self.def_value(hit.def)));
        if parts.len() == 1 { main } else { self.types.intersection(parts) }
    }

    fn hit_value(&mut self, hit: Hit) -> Ty {
        let own = if self.def(hit.def).flags.contains(Flags::GETTER) {
            self.result(hit.def)
        } else {
            self.def_value(hit.def)
        };
        self.substitute(own, hit.env)
    }

    pub fn def_value(&mut self, def: DefRef) -> Ty {
        remember!(self.def_values[def] or Ty::UNKNOWN, |this| this.find_def_value(def))
    }

    fn find_def_value(&mut self, at: DefRef) -> Ty {
        let def = self.def(at);
        if !def.kind.is_callable()
            && let Some(ty) = self.documented_type(at).or_else(|| self.type_from_callers(at))
        {
            return ty;
        }
        match (def.kind, def.value) {
            (DefKind::Variable | DefKind::Parameter | DefKind::Alias, Some(value)) => self.value(at.file, value),
            (DefKind::Parameter, None) => self.type_from_fixture(at).unwrap_or_else(|| self.parameter_from_context(at)),
            (DefKind::Variable | DefKind::Alias | DefKind::Extension, _) => Ty::UNKNOWN,
            (DefKind::Function | DefKind::Constructor | DefKind::Macro, _) => {
                self.types.intern(Type::Function(smallvec![Hit::plain(at)]))
            }
            (DefKind::Module, _) => self.module_value(at),
            (DefKind::Object, _) => self.instance(at, &[]),
            (DefKind::Variant, _) if def.params().is_empty() => self.named_type(Hit::plain(at), &[]),
            _ if def.flags.contains(Flags::SINGLETON) => self.instance(at, &[]),
            _ => {
                let instance = if def.kind == DefKind::Variant {
                    self.instance(at, &[])
                } else {
                    self.named_type(Hit::plain(at), &[])
                };
                self.types.class(instance)
            }
        }
    }

    pub fn instance(&mut self, def: DefRef, args: &[Ty]) -> Ty {
        let captures = self.def(def).kind == DefKind::Object;
        self.types.intern_capturing(Type::Instance { def, args: args.into(), captured: Env::EMPTY }, captures)
    }

    /// The type that a name stands for, with its type arguments.
    fn applied(&mut self, file: FileId, name: ExprId, args: &[Ty]) -> Ty {
        let meaning = self.meaning(file, name, Space::Any);
        self.type_of(&meaning, args)
    }

    pub fn type_of(&mut self, meaning: &Meaning, args: &[Ty]) -> Ty {
        let mut senses = Tys::new();
        for sense in meaning {
            senses.push(match sense {
                Sense::Defs(group) => {
                    // A struct may share its name with its typedef, and a type with one of another arity.
                    let types = group.iter().filter(|hit| self.def(hit.def).kind != DefKind::Module);
                    let best = types.min_by_key(|hit| {
                        let def = self.def(hit.def);
                        (
                            !def.kind.has_members() && def.kind != DefKind::Type,
                            def.generics().len() != args.len(),
                            def.kind == DefKind::Type,
                        )
                    });
                    best.map_or(Ty::UNKNOWN, |&hit| self.named_type(hit, args))
                }
                Sense::Value(ty) => match (self.types.get(*ty), self.assigned_export(*ty)) {
                    (_, Some(exported)) => self.deeper(|this| this.type_of(&exported, args)).unwrap_or(Ty::UNKNOWN),
                    (Type::Outside(Outside::Named { name, .. }), _)
                        if args.iter().any(|&arg| !self.is_foreign(arg)) =>
                    {
                        self.types.outside(Outside::Holder(Some(name)))
                    }
                    _ => self.instance_of(*ty),
                },
                Sense::Doubt(_) => Ty::UNKNOWN,
            });
        }
        if senses.is_empty() { Ty::UNKNOWN } else { self.types.union(senses) }
    }

    fn named_type(&mut self, hit: Hit, args: &[Ty]) -> Ty {
        let (at, def) = (hit.def, self.def(hit.def));
        match (def.kind, def.value) {
            (DefKind::Generic, _) => {
                let param = self.types.intern(Type::Param(at));
                self.substitute(param, hit.env)
            }
            (DefKind::Type, Some(target)) => {
                let target = self.ty(at.file, target);
                let bindings = self.bind_generics(at, args);
                let env = self.types.extend(hit.env, &bindings);
                self.substitute(target, env)
            }
            (DefKind::Type, None) if def.receiver().is_none() => Ty::UNKNOWN,
            (DefKind::Variant, _) => self.container(at).map_or(Ty::UNKNOWN, |owner| self.instance(owner, args)),
            (DefKind::Variable | DefKind::Parameter, value) => {
                // A variable names a type by holding a class, or by being given a type as its value.
                let written = value.filter(|_| self.dialect(at.file).rebinding && !def.flags.contains(Flags::TYPED));
                let named = match written {
                    Some(written) if def.kind == DefKind::Variable => self.ty(at.file, written),
                    _ => {
                        let class = self.hit_value(hit);
                        self.instance_of(class)
                    }
                };
                match self.types[named] {
                    Type::Instance { def, .. } if !args.is_empty() => self.instance(def, args),
                    _ => named,
                }
            }
            _ => self.instance(at, args),
        }
    }

    /// What constructing a value of type `class` gives.
    pub fn instance_of(&mut self, class: Ty) -> Ty {
        match self.types.get(class) {
            Type::Class(instance) => instance,
            Type::Nothing => class,
            Type::Outside(Outside::Named { name, .. }) => self.types.outside(Outside::Value(Some(name))),
            Type::Function(group) if self.def(group[0].def).flags.contains(Flags::NEW) => {
                let result = self.result(group[0].def);
                self.substitute(result, group[0].env)
            }
            Type::Function(group) if self.def(group[0].def).flags.contains(Flags::OWN_THIS) => {
                self.instance(group[0].def, &[])
            }
            Type::Union(parts) => self.map_union(&parts, Self::instance_of),
            Type::Intersection(parts) => {
                let parts: Tys = parts.iter().map(|&part| self.instance_of(part)).collect();
                self.types.intersection(parts)
            }
            Type::Instance { .. } | Type::Param(_) | Type::Projection { .. } => {
                let signature = self.member_type(class, LangItem::Construct.name());
                self.member_type(signature, LangItem::Result.name())
            }
            _ => Ty::UNKNOWN,
        }
    }

    pub fn map_union(&mut self, parts: &Rc<[Ty]>, mut change: impl FnMut(&mut Self, Ty) -> Ty) -> Ty {
        let changed: Tys = parts.iter().map(|&part| change(self, part)).collect();
        self.types.union(changed)
    }

    fn known_option(&mut self, file: FileId, option: ExprId) -> Option<Ty> {
        let ty = match self.facts(file)[option] {
            Expr::Roughly(value) => Some(self.value(file, value))
                .filter(|&ty| !matches!(self.types[ty], Type::Outside(Outside::Value(None))))?,
            _ => self.value(file, option),
        };
        self.is_known(ty).then_some(ty)
    }

    fn is_known(&mut self, ty: Ty) -> bool {
        !matches!(self.apparent(ty), Ty::UNKNOWN | Ty::NOTHING)
    }

    /// Whether no value of the workspace's own types can be reached through `ty`.
    pub fn is_foreign(&self, ty: Ty) -> bool {
        if let Some(&known) = self.memo.foreign.borrow().get(&ty) {
            return known;
        }
        let is_foreign = self.find_is_foreign(ty);
        self.memo.foreign.borrow_mut().insert(ty, is_foreign);
        is_foreign
    }

    fn find_is_foreign(&self, ty: Ty) -> bool {
        match &self.types[ty] {
            Type::Nothing | Type::Outside(Outside::Value(_) | Outside::Named { .. }) => true,
            Type::Class(inner) => self.is_foreign(*inner),
            Type::Instance { def, args, .. } => {
                (self.world.is_prelude(def.file) || self.is_library(def.file))
                    && args.len() >= self.def(*def).generics().len()
                    && args.iter().all(|&arg| self.is_foreign(arg))
            }
            Type::Tuple(parts) | Type::Union(parts) => parts.iter().all(|&part| self.is_foreign(part)),
            _ => false,
        }
    }

    fn nth(&mut self, tuple: Ty, index: usize) -> Ty {
        let tuple = self.apparent(tuple);
        match self.types.get(tuple) {
            Type::Tuple(parts) => parts.get(index).copied().unwrap_or(Ty::UNKNOWN),
            Type::Union(parts) => self.map_union(&parts, |this, part| this.nth(part, index)),
            Type::Instance { def, .. }
                if self.rules(def.file).unpacks_parameters && !self.def(def).params().is_empty() =>
            {
                let field = self.def(def).params().get(index).and_then(|&id| self.name_of(def.sibling(id)));
                field.map_or(Ty::UNKNOWN, |field| self.member_type(tuple, field))
            }
            _ => match self.member_type(tuple, Name::of(&index.to_string())) {
                field
                    if field != Ty::UNKNOWN
                        && (!self.is_foreign(field) || self.dialect(self.home).closed_libraries) =>
                {
                    field
                }
                _ => self.member_type(tuple, LangItem::Item.name()),
            },
        }
    }

    fn awaited(&mut self, promise: Ty) -> Ty {
        match self.types.get(promise) {
            Type::Union(parts) => self.map_union(&parts, Self::awaited),
            Type::Outside(Outside::Holder(_)) => Ty::UNKNOWN,
            Type::Instance { .. } => match self.declared_member(promise, LangItem::Awaited.name()) {
                Some(inner) if inner != promise => self.deeper(|this| this.awaited(inner)).unwrap_or(Ty::UNKNOWN),
                _ => promise,
            },
            _ => promise,
        }
    }

    /// The definition that gives `this` its meaning in `scope`, and whether it stands for the class there.
    fn owner_of_this(&self, file: FileId, scope: ScopeId) -> Option<(DefRef, bool)> {
        let facts = self.facts(file);
        let (mut is_static, mut in_method) = (false, false);
        for id in facts.scope_chain(scope).filter_map(|scope| facts[scope].owner) {
            let def = &facts[id];
            is_static |= def.kind.is_callable() && def.flags.contains(Flags::STATIC);
            in_method |= def.kind.is_callable();
            let holder = facts.container(id).filter(|&holder| facts[holder].kind.has_members());
            let owner = match def.kind {
                DefKind::Function if def.receiver().is_some() && !self.rules(file).receivers_are_named => id,
                _ if def.flags.contains(Flags::OWN_THIS) => holder.unwrap_or(id),
                DefKind::Object if !self.dialect(file).implicit_this => continue,
                DefKind::Variant => continue,
                kind if kind.has_members() => id,
                _ => continue,
            };
            // Ruby runs a class body with the class as `self`.
            return Some((DefRef { file, id: owner }, is_static || !in_method && self.dialect(file).reads_call));
        }
        None
    }

    /// The receiver of the innermost lambda around `scope` that its place gives one.
    fn this_of_lambda(&mut self, file: FileId, scope: ScopeId) -> Option<Ty> {
        let facts = self.facts(file);
        let owners = facts.scope_chain(scope).filter_map(|scope| facts[scope].owner);
        let mut lambdas = owners.take_while(|&id| facts[id].kind == DefKind::Function && facts[id].name.is_none());
        lambdas.find_map(|id| self.receiver_of(DefRef { file, id }))
    }

    pub fn this(&mut self, file: FileId, scope: ScopeId) -> Ty {
        if self.dialect(file).smart_casts
            && let Some(receiver) = self.this_of_lambda(file, scope)
        {
            return receiver;
        }
        let Some((owner, is_static)) = self.owner_of_this(file, scope) else {
            return self.subject_of_file(file, scope);
        };
        let (facts, def) = (self.facts(file), self.def(owner));
        if def.kind.is_callable() {
            let assigns = |body| facts.defs_in(body).any(|id| facts[id].flags.contains(Flags::ASSIGNED));
            return match self.receiver_of(owner) {
                Some(receiver) => receiver,
                None if def.body().is_some_and(assigns) => self.instance(owner, &[]),
                None => Ty::UNKNOWN,
            };
        }
        let this = match def.kind {
            // A literal's methods see it as the type that its place calls for.
            DefKind::Object => {
                let (literal, context) = (self.instance(owner, &[]), self.context(owner));
                return self.types.intersection([literal, context]);
            }
            _ => self.types.intern(Type::Param(owner)),
        };
        let bound = self.apparent(this);
        let is_literal =
            matches!(self.types[bound], Type::Instance { def, .. } if self.def(def).kind == DefKind::Object);
        if is_static && !is_literal { self.types.class(this) } else { this }
    }

    fn base_of_this(&mut self, file: FileId, scope: ScopeId) -> Ty {
        let Some((owner, is_static)) = self.owner_of_this(file, scope) else { return Ty::UNKNOWN };
        let this = self.types.intern(Type::Param(owner));
        let own = self.apparent(this);
        let base = self.above(own);
        if is_static { self.types.class(base) } else { base }
    }

    /// What `ty` inherits, as one type.
    pub fn above(&mut self, ty: Ty) -> Ty {
        let bases = self.direct_bases(ty);
        match bases[..] {
            [] => self.root_type(self.home),
            [only] => only,
            _ => self.types.intern(Type::Intersection(bases[..].into())),
        }
    }
}
