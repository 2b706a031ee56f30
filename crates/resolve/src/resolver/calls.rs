//! What a call runs, and what it gives.

use std::rc::Rc;

use naksh_model::{DefKind, Doubt, Expr, ExprId, FileId, Flags, LangItem, Name, Space};
use smallvec::SmallVec;

use super::types::{Bindings, DefRef, Env, Group, Hit, Outside, Ty, Type};
use super::values::Tys;
use super::{Resolver, Sense, remember};

#[derive(Clone, Copy)]
pub struct Call<'w> {
    pub file: FileId,
    pub args: &'w [ExprId],
    pub constructs: bool,
}

#[derive(Clone, Copy)]
enum Outcome {
    Runs(Hit),
    /// A construction of this type, with the constructor if there is one.
    Makes(Ty, Option<Hit>),
    Gives(Ty),
    /// A call of something outside the workspace.
    Leaves(Outside),
}

#[derive(Default)]
pub struct Callees {
    /// The definitions that the call is proven to call.
    pub targets: SmallVec<[DefRef; 2]>,
    /// The types that it names to construct them.
    pub named_types: SmallVec<[DefRef; 1]>,
    pub doubt: Option<Doubt>,
    /// A function that it names, if none of those takes its arguments.
    pub misfit: Option<Hit>,
    outcomes: SmallVec<[Outcome; 1]>,
}

impl Callees {
    /// Whether it is known to do one thing.
    pub fn is_single(&self) -> bool {
        self.outcomes.len() == 1 && self.doubt.is_none()
    }

    /// The type that it constructs, with the constructor that is written for it.
    pub fn made(&self) -> Option<(Ty, Option<Hit>)> {
        match self.outcomes[..] {
            [Outcome::Makes(ty, constructor)] => Some((ty, constructor)),
            _ => None,
        }
    }

    pub fn functions(&self) -> impl Iterator<Item = Hit> {
        self.outcomes.iter().filter_map(|outcome| if let Outcome::Runs(hit) = outcome { Some(*hit) } else { None })
    }
}

impl<'w> Resolver<'w> {
    pub fn call_at(&self, file: FileId, expr: ExprId) -> Option<(Call<'w>, ExprId)> {
        let facts = self.facts(file);
        let Expr::Call { callee, args, constructs, .. } = facts[expr] else { return None };
        Some((Call { file, args: &facts[args], constructs }, callee))
    }

    pub fn callees(&mut self, file: FileId, expr: ExprId) -> Rc<Callees> {
        remember!(self.callees[(file, expr)] or Rc::default(), |this| Rc::new(this.find_callees(file, expr)))
    }

    fn find_callees(&mut self, file: FileId, expr: ExprId) -> Callees {
        let mut callees = Callees::default();
        let Some((call, callee)) = self.call_at(file, expr) else { return callees };
        let (head, type_args) = match self.facts(file)[callee] {
            Expr::Apply { base, args } => (base, self.each(file, args, Self::ty)),
            _ => (callee, Tys::new()),
        };
        let mut senses = self.meaning(file, head, Space::Any);
        if let [Sense::Value(module)] = senses[..] {
            senses = self.assigned_export(module).unwrap_or(senses);
        }
        senses = self.family(file).dispatch(self, file, head, call.args, senses);
        if let [Sense::Defs(group)] = &senses[..]
            && self.rules(file).calls_pass_over_misfits
            && let Some(applicable) = self.applicable(call, head, group, &type_args)
        {
            senses[0] = Sense::Defs(applicable);
        }
        if senses.is_empty() {
            senses.push(Sense::Doubt(Doubt::Unbound));
        }
        for sense in senses {
            match sense {
                Sense::Doubt(doubt) => {
                    callees.doubt = Some(doubt);
                    callees.outcomes.push(Outcome::Gives(Ty::UNKNOWN));
                }
                Sense::Value(ty) => self.call_value(call, ty, &type_args, &mut callees),
                Sense::Defs(group) => self.call_group(call, group, &type_args, &mut callees),
            }
        }
        callees
    }

    fn call_group(&mut self, call: Call, group: Group, type_args: &[Ty], callees: &mut Callees) {
        let is_function =
            |hit: &&Hit| self.def(hit.def).kind.is_callable() && !self.def(hit.def).flags.contains(Flags::GETTER);
        let functions: Group = group.iter().filter(is_function).copied().collect();
        let names_class = call.constructs && group.iter().any(|hit| self.def(hit.def).kind.has_members());
        if !functions.is_empty() && !names_class {
            return self.call_functions(call, functions, type_args, callees);
        }
        let ty = self.group_value(&group);
        let mut through = Callees::default();
        let is_property =
            self.is_across_languages(call.file, group[0].def) && !self.def(group[0].def).kind.has_members();
        if is_property || self.is_accessor_of_field(group[0].def) {
            through.outcomes.push(Outcome::Gives(ty));
        } else {
            self.call_value(call, ty, type_args, &mut through);
        }
        let first = self.def(group[0].def);
        let is_data =
            |hit: &Hit| matches!(self.def(hit.def).kind, DefKind::Variable | DefKind::Parameter | DefKind::Function);
        if group.iter().any(is_data) {
            callees.targets.extend(group.iter().filter(|hit| is_data(hit)).map(|hit| hit.def));
            // A local that was given a function calls that function. A declared type says only what kind it holds.
            let is_cast = |value: ExprId| matches!(self.facts(group[0].def.file)[value], Expr::Instance(_));
            let is_transparent = (first.symbol.is_none()
                || first.flags.contains(Flags::KEY)
                || self.dialect(call.file).rebinding && self.container(group[0].def).is_none())
                && first.value.is_some_and(|value| !is_cast(value));
            if is_transparent && matches!(self.types[ty], Type::Function(_) | Type::Class(_)) {
                callees.targets.extend(through.targets);
            }
        } else {
            callees.named_types.extend(group.iter().map(|hit| hit.def));
            callees.targets.extend(through.targets);
            callees.doubt = callees.doubt.or(through.doubt);
        }
        callees.misfit = callees.misfit.or(through.misfit);
        callees.outcomes.extend(through.outcomes);
    }

    /// Whether a call of this field reads it, as with the component of a record.
    pub fn is_accessor_of_field(&self, field: DefRef) -> bool {
        let def = self.def(field);
        def.kind == DefKind::Parameter && def.flags.contains(Flags::FIELD) && self.dialect(field.file).library.is_exact
    }

    /// Of all the bases of a type, the one that has constructors.
    pub fn class_among(&self, bases: Ty) -> Ty {
        let Type::Intersection(parts) = &self.types[bases] else { return bases };
        let is_class =
            |part: &Ty| matches!(self.types[*part], Type::Instance { def, .. } if self.def(def).kind == DefKind::Class);
        parts.iter().copied().find(is_class).filter(|_| self.family(self.home).class_rules().is_some()).unwrap_or(bases)
    }

    fn call_functions(&mut self, call: Call, functions: Group, type_args: &[Ty], callees: &mut Callees) {
        let functions = self.apply_to_group(functions, type_args);
        let choice = self.choose(call, functions);
        callees.misfit = callees.misfit.or(choice.misfit);
        callees.targets.extend(choice.targets);
        callees.doubt = callees.doubt.or(choice.doubt);
        for hit in choice.hits {
            let def = self.def(hit.def);
            callees.outcomes.push(match self.container(hit.def) {
                Some(class) if def.kind == DefKind::Constructor && !self.dialect(call.file).rebinding => {
                    let own = self.instance(class, &[]);
                    let made = self.types.lookup(hit.env, class).unwrap_or(own);
                    Outcome::Makes(made, Some(hit))
                }
                _ if call.constructs && def.value.is_none() => Outcome::Makes(self.instance(hit.def, &[]), Some(hit)),
                _ => Outcome::Runs(hit),
            });
        }
    }

    fn call_value(&mut self, call: Call, ty: Ty, type_args: &[Ty], callees: &mut Callees) {
        let ty = self.apparent(ty);
        match self.types.get(ty) {
            Type::Function(group) => self.call_functions(call, group, type_args, callees),
            Type::Class(instance) => self.construct(call, instance, type_args, callees),
            Type::Union(parts) => {
                self.deeper(|this| parts.iter().for_each(|&part| this.call_value(call, part, type_args, callees)));
            }
            Type::Intersection(parts) => {
                let is_callable =
                    |part: &&Ty| matches!(self.types[**part], Type::Class(_)) || self.signature(**part).is_some();
                let callable = parts.iter().find(is_callable).copied().unwrap_or(parts[0]);
                let fitting = if call.constructs { None } else { self.part_that_takes(call, &parts) };
                let callable = fitting.unwrap_or(callable);
                self.deeper(|this| this.call_value(call, callable, type_args, callees));
            }
            Type::Outside(Outside::Named { name, .. }) if type_args.iter().any(|&arg| !self.is_foreign(arg)) => {
                let made = if call.constructs { self.types.outside(Outside::Holder(Some(name))) } else { Ty::UNKNOWN };
                callees.outcomes.push(Outcome::Gives(made));
            }
            Type::Outside(outside) if type_args.iter().all(|&arg| self.is_foreign(arg)) => {
                callees.outcomes.push(Outcome::Leaves(outside))
            }
            _ => match self.call_operator(ty, call.constructs) {
                Some(group) => {
                    let group = self.apply_to_group(group, type_args);
                    callees.outcomes.extend(self.choose(call, group).hits.into_iter().map(Outcome::Runs));
                }
                None => callees.outcomes.push(Outcome::Gives(Ty::UNKNOWN)),
            },
        }
    }

    /// The methods that run when a value of `ty` is called.
    pub fn call_operator(&mut self, ty: Ty, constructs: bool) -> Option<Group> {
        let Type::Instance { def, .. } = self.types[ty] else { return None };
        let own = self.rules(def.file).call_method.filter(|_| !constructs);
        let names: &[&str] =
            if constructs { &[LangItem::Construct.text()] } else { &[LangItem::Call.text(), "__call__", "invoke"] };
        let declared =
            own.iter().chain(names).find_map(|name| match self.own_member(ty, Name::of(name), Space::Callee).pop() {
                Some(Sense::Defs(group)) => Some(group),
                _ => None,
            });
        declared.or_else(|| {
            // A type defined as a function type
            let beneath = self.ty(def.file, self.def(def).receiver().filter(|_| self.def(def).kind == DefKind::Type)?);
            if let Type::Function(group) = self.types.get(beneath) { Some(group) } else { None }
        })
    }

    fn construct(&mut self, call: Call, instance: Ty, type_args: &[Ty], callees: &mut Callees) {
        let instance = self.class_among(instance);
        let apparent = self.apparent(instance);
        let Type::Instance { def: class, .. } = self.types[apparent] else {
            return callees.outcomes.push(Outcome::Gives(instance));
        };
        let made = if type_args.is_empty() { instance } else { self.instance(class, type_args) };
        let lineage = self.lineage(if type_args.is_empty() { apparent } else { made });
        let (mut constructors, mut declaring) = (Group::new(), None);
        // Where constructors have names, none is inherited.
        let has_names = self.rules(class.file).constructors_have_names;
        for body in lineage.ancestors.iter().filter(|body| !has_names || body.distance == 0) {
            if declaring.is_some_and(|ty| ty != body.ty) {
                break;
            }
            let (facts, def) = (self.facts(body.def.file), self.def(body.def));
            let declared = def
                .body()
                .into_iter()
                .flat_map(|scope| facts.defs_in(scope))
                .filter(|&id| facts[id].kind == DefKind::Constructor && (!has_names || facts[id].name == def.name));
            // A type with parameters of its own is its own constructor.
            let own = (!def.params().is_empty()).then_some(body.def.id);
            for id in own.into_iter().chain(declared) {
                constructors.push(Hit {
                    def: body.def.sibling(id),
                    env: body.env,
                    level: body.distance,
                    is_bound: true,
                });
                declaring = Some(body.ty);
            }
        }
        let is_conversion = matches!(self.def(class).kind, DefKind::Type | DefKind::Interface);
        if constructors.first().is_none_or(|first| first.level > 0) && !is_conversion {
            callees.targets.push(class);
        }
        let choice = self.choose(call, constructors);
        callees.misfit = callees.misfit.or(choice.misfit);
        if choice.hits.first().is_some_and(|first| first.level == 0) {
            callees.targets.extend(choice.targets);
            callees.doubt = callees.doubt.or(choice.doubt);
        }
        callees.outcomes.push(Outcome::Makes(made, choice.hits.first().copied()));
    }

    pub fn call_result(&mut self, file: FileId, expr: ExprId) -> Ty {
        let Some((call, _)) = self.call_at(file, expr) else { return Ty::UNKNOWN };
        let callees = self.callees(file, expr);
        let results: Tys = callees.outcomes.iter().map(|&outcome| self.outcome_type(call, outcome)).collect();
        let is_undecided =
            callees.doubt == Some(Doubt::Ambiguous) && results.iter().any(|result| *result != results[0]);
        if results.is_empty() || is_undecided { Ty::UNKNOWN } else { self.types.union(results) }
    }

    fn outcome_type(&mut self, call: Call, outcome: Outcome) -> Ty {
        match outcome {
            Outcome::Gives(ty) => ty,
            Outcome::Runs(hit) => {
                let result = self.result(hit.def);
                let env = if self.types.is_generic(result) { self.infer(call, hit, usize::MAX) } else { hit.env };
                self.substitute(result, env)
            }
            Outcome::Makes(made, constructor) => {
                let Type::Instance { def, args, .. } = self.types.get(made) else { return made };
                let class = self.container(def).filter(|_| self.def(def).kind == DefKind::Variant).unwrap_or(def);
                let generics = self.generics(class);
                let Some(constructor) = constructor.filter(|_| args.is_empty() && !generics.is_empty()) else {
                    return if class == def { made } else { self.instance(class, &[]) };
                };
                let env = self.infer(call, constructor, usize::MAX);
                let inferred = generics.iter().map(|&generic| {
                    self.types.lookup(env, generic).unwrap_or_else(|| self.types.intern(Type::Param(generic)))
                });
                let inferred: Tys = inferred.collect();
                self.instance(class, &inferred)
            }
            Outcome::Leaves(callee) => self.outside_result(call, callee),
        }
    }

    fn outside_result(&mut self, call: Call, callee: Outside) -> Ty {
        let dialect = self.dialect(call.file);
        let rules = self.rules(call.file);
        let capitals_construct = dialect.rebinding || rules.capitals_construct;
        let made = match callee {
            Outside::Named { name, is_capitalised, .. } if call.constructs || is_capitalised && capitals_construct => {
                Some(name)
            }
            _ if dialect.closed_libraries => None,
            _ => return Ty::UNKNOWN,
        };
        let is_closed = call.args.iter().all(|&arg| {
            let ty = self.value(call.file, arg);
            self.is_foreign(ty)
        });
        match made {
            // A library without generic functions cannot hand back what it was given.
            _ if is_closed && (dialect.closed_libraries || !call.args.is_empty()) => {
                self.types.outside(Outside::Value(made))
            }
            Some(_) => self.types.outside(Outside::Holder(made)),
            None => Ty::UNKNOWN,
        }
    }

    /// What `function` returns, in terms of its own type parameters.
    pub fn result(&mut self, function: DefRef) -> Ty {
        remember!(self.results[function] or Ty::UNKNOWN, |this| this.find_result(function))
    }

    fn find_result(&mut self, function: DefRef) -> Ty {
        const CONSIDERED: usize = 12;
        if let Some(documented) = self.documented_type(function) {
            return documented;
        }
        let def = self.def(function);
        match (def.value, def.shape.as_ref().map_or(&[][..], |shape| &shape.results)) {
            (Some(declared), _) => self.ty(function.file, declared),
            (None, []) => self.family(function.file).implicit_result(self, function),
            (None, results) if results.len() > CONSIDERED => Ty::UNKNOWN,
            (None, results) => {
                let types: Tys = results.iter().map(|&result| self.value(function.file, result)).collect();
                self.types.union(types)
            }
        }
    }

    /// The bindings for a call of `function`, from its arguments. Lambdas count only before argument number `until`.
    fn infer(&mut self, call: Call, function: Hit, until: usize) -> Env {
        let mut free = self.generics(function.def).to_vec();
        if let Some(holder) = self.container(function.def) {
            free.extend(self.generics(holder).iter());
        }
        free.retain(|&generic| self.types.lookup(function.env, generic).is_none());
        let (mut bindings, mut lambdas) = (Bindings::new(), Vec::new());
        let Some(params) = self.match_arguments(call, function).filter(|_| !free.is_empty()) else {
            return function.env;
        };
        for (index, (&arg, param)) in call.args.iter().zip(params).enumerate() {
            let Some(pattern) =
                param.map(|param| self.argument_type(param)).filter(|&pattern| self.types.is_generic(pattern))
            else {
                continue;
            };
            if self.takes_context(call.file, arg) {
                lambdas.extend((index < until).then_some((pattern, arg)));
            } else {
                let actual = self.value(call.file, arg);
                self.unify_afresh(pattern, actual, &free, &mut bindings);
            }
        }
        for (pattern, arg) in lambdas {
            let actual = self.value(call.file, arg);
            self.unify_afresh(pattern, actual, &free, &mut bindings);
        }
        self.types.extend(function.env, &bindings)
    }

    fn unify_afresh(&mut self, pattern: Ty, actual: Ty, free: &[DefRef], bindings: &mut Bindings) {
        let outer = std::mem::take(&mut self.memo.unifying);
        self.unify(pattern, actual, free, bindings);
        self.memo.unifying = outer;
    }

    fn takes_context(&self, file: FileId, arg: ExprId) -> bool {
        let facts = self.facts(file);
        match facts[arg] {
            Expr::Labelled { value, .. } => self.takes_context(file, value),
            Expr::Def(id) => matches!(facts[id].kind, DefKind::Function | DefKind::Object),
            _ => false,
        }
    }

    pub fn expected_argument(&mut self, file: FileId, expr: ExprId, index: usize) -> Ty {
        let Some((call, _)) = self.call_at(file, expr) else { return Ty::UNKNOWN };
        let callees = self.callees(file, expr);
        let Some(&(Outcome::Runs(hit) | Outcome::Makes(_, Some(hit)))) = callees.outcomes.first() else {
            return Ty::UNKNOWN;
        };
        let param = self.match_arguments(call, hit).and_then(|params| *params.get(index)?);
        let Some(declared) = param.map(|param| self.argument_type(param)) else { return Ty::UNKNOWN };
        let env = if self.types.is_generic(declared) { self.infer(call, hit, index) } else { hit.env };
        // A parameter such as `F: Fn(T)` says in its bound what the lambda takes.
        let is_open = matches!(self.types[declared], Type::Param(param) if self.types.lookup(env, param).is_none());
        let declared = if is_open { self.apparent(declared) } else { declared };
        self.substitute(declared, env)
    }
}
