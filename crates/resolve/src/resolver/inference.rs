//! Type parameters: what they are bound to, how they are inferred, and the types that a lambda takes from its place.

use std::rc::Rc;

use naksh_model::{DefKind, Expr, ExprId, FileId, Flags, LangItem, Name, Space};

use super::types::{Bindings, DefRef, Env, Group, Hit, Outside, Ty, Type};
use super::values::Tys;
use super::{Resolver, remember};

impl Resolver<'_> {
    pub fn generics(&mut self, def: DefRef) -> Rc<[DefRef]> {
        remember!(self.generics[def] or Rc::from([]), |this| this.find_generics(def))
    }

    fn find_generics(&mut self, at: DefRef) -> Rc<[DefRef]> {
        let def = self.def(at);
        let mut generics: Vec<DefRef> = def.generics().iter().map(|&id| at.sibling(id)).collect();
        if generics.is_empty() && self.dialect(at.file).rebinding {
            // Type variables are declared apart, and belong to whatever mentions them. `Generic[T]` comes last.
            let declared = def.params().iter().filter(|&&id| self.def(at.sibling(id)).flags.contains(Flags::TYPED));
            let declared: Vec<ExprId> = declared.filter_map(|&id| self.def(at.sibling(id)).value).collect();
            let mut mentioned: Tys = declared.into_iter().map(|value| self.value(at.file, value)).collect();
            mentioned.extend(def.bases().iter().rev().map(|&base| self.ty(at.file, base)));
            mentioned.into_iter().for_each(|ty| self.collect_variables(ty, &mut generics));
        }
        generics.into()
    }

    fn collect_variables(&mut self, ty: Ty, found: &mut Vec<DefRef>) {
        if !self.types.is_generic(ty) || !self.spend() {
            return;
        }
        match self.types.get(ty) {
            Type::Param(def) if self.def(def).kind == DefKind::Generic && !found.contains(&def) => found.push(def),
            Type::Class(inner) => self.collect_variables(inner, found),
            Type::Instance { args: parts, .. } | Type::Tuple(parts) | Type::Union(parts) => {
                parts.iter().for_each(|&part| self.collect_variables(part, found));
            }
            Type::Function(group) if self.def(group[0].def).name.is_none() => {
                let result = self.result(group[0].def);
                self.deeper(|this| this.collect_variables(result, found));
            }
            _ => {}
        }
    }

    pub fn bind_generics(&mut self, def: DefRef, args: &[Ty]) -> Bindings {
        if args.is_empty() {
            return Bindings::new();
        }
        let mut bindings: Bindings = self.generics(def).iter().copied().zip(args.iter().copied()).collect();
        self.add_defaults(def, &mut bindings);
        bindings
    }

    pub fn with_type_arguments(&mut self, function: Ty, args: &[Ty]) -> Ty {
        let Type::Function(group) = self.types.get(function) else { return function };
        let group = self.apply_to_group(group, args);
        self.types.intern(Type::Function(group))
    }

    pub fn apply_to_group(&mut self, mut group: Group, args: &[Ty]) -> Group {
        for hit in group.iter_mut().filter(|_| !args.is_empty()) {
            let mut bindings = self.bind_generics(hit.def, args);
            bindings.retain(|(_, ty)| *ty != Ty::UNKNOWN);
            hit.env = self.types.extend(hit.env, &bindings);
        }
        group
    }

    /// The type whose members a value of `ty` is known to have: a parameter's bound, or else `ty` itself.
    pub fn apparent(&mut self, ty: Ty) -> Ty {
        let mut ty = ty;
        for _ in 0..8 {
            ty = match self.types[ty] {
                Type::Param(at) => match self.def(at) {
                    def if def.kind == DefKind::Generic => {
                        def.value.map_or(Ty::UNKNOWN, |bound| self.ty(at.file, bound))
                    }
                    def if def.kind == DefKind::Extension => self.extended_type(at),
                    _ => {
                        let own: Tys =
                            self.generics(at).iter().map(|&generic| self.types.intern(Type::Param(generic))).collect();
                        self.instance(at, &own)
                    }
                },
                Type::Projection { base, name, space } => self.project(base, name, space),
                _ => return ty,
            };
        }
        Ty::UNKNOWN
    }

    /// The member of a parameter, left open until the parameter is known.
    pub fn projection(&mut self, base: Ty, name: Name, space: Space) -> Option<Ty> {
        let is_open = matches!(self.types[base], Type::Param(_) | Type::Projection { .. });
        is_open.then(|| self.types.intern(Type::Projection { base, name, space }))
    }

    fn project(&mut self, base: Ty, name: Name, space: Space) -> Ty {
        let meaning = self.member(base, base, name, space);
        if space == Space::Type { self.type_of(&meaning, &[]) } else { self.value_of(&meaning) }
    }

    pub fn substitute(&mut self, ty: Ty, env: Env) -> Ty {
        if env == Env::EMPTY || !self.types.is_generic(ty) {
            return ty;
        }
        remember!(self.substitutions[(ty, env)] or Ty::UNKNOWN, |this| this.rebuild(ty, env))
    }

    fn rebuild(&mut self, ty: Ty, env: Env) -> Ty {
        let each =
            |this: &mut Self, parts: &[Ty]| -> Tys { parts.iter().map(|&part| this.substitute(part, env)).collect() };
        match self.types.get(ty) {
            Type::Param(param) => self.types.lookup(env, param).unwrap_or(ty),
            Type::Projection { base, name, space } => {
                let base = self.substitute(base, env);
                self.projection(base, name, space).unwrap_or_else(|| self.project(base, name, space))
            }
            Type::Class(inner) => {
                let inner = self.substitute(inner, env);
                self.types.class(inner)
            }
            Type::Instance { def, args, captured } => {
                let captures = self.def(def).kind == DefKind::Object;
                let captured = if captures { self.capture(def, captured, env) } else { captured };
                let args = each(self, &args)[..].into();
                self.types.intern_capturing(Type::Instance { def, args, captured }, captures)
            }
            Type::Function(mut group) => {
                group.iter_mut().for_each(|hit| hit.env = self.capture(hit.def, hit.env, env));
                self.types.intern(Type::Function(group))
            }
            Type::Tuple(parts) => {
                let parts = each(self, &parts);
                self.types.intern(Type::Tuple(parts[..].into()))
            }
            Type::Union(parts) => self.map_union(&parts, |this, part| this.substitute(part, env)),
            Type::Intersection(parts) => {
                let parts = each(self, &parts);
                self.types.intersection(parts)
            }
            _ => ty,
        }
    }

    /// Applies `outer` to what `def` has captured, and adds the parameters that stand around `def`.
    fn capture(&mut self, def: DefRef, captured: Env, outer: Env) -> Env {
        let mut bindings = self.types.bindings(captured);
        bindings.iter_mut().for_each(|(_, ty)| *ty = self.substitute(*ty, outer));
        let facts = self.facts(def.file);
        let is_around = |param: DefRef| {
            let home = self.def(param).body().unwrap_or(self.def(param).scope);
            self.facts(param.file).is_top(home)
                || param.file == def.file && facts.scope_chain(facts[def.id].scope).any(|scope| scope == home)
        };
        let is_new = |(param, _): &(DefRef, Ty)| self.types.lookup(captured, *param).is_none() && is_around(*param);
        bindings.extend(self.types.bindings(outer).into_iter().filter(is_new));
        self.types.env(&bindings)
    }

    /// Binds those parameters of `pattern` that are `free` so that it describes `actual`. The first binding stands.
    pub fn unify(&mut self, pattern: Ty, actual: Ty, free: &[DefRef], bindings: &mut Bindings) {
        let is_done = free.iter().all(|param| bindings.iter().any(|(bound, _)| bound == param));
        if !is_done
            && self.types.is_generic(pattern)
            && !matches!(actual, Ty::UNKNOWN | Ty::NOTHING)
            && self.memo.unifying < 6
            && self.spend()
        {
            self.memo.unifying += 1;
            self.unify_parts(pattern, actual, free, bindings);
            self.memo.unifying -= 1;
        }
    }

    fn unify_parts(&mut self, pattern: Ty, actual: Ty, free: &[DefRef], bindings: &mut Bindings) {
        if let Type::Param(param) = self.types[pattern] {
            if free.contains(&param) && bindings.iter().all(|(bound, _)| *bound != param) {
                bindings.push((param, self.boxed(actual).unwrap_or(actual)));
                let bound = self.apparent(pattern);
                self.unify(bound, actual, free, bindings);
            }
            return;
        }
        let (written, actual) = (actual, self.apparent(actual));
        match (self.types.get(pattern), self.types.get(actual)) {
            (Type::Union(parts) | Type::Intersection(parts), _) => {
                let (bare, shaped): (Tys, Tys) =
                    parts.iter().copied().partition(|&part| matches!(self.types[part], Type::Param(_)));
                shaped.into_iter().chain(bare).for_each(|part| self.unify(part, written, free, bindings));
            }
            (Type::Instance { args, .. }, Type::Outside(Outside::Value(_)))
                if self.dialect(self.home).closed_libraries =>
            {
                let item = self.types.outside(Outside::Value(None));
                args.iter().for_each(|&arg| self.unify(arg, item, free, bindings));
            }
            (_, Type::Union(parts) | Type::Intersection(parts)) => {
                parts.iter().for_each(|&part| self.unify(pattern, part, free, bindings));
            }
            (Type::Class(wanted), _) => {
                let instance = self.instance_of(actual);
                self.unify(wanted, instance, free, bindings);
            }
            (Type::Tuple(wanted), Type::Tuple(given)) => {
                wanted.iter().zip(&*given).for_each(|(&wanted, &given)| self.unify(wanted, given, free, bindings));
            }
            (Type::Instance { args, .. }, Type::Tuple(given)) if args.len() == 1 => {
                let item = self.types.union(given.iter().copied());
                self.unify(args[0], item, free, bindings);
            }
            (Type::Instance { def, args, .. }, Type::Instance { .. }) if self.def(def).kind != DefKind::Object => {
                let lineage = self.lineage(actual);
                let same = lineage.ancestors.iter().find(|ancestor| self.is_same_type(ancestor.def, def));
                if let Some(Type::Instance { args: given, .. }) = same.map(|ancestor| self.types.get(ancestor.ty)) {
                    args.iter().zip(&*given).for_each(|(&wanted, &given)| self.unify(wanted, given, free, bindings));
                }
            }
            (Type::Instance { def, .. }, Type::Instance { .. } | Type::Class(_))
                if self.def(def).kind == DefKind::Object =>
            {
                let facts = self.facts(def.file);
                let members = self.def(def).body().into_iter().flat_map(|body| facts.defs_in(body));
                for name in members.filter_map(|id| facts.name_of(id)).take(8) {
                    let (wanted, given) = (self.member_type(pattern, name), self.member_type(actual, name));
                    self.unify(wanted, given, free, bindings);
                }
            }
            (_, Type::Class(mut made)) => {
                if let Type::Instance { def, .. } = self.types[made]
                    && self.def(def).kind == DefKind::Variant
                {
                    made = self.container(def).map_or(Ty::UNKNOWN, |owner| self.instance(owner, &[]));
                }
                let wanted = self.signature(pattern).map_or(Ty::UNKNOWN, |wanted| self.result_of(wanted));
                self.unify(wanted, made, free, bindings);
            }
            _ => {
                if let Some((wanted, given)) =
                    self.signature(pattern).and_then(|wanted| Some((wanted, self.signature(actual)?)))
                {
                    let wanted = self.result_of(wanted);
                    if self.types.is_generic(wanted) {
                        let given = self.result_of(given);
                        self.unify(wanted, given, free, bindings);
                    }
                }
            }
        }
    }

    pub fn result_of(&mut self, function: Hit) -> Ty {
        let result = self.result(function.def);
        self.substitute(result, function.env)
    }

    /// The function that a value of `ty` is, or that a lambda given as one implements.
    pub fn signature(&mut self, ty: Ty) -> Option<Hit> {
        let ty = self.apparent(ty);
        match self.types.get(ty) {
            Type::Function(group) => group.first().copied(),
            Type::Union(parts) | Type::Intersection(parts) => {
                parts.iter().find_map(|&part| self.deeper(|this| this.signature(part)).flatten())
            }
            Type::Instance { def, .. } if self.rules(def.file).lambdas_implement_interfaces => {
                let lineage = self.lineage(ty);
                lineage.ancestors.iter().filter(|body| self.def(body.def).kind == DefKind::Interface).find_map(|body| {
                    let facts = self.facts(body.def.file);
                    let mut open = facts
                        .defs_in(self.def(body.def).body()?)
                        .filter(|&id| facts[id].flags.contains(Flags::SIGNATURE));
                    let only = open.next().filter(|_| open.next().is_none())?;
                    Some(Hit { env: body.env, is_bound: true, ..Hit::plain(body.def.sibling(only)) })
                })
            }
            Type::Instance { def, args, .. } if self.declared_by(def, LangItem::Quoted.name()).is_some() => {
                let &quoted = args.first()?;
                self.deeper(|this| this.signature(quoted))?
            }
            Type::Instance { .. } => self.call_operator(ty, false).and_then(|group| group.first().copied()),
            _ => None,
        }
    }

    /// The type that the place of a lambda or an object literal calls for.
    pub fn context(&mut self, at: DefRef) -> Ty {
        let def = self.def(at);
        if let Some(context) = def.shape.as_ref().and_then(|shape| shape.context) {
            return self.value(at.file, context);
        }
        let literal = self.container(at).filter(|&holder| self.def(holder).kind == DefKind::Object);
        let Some((literal, name)) = literal.zip(def.known_as()) else { return Ty::UNKNOWN };
        let outer = self.deeper(|this| this.context(literal)).unwrap_or(Ty::UNKNOWN);
        self.declared_member(outer, self.facts(at.file).names.name(name)).unwrap_or(Ty::UNKNOWN)
    }

    pub fn parameter_from_context(&mut self, param: DefRef) -> Ty {
        let Some(function) = self.container(param) else { return Ty::UNKNOWN };
        let position = self.def(function).params().iter().position(|&id| id == param.id);
        if let Some(yielded) = position.and_then(|position| self.yielded_to(function, position)) {
            return yielded;
        }
        let context = self.context(function);
        let Some((signature, position)) = self.signature(context).zip(position) else { return Ty::UNKNOWN };
        let Some(declared) = self.parameter_at(signature, position) else { return Ty::UNKNOWN };
        let ty = if self.def(param).flags.contains(Flags::VARIADIC) {
            self.def_value(declared)
        } else {
            self.argument_type(declared)
        };
        self.substitute(ty, signature.env)
    }

    /// What the function to which `block` is given passes it at `position`, if it yields.
    fn yielded_to(&mut self, block: DefRef, position: usize) -> Option<Ty> {
        let context = self.def(block).shape.as_ref()?.context.filter(|_| self.dialect(block.file).reads_call)?;
        let Expr::Expected { call, .. } = self.facts(block.file)[context] else { return None };
        let callees = self.callees(block.file, call);
        let taker = callees.functions().next().or_else(|| callees.made()?.1).filter(|_| callees.is_single())?;
        let facts = self.facts(taker.def.file);
        let mut passed = Tys::new();
        for id in facts.defs_named(self.def(taker.def).body()?, LangItem::Yielded.name()) {
            let Expr::Tuple(parts) = facts[facts[id].value?] else { return None };
            let ty = self.value(taker.def.file, *facts[parts].get(position)?);
            passed.push(self.substitute(ty, taker.env));
        }
        (!passed.is_empty()).then(|| self.types.union(passed))
    }

    /// The type of `this` in a function that declares one, or whose place does.
    pub fn receiver_of(&mut self, function: DefRef) -> Option<Ty> {
        if let Some(written) = self.def(function).receiver() {
            return Some(self.ty(function.file, written));
        }
        let context = self.context(function);
        let signature = self.signature(context)?;
        let receiver = self.ty(signature.def.file, self.def(signature.def).receiver()?);
        Some(self.substitute(receiver, signature.env))
    }

    /// The type that `call` takes as one of its arguments, or that a function should return.
    pub fn expected(&mut self, file: FileId, call: ExprId, index: usize) -> Ty {
        let Expr::Def(id) = self.facts(file)[call] else { return self.expected_argument(file, call, index) };
        let function = DefRef { file, id };
        if self.def(function).kind == DefKind::Object {
            return self.context(function);
        }
        if self.def(function).value.is_some() {
            return self.result(function);
        }
        let context = self.context(function);
        self.signature(context).map_or(Ty::UNKNOWN, |signature| self.result_of(signature))
    }
}
