//! Whether the type that inference gives an expression is the compiler's, or one that derives from that.
//!
//! Inference makes do with likely types, which is right for links and too weak for a fault. Only what is written out is
//! sure: a literal, a cast, a declared variable, a construction, and the declared result of a call that is sure.

use naksh_model::{DefKind, Expr, ExprId, Flags, ScopeId, Space};

use crate::resolver::types::{DefRef, Hit, Ty, Type};
use crate::resolver::{Resolver, Sense};

impl Resolver<'_> {
    /// `expr` is of the file being resolved.
    pub(super) fn is_type_sure(&mut self, expr: ExprId) -> bool {
        if let Some(&known) = self.memo.sure_types.get(&expr) {
            return known;
        }
        self.memo.sure_types.insert(expr, false);
        let is_sure = self.deeper(|this| this.find_is_type_sure(expr)).unwrap_or(false);
        self.memo.sure_types.insert(expr, is_sure);
        is_sure
    }

    fn find_is_type_sure(&mut self, expr: ExprId) -> bool {
        let facts = self.facts(self.home);
        match facts[expr] {
            Expr::This(scope) => !self.may_have_unseen_receiver(scope),
            Expr::Literal { .. } | Expr::Instance(_) | Expr::Super(_) => true,
            Expr::Def(id) => facts[id].kind == DefKind::Object && self.class_rules().is_some(),
            Expr::Keyed { value, .. } | Expr::Await(value) => self.is_type_sure(value),
            Expr::Name { name, at, .. } => {
                let is_narrowed = facts.narrowings_at(name, at.byte()).next().is_some();
                let Some(hit) = self.only_meaning(expr).filter(|_| !is_narrowed) else { return false };
                self.is_value_declared(hit.def) && !self.may_be_shadowed(expr, hit.def)
            }
            Expr::Member { object, .. } => {
                let Some(hit) = self.only_meaning(expr) else { return false };
                self.is_value_declared(hit.def) && (self.def(hit.def).kind.has_members() || self.is_type_sure(object))
            }
            Expr::Call { .. } => self.is_result_sure(expr),
            _ => false,
        }
    }

    /// Whether `scope` is in a lambda to which a library may give a `this` of its own.
    fn may_have_unseen_receiver(&mut self, scope: ScopeId) -> bool {
        let (file, facts) = (self.home, self.facts(self.home));
        let mut owners = facts.scope_chain(scope).filter_map(|scope| facts[scope].owner);
        self.dialect(file).smart_casts
            && owners.find_map(|id| self.implicit_receiver(DefRef { file, id })) == Some(Ty::UNKNOWN)
    }

    /// The one definition that a name or a member stands for.
    pub(super) fn only_meaning(&mut self, expr: ExprId) -> Option<Hit> {
        match &self.meaning(self.home, expr, Space::Any)[..] {
            [Sense::Defs(group)] if group.len() == 1 && !self.guessed.contains(&group[0].def) => Some(group[0]),
            _ => None,
        }
    }

    fn is_value_declared(&mut self, at: DefRef) -> bool {
        let (facts, def) = (self.facts(at.file), self.def(at));
        if !self.is_in_home_language(at) {
            return false;
        }
        let is_case = self.container(at).is_some_and(|holder| self.def(holder).kind == DefKind::Enum)
            && def.flags.contains(Flags::CONSTANT | Flags::STATIC);
        match (def.kind, def.value) {
            (kind, _) if kind.has_members() => true,
            (DefKind::Variable | DefKind::Parameter, _) if def.flags.contains(Flags::TYPED) || is_case => true,
            _ if self.class_rules().is_none() => false,
            (DefKind::Variable, Some(initial)) if at.file == self.home => self.is_type_sure(initial),
            (DefKind::Variable, Some(initial)) => match facts[initial] {
                Expr::Literal { .. } => true,
                Expr::Call { .. } => !self.callees(at.file, initial).named_types.is_empty(),
                _ => false,
            },
            (DefKind::Parameter, None) if at.file == self.home => self.is_lambda_parameter_sure(at),
            _ => false,
        }
    }

    /// It is if each overload that may take the lambda gives it that type, with nothing to infer.
    fn is_lambda_parameter_sure(&mut self, param: DefRef) -> bool {
        let facts = self.facts(self.home);
        let Some(lambda) = self.container(param).map(|lambda| self.def(lambda)) else { return false };
        let context = lambda.shape.as_ref().and_then(|shape| shape.context);
        let Some(Expr::Expected { call, index }) = context.map(|context| facts[context]) else { return false };
        let Some(position) = lambda.params().iter().position(|&id| id == param.id) else { return false };
        let Some(((arguments, _), overloads)) = self.call_at(self.home, call).zip(self.sure_overloads(call)) else {
            return false;
        };
        let inferred = self.def_value(param);
        overloads.into_iter().all(|hit| {
            let taker = self.match_arguments(arguments, hit).and_then(|params| *params.get(index as usize)?);
            let Some(declared) = taker.map(|taker| self.argument_type(taker)) else { return false };
            let declared = self.substitute(declared, hit.env);
            let Some(signature) = self.signature(declared) else { return false };
            let Some(given) = self.parameter_at(signature, position) else { return false };
            let given = self.argument_type(given);
            self.substitute(given, signature.env) == inferred
        })
    }

    fn is_result_sure(&mut self, call: ExprId) -> bool {
        let facts = self.facts(self.home);
        let Expr::Call { callee, args, constructs, .. } = facts[call] else { return false };
        let result = self.value(self.home, call);
        if let Expr::Builtin(_) = facts[callee] {
            // An operator. One operand that is sure to be no number decides what it gives.
            let is_number = self.boxed(result).is_some();
            let mut operands = facts[args].iter();
            return if is_number {
                operands.all(|&operand| self.is_primitive_operand(operand))
            } else {
                operands.any(|&operand| self.value(self.home, operand) == result && self.is_type_sure(operand))
            };
        }
        if constructs && self.class_rules().is_some() {
            return true;
        }
        if let Some(candidates) = self.overloads_of(call).filter(|candidates| candidates.class.is_some()) {
            return self.are_all_overloads(call, &candidates);
        }
        if let Expr::Member { .. } | Expr::Name { .. } = facts[callee]
            && self.only_meaning(callee).is_some_and(|hit| self.is_accessor_of_field(hit.def))
        {
            return self.is_type_sure(callee);
        }
        let Some(overloads) = self.sure_overloads(call) else { return false };
        overloads.into_iter().all(|hit| {
            let def = self.def(hit.def);
            let declared = self.result(hit.def);
            let is_inferred = def.value.is_none() || !def.generics().is_empty() && self.types.is_generic(declared);
            let declared = self.substitute(declared, hit.env);
            let is_wrapped = def.flags.contains(Flags::ASYNC) && self.class_rules().is_none();
            !is_inferred && !is_wrapped && (declared == result || self.is_derived_type(result, declared))
        })
    }

    fn is_primitive_operand(&mut self, operand: ExprId) -> bool {
        let ty = self.value(self.home, operand);
        self.boxed(ty).is_some() && self.is_type_sure(operand)
    }

    fn is_derived_type(&mut self, ty: Ty, base: Ty) -> bool {
        let Type::Instance { def, .. } = self.types[base] else { return false };
        self.lineage(ty).ancestors.iter().any(|ancestor| ancestor.def == def && ancestor.distance > 0)
    }

    /// The type of `this` as that of its class.
    pub(super) fn without_this(&mut self, ty: Ty) -> Ty {
        match self.types[ty] {
            Type::Param(def) if self.def(def).kind != DefKind::Generic => self.apparent(ty),
            _ => ty,
        }
    }

    /// Whether a test or an assignment that we do not follow may have given `value` a type that derives from `ty`.
    pub(super) fn may_be_smart_cast(&self, value: ExprId, ty: Ty) -> bool {
        let is_variable =
            matches!(self.facts(self.home)[value], Expr::Name { .. } | Expr::Member { .. } | Expr::This(_));
        let is_final = matches!(self.types[ty], Type::Instance { def, .. } if self.is_final_type(def));
        self.dialect(self.home).smart_casts && is_variable && !is_final
    }

    pub(super) fn is_final_type(&self, at: DefRef) -> bool {
        let def = self.def(at);
        if def.flags.contains(Flags::FINAL) || matches!(def.kind, DefKind::Enum | DefKind::Struct) {
            return true;
        }
        if self.world.is_prelude(at.file) {
            return self.scalar_group(at).is_some();
        }
        // A plugin of the compiler may open the classes that have an annotation.
        self.family(at.file).class_rules().is_some_and(|rules| rules.classes_are_closed)
            && def.kind == DefKind::Class
            && !def.flags.intersects(Flags::VIRTUAL | Flags::ABSTRACT)
            && self.facts(at.file).attributes_of(at.id).is_empty()
    }

    pub fn is_library_exact(&self) -> bool {
        self.dialect(self.home).library.is_exact
    }

    /// Another language of the family shows its members and types under other names.
    pub(super) fn is_in_home_language(&self, def: DefRef) -> bool {
        self.world.prelude_of(def.file) == self.world.prelude_of(self.home)
    }

    /// Whether what a type declares is what this file can use of it.
    pub(super) fn is_readable(&self, def: DefRef) -> bool {
        self.is_in_home_language(def) && !self.facts(def.file).has_syntax_errors && !self.guessed.contains(&def)
    }
}
