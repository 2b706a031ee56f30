//! Ruby. Constants are global, whichever file is required.

use naksh_model::{Certainty, DefKind, Expr, ExprId, FileId, Flags, LinkKind, Name, ScopeId, Space, Use};

use super::{Family, Rules, is_among};
use crate::checks::{Lack, Mismatch};
use crate::modules::Target;
use crate::paths;
use crate::publish::{EXISTS, Publication, Table};
use crate::resolver::lineage::Lineage;
use crate::resolver::types::{DefRef, Hit, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense};

/// The methods of `Object`, `Kernel`, `Module` and `Class`, and those that the standard library, Active Support and
/// test frameworks give every object.
const OF_OBJECTS: &str = "\
    abort acts_like? alias_method allocate allow ancestors any_instance ap as_json at_exit attached_object attr \
    attr_accessor attr_reader attr_writer autoload autoload? binding blank? block_given? byebug caller caller_locations \
    catch class clone constants debugger deep_dup define_method define_singleton_method delegate deprecate_constant \
    descendants display dup duplicable? enum_for eql? equal? eval exec exit exit! expect expects extend fail fork format \
    freeze frozen? gem gets global_variables hash html_safe? in? include include? included_modules inspect is_a? it \
    itself j jj kind_of? lambda load local_variables loop method methods name nil? object_id open p pp prepend presence \
    presence_in present? print printf proc putc puts raise rand readline readlines refine require require_relative \
    select send set_trace_func silence_warnings sleep spawn sprintf srand stub stubs subclasses superclass suppress \
    syscall system tap test then throw trace_var trap try try! undef_method unstub untrace_var using warn with \
    with_options y yield_self";
const STARTS_OF_OBJECTS: &str = "\
    _ class_ const_ instance_ method_ module_ must_ pretty_ private protected public remove_ respond_to should \
    singleton_ to_ wont_";

pub(super) struct Ruby;

impl Family for Ruby {
    fn rules(&self) -> &'static Rules {
        &Rules {
            shares_root_namespace: true,
            libraries_share_namespaces: true,
            statics_apart: true,
            static_side: Some("ClassMethods"),
            containers_are_untyped: true,
            passing_is_exact: true,
            members_come_from_anywhere: true,
            ..Rules::PLAIN
        }
    }

    fn find_module(&self, resolver: &mut Resolver, file: FileId, _: ScopeId, specifier: &str) -> Target {
        let stem = specifier.strip_suffix(".rb").unwrap_or(specifier);
        resolver.included_file(file, &format!("{stem}.rb"), false)
    }

    /// Any class can be opened from anywhere, so a method or a symbol of a name may give it to any object.
    fn publish(&self, publication: &mut Publication) {
        let facts = publication.facts;
        let methods = facts.defs.iter().filter(|def| def.kind.is_callable()).filter_map(|def| def.name);
        let symbols = facts.uses.iter().filter(|mention| mention.expr == ExprId::UNKNOWN).map(|mention| mention.name);
        for name in methods.chain(symbols) {
            publication.add(Table::Assigned.entry_in(publication.dialect, facts.names.name(name)), EXISTS);
        }
    }

    /// A constant that no file defines is a library's.
    fn may_bind_unseen(&self, resolver: &mut Resolver, file: FileId, text: &str, _: Space) -> bool {
        let is_standard = resolver.dialect(file).library.implicit.has(text);
        !text.starts_with(char::is_uppercase) || !is_standard && resolver.is_member_name(file, Name::of(text))
    }

    /// The workspace may have opened the class of a literal.
    fn respell(&self, resolver: &mut Resolver, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
        let facts = resolver.facts(file);
        let Expr::Member { object, name, space } = facts[expr] else { return None };
        let receiver = resolver.value(file, object);
        let Type::Instance { def, .. } = resolver.types[receiver] else { return None };
        if matches!(found.first(), Some(Sense::Defs(_))) || !resolver.world.is_prelude(def.file) {
            return None;
        }
        let opened = resolver.in_namespace_of(file, ScopeId::FILE, resolver.name_of(def)?, Space::Type);
        let opened = resolver.type_of(&opened, &[]);
        Some(resolver.own_member(opened, facts.names.name(name), space)).filter(|added| !added.is_empty())
    }

    /// What `attr_reader` makes gives the instance variable of its name.
    fn implicit_result(&self, resolver: &mut Resolver, function: DefRef) -> Ty {
        let def = resolver.def(function);
        let Some(body) = def.body().filter(|_| def.flags.contains(Flags::FIELD)) else { return Ty::UNKNOWN };
        let this = resolver.this(function.file, body);
        resolver.member_type(this, Name::of(&format!("@{}", resolver.spelling(function))))
    }

    /// A bare word is a variable or a method of `self`.
    fn certainty_of_unbound(&self, resolver: &mut Resolver, mention: &Use) -> Option<Certainty> {
        let facts = resolver.facts(resolver.home);
        let Expr::Name { scope, .. } = facts[resolver.head_of(mention)] else { return None };
        let method = facts[scope].owner.map(|owner| &facts[owner])?;
        if !method.kind.is_callable()
            || method.name.is_none()
            || !may_be_missing(resolver, facts.names.text(mention.name))
        {
            return None;
        }
        let this = resolver.this(resolver.home, scope);
        let lacks = resolver.lacks_of(mention, ExprId::UNKNOWN, this)?;
        lacks.iter().all(|lack| is_surely_lacking(resolver, lack)).then_some(Certainty::Proven)
    }

    fn certainty_of_missing_member(&self, resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
        let is_proven = lack.mention.kind != LinkKind::Write
            && may_be_missing(resolver, lack.text)
            && !(resolver.is_receiver(lack.object) && resolver.is_in_closure(lack.mention.at))
            && resolver.is_sure(resolver.home, lack.object)
            && is_surely_lacking(resolver, lack);
        is_proven.then_some(Certainty::Proven)
    }

    fn is_as_declared(&self, resolver: &mut Resolver, def: DefRef) -> bool {
        let instance = resolver.instance(def, &[]);
        let lineage = resolver.lineage(instance);
        resolver.declaration_in(&lineage, Name::of("new")).is_none()
    }

    fn certainty_of_misfit(&self, resolver: &mut Resolver, call: &Use, callee: Hit, _: Certainty) -> Option<Certainty> {
        let facts = resolver.facts(resolver.home);
        let Expr::Call { args, callee: head, constructs, .. } = facts[call.expr] else { return None };
        // A bare `super` passes on what its method was given, and an alias takes what its original does.
        let is_super = facts.names.text(call.name) == "super";
        if is_super && args.len == 0 || resolver.def(callee.def).flags.intersects(Flags::VARIADIC | Flags::SETTER) {
            return None;
        }
        let callees = resolver.callees(resolver.home, call.expr);
        // `kind.new(a)` constructs what the method `kind` gives.
        if constructs && resolver.def(callee.def).kind != DefKind::Constructor {
            return None;
        }
        let (object, receiver) = match (facts[head], callees.made()) {
            (_, Some((made, _))) => (head, made),
            (Expr::Member { object, .. }, _) => (object, resolver.value(resolver.home, object)),
            (Expr::Name { scope, .. }, _) => (ExprId::UNKNOWN, resolver.this(resolver.home, scope)),
            _ => return Some(Certainty::IfOnceSound),
        };
        let Some(class) = resolver.class_behind(receiver) else { return Some(Certainty::IfOnceSound) };
        let instance = resolver.instance(class, &[]);
        let lineage = resolver.lineage(instance);
        let is_own_method = resolver.container(callee.def).is_some_and(|holder| resolver.is_same_type(holder, class));
        // Before Ruby 3 a hash could be given as keywords.
        let slots = resolver.slots(callee);
        let has_unknown_keyword =
            resolver.mismatches(&facts[args], &slots).iter().any(|it| matches!(it, Mismatch::Unknown(_)));
        let by_position = facts[args].iter().filter(|&&arg| !matches!(facts[arg], Expr::Labelled { .. })).count();
        let may_be_hash = slots.iter().any(|slot| slot.takes_keyword())
            && !has_unknown_keyword
            && by_position == args.len as usize
            && by_position == 1 + slots.iter().filter(|slot| slot.takes_position()).count();
        let is_lent = (object == ExprId::UNKNOWN || resolver.is_receiver(object)) && resolver.is_in_closure(call.at);
        let is_proven = callees.is_single()
            && !(is_super || may_be_hash || is_lent)
            && (is_own_method || resolver.is_known_whole(&lineage))
            && resolver.is_sure(resolver.home, object)
            && !resolver.may_run_other(object, class, callee);
        Some(if is_proven { Certainty::Proven } else { Certainty::IfOnceSound })
    }
}

/// Whether `name` is that of a method which nothing in the workspace spells, and which not every object has.
fn may_be_missing(resolver: &mut Resolver, name: &str) -> bool {
    name.starts_with(char::is_lowercase)
        && !is_among(OF_OBJECTS, name)
        && !STARTS_OF_OBJECTS.split(' ').any(|start| name.starts_with(start))
        && !resolver.is_assigned_anywhere(name)
        && !resolver.is_assigned_anywhere(name.trim_end_matches(['?', '!']))
        && !resolver.is_quoted_here(name)
}

fn is_surely_lacking(resolver: &mut Resolver, lack: &Lack) -> bool {
    // A class without a constructor may be a library's, to which the workspace only adds.
    let is_ours = resolver.def(lack.owner).kind == DefKind::Class
        && resolver.declaration_in(&lack.lineage, Name::of("initialize")).is_some();
    is_ours
        && !is_open(resolver, &lack.lineage)
        && !lack.lineage.ancestors.iter().any(|ancestor| may_be_reopened(resolver, ancestor.def))
        && !resolver.has_descendant(lack.owner, |resolver, _, lineage| is_open(resolver, lineage))
}

/// Whether it may be a library's class or module, to which the workspace only adds.
fn may_be_reopened(resolver: &mut Resolver, def: DefRef) -> bool {
    let is_named_after = |path: &str, name: &str| path.replace('_', "").eq_ignore_ascii_case(name);
    let name = resolver.spelling(def);
    let parts = resolver.parts(def);
    let stem = |part: &DefRef| paths::file_name(resolver.path(part.file)).trim_end_matches(".rb");
    let has_own_file = parts.iter().any(|part| is_named_after(stem(part), name));
    let outermost = std::iter::successors(Some(def), |&inner| resolver.container(inner)).last().unwrap_or(def);
    let namespace = resolver.spelling(outermost);
    // `module A::B` needs an `A`, which no file declares.
    let is_undeclared = resolver.parts(outermost).iter().all(|&part| resolver.def(part).symbol.is_none());
    if is_undeclared && !has_own_file || resolver.dialect(def.file).library.implicit.has(namespace) {
        return true;
    }
    for file in parts.iter().map(|part| part.file).chain([resolver.home]) {
        resolver.depend_on(file, |id| Table::Bodies.entry(id));
        let facts = resolver.facts(file);
        for expr in &facts.exprs {
            let Expr::Module { specifier, scope } = *expr else { continue };
            let specifier = facts.names.text(specifier);
            if is_named_after(specifier.split('/').next().unwrap_or(specifier), namespace)
                && !matches!(Ruby.find_module(resolver, file, scope, specifier), Target::Inside(_))
            {
                return true;
            }
        }
    }
    false
}

fn is_open(resolver: &Resolver, lineage: &Lineage) -> bool {
    !resolver.is_known_whole(lineage)
        || resolver.declaration_in(lineage, Name::of("method_missing")).is_some()
        || lineage.ancestors.iter().any(|ancestor| makes_methods(resolver, ancestor.def))
        // A hook may give methods to whatever takes the module on.
        || ["included", "extended", "inherited"].iter().any(|hook| resolver.declaration_in(lineage, Name::of(hook)).is_some())
}

/// Whether the body of a class, or one of its methods, calls something that may define methods.
fn makes_methods(resolver: &Resolver, class: DefRef) -> bool {
    let facts = resolver.facts(class.file);
    let members = resolver.def(class).body().into_iter().flat_map(|body| facts.defs_in(body));
    members.chain([class.id]).any(|id| facts[id].flags.contains(Flags::INCOMPLETE))
}
