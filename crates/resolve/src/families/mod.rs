//! What sets the families of languages apart. Languages of one family can call each other.
//!
//! Invariant: [`of`], [`packaging`] and [`moves::mover`] alone choose by the family that a file is in. The rest of the
//! crate asks the family a question, or reads one of its [`Rules`]. Each default is what a language without a quirk of
//! its own does.

mod c;
mod cargo;
mod dart;
mod dotnet;
mod elixir;
mod go;
mod jvm;
mod lua;
pub mod moves;
mod node;
mod packaging;
pub(crate) mod patterns;
mod php;
mod python;
mod ruby;
mod rules;
mod schemas;
mod shell;
mod swift;
mod terraform;

use std::rc::Rc;

use naksh_model::{
    Certainty, Def, DefId, Dialect, Doubt, ExprId, Facts, Fault, FileId, ModuleSystem, Name, NameId, Position, ScopeId,
    Space, Use, Visibility,
};

use crate::checks::{ClassRules, Finding, Lack, MadeConstructor, Sort, Structure};
use crate::modules::Target;
use crate::publish::Publication;
use crate::resolver::types::{DefRef, Group, Hit, Module, Origin, Ty};
use crate::resolver::{Meaning, Resolver};
pub(crate) use c::Inclusions;
pub(crate) use packaging::{Packaging, Unbound};
pub(crate) use python::{Classes, is_standard as is_standard_in_python};
pub(crate) use rules::Rules;

pub(crate) fn of(dialect: &Dialect) -> &'static dyn Family {
    match dialect.modules {
        ModuleSystem::None => &Isolated,
        ModuleSystem::Node => &node::Node,
        ModuleSystem::Python => &python::Python,
        ModuleSystem::Cargo => &cargo::Cargo,
        ModuleSystem::Go => &go::Go,
        ModuleSystem::Jvm if dialect.is_unchecked => &jvm::Scala,
        ModuleSystem::Jvm if dialect.smart_casts => &jvm::KOTLIN,
        ModuleSystem::Jvm => &jvm::JAVA,
        ModuleSystem::Dotnet => &dotnet::Dotnet,
        ModuleSystem::Swift => &swift::Swift,
        ModuleSystem::C => &c::C,
        ModuleSystem::Php => &php::Php,
        ModuleSystem::Ruby => &ruby::Ruby,
        ModuleSystem::Dart => &dart::Dart,
        ModuleSystem::Elixir => &elixir::Elixir,
        ModuleSystem::Lua => &lua::Lua,
        ModuleSystem::Shell => &shell::Shell,
        ModuleSystem::Sql => &schemas::Sql,
        ModuleSystem::Proto => &schemas::Proto,
        ModuleSystem::Terraform => &terraform::Terraform,
    }
}

/// `None` for a family whose libraries are not read.
pub(crate) fn packaging(dialect: &Dialect) -> Option<&'static Packaging> {
    match dialect.modules {
        ModuleSystem::Node => Some(&packaging::NODE),
        ModuleSystem::Python => Some(&packaging::PYTHON),
        ModuleSystem::Cargo => Some(&packaging::CARGO),
        ModuleSystem::Go => Some(&packaging::GO),
        ModuleSystem::Jvm => Some(&packaging::JVM),
        _ => None,
    }
}

/// Whether `word` is one of `words`, which white space sets apart.
pub(crate) fn is_among(words: &str, word: &str) -> bool {
    let is_edge = |at: usize| words.as_bytes().get(at).is_none_or(u8::is_ascii_whitespace);
    let is_word = !word.is_empty() && !word.bytes().any(|byte| byte.is_ascii_whitespace());
    let mut places = memchr::memmem::find_iter(words.as_bytes(), word);
    is_word && places.any(|at| is_edge(at.wrapping_sub(1)) && is_edge(at + word.len()))
}

pub(crate) trait Family: Sync {
    fn rules(&self) -> &'static Rules;

    /// The entry of the manifests on which every file of the family depends.
    fn project_entry(&self) -> Option<Name> {
        None
    }

    // What a file publishes

    /// The namespace that files share at their top level, if they do.
    fn root_namespace(&self, _path: &str, _facts: &Facts, dialect: &Dialect) -> Option<Name> {
        self.rules().shares_root_namespace.then(|| Name::tag(dialect.modules as u64))
    }

    /// Adds the keys that only this family looks up.
    fn publish(&self, _publication: &mut Publication) {}

    /// The entry of a definition that has the name `qualified` in a shared namespace.
    fn entry_of(&self, _path: &str, _def: &Def, qualified: Name) -> Name {
        qualified
    }

    /// Adds the definitions that files find in a way of its own.
    fn add_entries(&self, _path: &str, _facts: &Facts, _dialect: &Dialect, _entries: &mut Vec<(Name, DefId)>) {}

    /// Whether a top-level definition can be looked up through its file, and not only through its namespace.
    fn is_keyed_by_file(&self, _publication: &Publication, _def: DefId, _name: Name) -> bool {
        true
    }

    /// Whether the file's top-level names may be in scope elsewhere with no import that we can see.
    fn declares_globals(&self, _facts: &Facts) -> bool {
        false
    }

    /// Whether a function of this name assigns the member that one of its first two arguments spells.
    fn assigns_by_name(&self, _function: &str) -> bool {
        false
    }

    // Modules and names

    /// Where the module name that `file` writes in `scope` leads.
    fn find_module(&self, _resolver: &mut Resolver, _file: FileId, _scope: ScopeId, _specifier: &str) -> Target {
        Target::Outside(Origin::UNNAMED)
    }

    /// What every file can name without an import, short of the prelude.
    fn at_root(&self, resolver: &mut Resolver, file: FileId, name: Name, space: Space) -> Meaning {
        resolver.in_namespace_of(file, ScopeId::FILE, name, space)
    }

    /// Whether other uses at the same place say all that a word which was not parsed can mean.
    fn is_read_otherwise(&self, _resolver: &mut Resolver, _word: &Use) -> bool {
        false
    }

    /// Whether no glob can bring in the name that stands at `position`.
    fn passes_globs_by(&self, _resolver: &mut Resolver, _file: FileId, _name: NameId, _position: Position) -> bool {
        false
    }

    /// Whether code that we cannot read may declare a name that nothing binds.
    fn may_bind_unseen(&self, resolver: &mut Resolver, file: FileId, _text: &str, _space: Space) -> bool {
        resolver.dialect(file).dynamic_names
    }

    /// A member that a type of the workspace has, though no body of it or of its bases declares it.
    fn made_members(&self, _: &mut Resolver, _owner: DefRef, _receiver: Ty, _name: Name, _via_class: bool) -> Group {
        Group::new()
    }

    /// Members that any type may get from elsewhere, where it has none of its own.
    fn blanket_members(&self, _resolver: &mut Resolver, _receiver: Ty, _name: Name) -> Meaning {
        Meaning::new()
    }

    /// What the call `callee(args)` of `file` means, where the language has a say beyond `named`, which lookup gave.
    fn dispatch(&self, _: &mut Resolver, _file: FileId, _callee: ExprId, _args: &[ExprId], named: Meaning) -> Meaning {
        named
    }

    /// Whether code that we cannot read may give such a type a member that the workspace declares.
    fn may_inherit_unseen(&self, _resolver: &mut Resolver, _owner: DefRef, _name: Name) -> bool {
        false
    }

    /// What the build imports for a file that names it without an import.
    fn auto_import(&self, _resolver: &mut Resolver, _file: FileId, _text: &str, _space: Space) -> Meaning {
        Meaning::new()
    }

    /// Whether only the workspace can use what the file being resolved offers. `None` if its manifests do not say.
    /// `packages` are the dependencies that only applications have.
    fn is_in_application(&self, _resolver: &mut Resolver, _packages: &[&String]) -> Option<bool> {
        None
    }

    /// Where a name that nothing binds comes from.
    fn origin_of_unbound(&self, _resolver: &mut Resolver, _file: FileId, _text: &str, _space: Space) -> Origin {
        Origin::UNNAMED
    }

    /// The module that a name stands for among all the packages, where no file or namespace holds those.
    fn package_root(&self, _resolver: &mut Resolver, _name: Name) -> Option<Module> {
        None
    }

    /// What `module.text` means in `file` though the module does not declare it.
    fn implicit_export(&self, _: &mut Resolver, _file: FileId, _module: &Module, _text: &str, _: Space) -> Meaning {
        Meaning::new()
    }

    /// What a file has put in the place of its module.
    fn assigned_export(&self, _resolver: &mut Resolver, _file: FileId) -> Option<Meaning> {
        None
    }

    /// The answer for a name that a module does not declare, if its globs are not to be asked.
    fn export_before_globs(&self, _: &mut Resolver, _module: &Module, _name: Name, _: Space) -> Option<Meaning> {
        None
    }

    /// Whether a glob of `module` in `file` brings in the names that the module does not export.
    fn glob_takes_private(&self, _resolver: &Resolver, _file: FileId, _module: &Module) -> bool {
        true
    }

    /// Whether a glob of `module` brings in `name`, if the module has it.
    fn glob_takes(&self, _resolver: &mut Resolver, _module: &Module, _name: Name) -> bool {
        true
    }

    /// What a name or a member means by a rule of the language, if that is not `found`, which lookup gives.
    fn respell(&self, _resolver: &mut Resolver, _file: FileId, _expr: ExprId, _found: &Meaning) -> Option<Meaning> {
        None
    }

    /// Those of `declared`, the definitions of a name in a namespace, that `asker` sees. `None` if that is in doubt.
    fn visible_in_namespace(
        &self,
        resolver: &mut Resolver,
        asker: FileId,
        _namespace: Name,
        _name: Name,
        declared: Group,
    ) -> Option<Group> {
        Some(resolver.without_private(asker, declared))
    }

    /// The files that an import of a shared namespace depends on.
    fn files_of_namespace(&self, _resolver: &mut Resolver, _namespace: Name) -> Vec<FileId> {
        Vec::new()
    }

    /// The name under which an import binds a namespace, where the namespace itself chooses that.
    fn own_name_of(&self, _resolver: &mut Resolver, _namespace: Name) -> Option<Name> {
        None
    }

    // Calls

    /// What a function gives that has neither a declared result nor a body.
    fn implicit_result(&self, _resolver: &mut Resolver, _function: DefRef) -> Ty {
        Ty::UNKNOWN
    }

    /// Whether null can be given as a `ty` that is not written as optional.
    fn takes_null(&self, _resolver: &Resolver, _file: FileId, _ty: Ty) -> bool {
        true
    }

    /// Whether a call by its name can run a method.
    fn is_called_by_name(&self, _method: &Def) -> bool {
        true
    }

    // Checks

    /// Whether the file's module has no names but those that it declares or takes by a glob.
    fn declares_all_exports(&self, _path: &str, _facts: &Facts) -> bool {
        false
    }

    /// For a family whose types are structural.
    fn structure(&self) -> Option<&'static dyn Structure> {
        None
    }

    /// The members of what an asynchronous function gives before it is awaited, set apart by white space.
    fn members_of_pending(&self) -> Option<&'static str> {
        None
    }

    /// Whether a build may add `name` to the module at `path`, in a file that is not indexed.
    fn may_be_built(&self, _path: &str, _name: &str) -> bool {
        false
    }

    /// How sure it is that a module which the workspace lacks is not made by a build.
    fn certainty_of_missing_module(&self, _resolver: &mut Resolver, _specifier: &str) -> Certainty {
        Certainty::IfOnceSound
    }

    /// The same for a name that the module of `file` lacks.
    fn certainty_of_missing_export(&self, resolver: &mut Resolver, file: FileId, name: &str) -> Certainty {
        if self.may_be_built(resolver.path(file), name) { Certainty::IfOnceSound } else { Certainty::Proven }
    }

    /// How sure it is that a bare name which no scope, import or prelude binds is wrong. `None` if it may be right.
    fn certainty_of_unbound(&self, _resolver: &mut Resolver, _mention: &Use) -> Option<Certainty> {
        None
    }

    /// The same for a member that neither a type nor its known bases declare.
    fn certainty_of_missing_member(&self, resolver: &mut Resolver, lack: &Lack) -> Option<Certainty> {
        // A value of an interface may have been narrowed in a way that we do not follow.
        let is_concrete = lack.is_plain && resolver.def(lack.owner).kind != naksh_model::DefKind::Interface;
        let is_sure = self.rules().resolves_exactly && is_concrete && resolver.is_known_whole(&lack.lineage);
        is_sure.then_some(Certainty::Proven)
    }

    /// The same for a call whose arguments `callee` does not take. `usual` is what the [`Rules`] alone give.
    fn certainty_of_misfit(
        &self,
        resolver: &mut Resolver,
        call: &Use,
        callee: Hit,
        usual: Certainty,
    ) -> Option<Certainty> {
        let may_fit = self.rules().calls_pass_over_misfits && resolver.may_fit_after_all(call.expr, callee);
        (!may_fit).then_some(usual)
    }

    /// Whether a call of a function or class gives what its declaration says, which a decorator may change.
    fn is_as_declared(&self, _resolver: &mut Resolver, _def: DefRef) -> bool {
        true
    }

    /// How sure it is that no library has a name which a namespace of the workspace lacks.
    fn certainty_of_missing_in_namespace(&self, _: &mut Resolver, _: &Use, _namespace: Name) -> Option<Certainty> {
        None
    }

    /// The names among which to seek the one that was meant.
    fn names_in_namespace<'w>(&self, _resolver: &mut Resolver<'w>, _namespace: Name) -> Vec<&'w str> {
        Vec::new()
    }

    /// How sure it is that a method which says that it overrides, and is linked to nothing, overrides nothing.
    fn certainty_of_overriding_nothing(&self, resolver: &mut Resolver, method: DefRef) -> Option<Certainty> {
        (!resolver.may_override_unseen(method)).then_some(Certainty::IfOnceSound)
    }

    /// Whether a class whose bases are all known has no other way to get `method` than by declaring it.
    fn must_declare(&self, _resolver: &mut Resolver, _class: DefRef, _method: &str) -> bool {
        false
    }

    /// The constructor that the language makes from the fields of `class`, if that is the one which runs.
    fn made_constructor(&self, _resolver: &mut Resolver, _class: DefRef) -> Option<Rc<MadeConstructor>> {
        None
    }

    /// The same, if the instances of `class` are dictionaries whose keys are its fields.
    fn declared_keys(&self, _resolver: &mut Resolver, _class: DefRef) -> Option<Rc<MadeConstructor>> {
        None
    }

    /// How sure it is that `object[key]` is wrong, where `object` is of such a class and that lacks the key.
    fn certainty_of_missing_key(&self, _: &mut Resolver, _key: &Use, _object: ExprId, _: DefRef) -> Option<Certainty> {
        None
    }

    /// Whether `call` runs `callee`, with the parameters that are written for it.
    fn is_surely_run(&self, resolver: &mut Resolver, call: &Use, callee: Hit) -> bool {
        self.certainty_of_misfit(resolver, call, callee, Certainty::Proven) == Some(Certainty::Proven)
    }

    /// For `checks_annotations`: the sort of a standard type, or of `a string`, `a number` or `a boolean`.
    fn basic_type(&self, _name: &str) -> Option<crate::checks::Basic> {
        None
    }

    fn name_of_null(&self) -> &'static str {
        "null"
    }

    /// Whether only what derives from `class` can be given as one.
    fn is_nominal_class(&self, _resolver: &mut Resolver, _class: DefRef) -> bool {
        false
    }

    /// Whether an instance of `class` can be given as nothing but its bases in the workspace.
    fn has_only_known_bases(&self, _resolver: &mut Resolver, _class: DefRef) -> bool {
        false
    }

    /// What keeps `class` from having instances: itself, or a method that it leaves abstract.
    fn abstract_part(&self, _resolver: &mut Resolver, _class: DefRef) -> Option<DefRef> {
        None
    }

    /// A fault of a use that lookup cannot tell, and the family's own rules can.
    fn find_fault(&self, _resolver: &mut Resolver, _mention: &Use, _doubt: Option<Doubt>) -> Option<Finding> {
        None
    }

    /// Adds the faults of the file that only this family has, and that belong to no one use.
    fn find_other_faults(&self, _resolver: &mut Resolver, _faults: &mut Vec<Fault>) {}

    /// Whether a compiler reads byte `at` of the file being resolved as we do.
    fn is_compiled(&self, _resolver: &mut Resolver, _at: u32) -> bool {
        true
    }

    /// Whether no condition on the system or the features stands around byte `at` of the file being resolved.
    fn is_in_every_build(&self, _resolver: &mut Resolver, _at: u32) -> bool {
        true
    }

    /// Whether a definition is in every build what its text says.
    fn is_as_written(&self, _resolver: &mut Resolver, _def: DefRef) -> bool {
        true
    }

    /// Whether some builds leave a member out.
    fn is_conditional(&self, _resolver: &mut Resolver, _member: DefRef) -> bool {
        false
    }

    /// Whether a compiler, too, takes `meant` for what `mention` names.
    fn is_surely_meant(&self, _resolver: &mut Resolver, _mention: &Use, _meant: DefRef) -> bool {
        true
    }

    /// Whether two definitions of one name in one module or type cannot both stand.
    fn do_clash(&self, _resolver: &mut Resolver, _one: DefRef, _other: DefRef) -> bool {
        false
    }

    /// `None` for a type that may be, or may turn into, any other.
    fn sort_of(&self, _resolver: &mut Resolver, _ty: Ty) -> Option<Sort> {
        None
    }

    /// Whether a value of `ty` can be written as a string, though it is no text.
    fn is_written_as_string(&self, _resolver: &Resolver, _ty: Ty) -> bool {
        false
    }

    /// How the family is checked, if its types name their bases and declare all their members.
    fn class_rules(&self) -> Option<&ClassRules> {
        None
    }

    /// Whether the host of a script at `path` may import names for it.
    fn has_unseen_imports(&self, _path: &str) -> bool {
        false
    }

    /// Whether a macro or a processor may give `holder` a member `text`.
    fn may_make(&self, _resolver: &mut Resolver, _holder: DefRef, _text: &str) -> bool {
        false
    }

    /// Whether one may change the modifiers of its members.
    fn may_change_modifiers(&self, _resolver: &mut Resolver, _holder: DefRef) -> bool {
        false
    }

    /// Whether a library or a build may add `text` to the first of `namespaces`. The others are those around it.
    fn may_be_added_to(&self, _resolver: &mut Resolver, _namespaces: &[Name], _text: &str) -> bool {
        true
    }

    /// Whether byte `at` of the file being resolved lies in the file, module or unit that `region` names for `def`.
    /// True where that cannot be told, or where name lookup has seen to it already.
    fn is_within(&self, _resolver: &mut Resolver, _at: u32, _def: DefRef, _region: Visibility) -> bool {
        true
    }
}

/// A language of which only the scopes inside one file are known.
struct Isolated;

impl Family for Isolated {
    fn rules(&self) -> &'static Rules {
        &Rules { unbound_may_be_anything: true, ..Rules::PLAIN }
    }
}
