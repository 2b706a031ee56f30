//! Where a name may come from that no source of the workspace shows: a library, the language, a generator.

use naksh_model::{DefKind, Expr, ExprId, FileId, Flags, Glob, LinkKind, Name, ScopeId, Space, Words};

use crate::modules::opening_scopes;
use crate::publish::Table;
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Hit, Module, Ty, Type};

impl<'w> Resolver<'w> {
    /// The names of all the members of a standard type, if they are listed.
    fn standard_members(&self, name: Option<Name>) -> Option<&'w Words> {
        self.dialect(self.home).library.members_of(name?)
    }

    /// The same for a type that is not the prelude's. A namesake there has its members listed only in part.
    pub fn outside_members(&self, name: Option<Name>) -> Option<&'w Words> {
        let prelude = self.facts(self.world.prelude_of(self.home));
        self.standard_members(name.filter(|&name| prelude.defs_named(ScopeId::FILE, name).next().is_none()))
    }

    pub fn is_given_to(&self, kind: &str, text: &str) -> bool {
        self.standard_members(Some(Name::of(kind))).is_some_and(|members| members.has(text))
    }

    /// Whether `ty` may have a member `text`, or an overload of it, besides those that the workspace declares.
    pub fn may_have_unseen(&mut self, ty: Ty, text: &str) -> bool {
        let ty = self.apparent(ty);
        if let Type::Intersection(parts) = self.types.get(ty) {
            return parts.iter().any(|&part| self.deeper(|this| this.may_have_unseen(part, text)).unwrap_or(true));
        }
        let lineage = self.lineage(ty);
        let may_have = |name: Option<Name>| self.standard_members(name).is_none_or(|members| members.has(text));
        let may_inherit = |&name: &Option<Name>| self.outside_members(name).is_none_or(|members| members.has(text));
        if lineage.has_unknown || lineage.outside.iter().any(may_inherit) {
            return true;
        }
        let is_standard = |def: DefRef| self.world.is_prelude(def.file);
        if lineage.ancestors.iter().any(|it| is_standard(it.def) && may_have(self.name_of(it.def))) {
            return true;
        }
        self.is_given_to("__any", text) || lineage.ancestors.iter().any(|ancestor| self.may_gain(ancestor.def, text))
    }

    /// Whether the language or a generator may give this one body a member `text`.
    pub(super) fn may_gain(&mut self, holder: DefRef, text: &str) -> bool {
        let def = self.def(holder);
        let is_given = match def.kind {
            DefKind::Enum => self.is_given_to("__enum", text),
            DefKind::Struct => self.is_given_to("__struct", text),
            kind => !kind.has_members(),
        };
        let has_fields = !def.params().is_empty();
        is_given
            || has_fields && self.is_given_to("__record", text.trim_end_matches(|c: char| c.is_ascii_digit()))
            || def.flags.intersects(Flags::OPEN | Flags::INCOMPLETE)
            || !self.is_readable(holder)
            || self.family(holder.file).may_make(self, holder, text)
    }

    /// Whether an extension of this name may be in scope.
    pub(super) fn may_be_extension(&mut self, text: &str) -> bool {
        let (home, facts) = (self.home, self.facts(self.home));
        let name = Name::of(text);
        let added = self.published(Table::AddedMember.entry_in(self.dialect(home), name));
        if self.is_imported(name) || added.into_iter().any(|def| !self.is_in_lineage_of_its_type(def)) {
            return true;
        }
        // The value may be an optional one, which our types do not show.
        let wrappers = self.dialect(home).library.wrappers.names();
        for wrapper in wrappers {
            let extensions = self.published(Table::Extension.entry_in(self.dialect(home), wrapper));
            if extensions.into_iter().any(|extension| self.declared_by(extension, name).is_some()) {
                return true;
            }
        }
        let shared = if self.rules(home).has_project_globs { self.publishers(Table::project_globs()) } else { &[] };
        facts.globs.iter().any(|glob| self.may_bring_extensions(home, glob))
            || shared.iter().any(|&file| {
                let mut exported = self.facts(file).globs.iter().filter(|glob| glob.flags.contains(Flags::EXPORTED));
                exported.any(|glob| self.may_bring_extensions(file, glob))
            })
    }

    /// Whether a member that is added to a type is found along with that type's own.
    fn is_in_lineage_of_its_type(&mut self, added: DefRef) -> bool {
        let Some(extension) = self.container(added).filter(|&it| self.def(it).kind == DefKind::Extension) else {
            return false;
        };
        let extended = self.extended_type(extension);
        matches!(self.types[extended], Type::Instance { def, .. } if self.name_of(def) == self.name_of(extension))
    }

    fn may_bring_extensions(&mut self, file: FileId, glob: &Glob) -> bool {
        let facts = self.facts(file);
        let mut first = glob.module;
        while let Expr::Member { object, .. } = facts[first]
            && facts[object] != Expr::Root
        {
            first = object;
        }
        let is_standard = facts.final_name(first).is_some_and(|root| self.dialect(file).library.roots.has(root));
        let source = self.value(file, glob.module);
        !is_standard && !matches!(self.types[source], Type::Module(_) | Type::Class(_))
    }

    pub(super) fn is_imported(&self, name: Name) -> bool {
        let facts = self.facts(self.home);
        self.top_scopes().any(|scope| facts.defs_named(scope, name).any(|id| facts[id].kind == DefKind::Alias))
    }

    pub(super) fn top_scopes(&self) -> impl Iterator<Item = ScopeId> + use<'w> {
        opening_scopes(self.facts(self.home))
    }

    /// Whether an import of every name of something may bring in `text` unseen.
    pub(super) fn may_come_by_glob(&mut self, text: &str) -> bool {
        self.facts(self.home).globs.iter().any(|glob| {
            let source = self.value(self.home, glob.module);
            match self.types[source] {
                Type::Module(Module::Shared(_)) => self.may_be_in_package(glob.module, text),
                Type::Class(instance) => self.may_have_unseen(instance, text),
                _ => true,
            }
        })
    }

    /// `package` is an expression that names a namespace of the workspace.
    pub(super) fn may_be_in_package(&mut self, package: ExprId, text: &str) -> bool {
        let facts = self.facts(self.home);
        let mut namespaces = Vec::new();
        let mut next = Some(package);
        while let Some(part) = next {
            let module = self.value(self.home, part);
            let Type::Module(Module::Shared(namespace)) = self.types[module] else { return true };
            namespaces.push(namespace);
            next = if let Expr::Member { object, .. } = facts[part] { Some(object) } else { None };
        }
        self.family(self.home).may_be_added_to(self, &namespaces, text)
    }

    /// Whether something unseen may come before `found`, on the way out from where the bare name `expr` stands.
    pub fn may_be_shadowed(&mut self, expr: ExprId, found: DefRef) -> bool {
        let (file, facts) = (self.home, self.facts(self.home));
        let Expr::Name { name, scope, .. } = facts[expr] else { return false };
        let (text, holder) = (facts.names.text(name), self.container(found));
        let def = self.def(found);
        let is_local = !facts.is_top(scope)
            && found.file == file
            && !facts.is_top(def.scope)
            && holder.is_none_or(|holder| self.def(holder).kind.is_callable());
        if def.kind.has_members() || self.class_rules().is_none() || is_local && self.switches().calls_pass_outwards {
            return false;
        }
        for scope in facts.scope_chain(scope) {
            let owner = facts[scope].owner.map(|id| DefRef { file, id });
            if let Some(receiver) = owner.and_then(|owner| self.implicit_receiver(owner)) {
                let is_declaring = self.lineage(receiver).ancestors.iter().any(|it| Some(it.def) == holder);
                if is_declaring {
                    return def.kind.is_callable() && self.may_have_unseen(receiver, text);
                }
                if self.may_have_unseen(receiver, text) && (found.file != file || def.scope != scope) {
                    return true;
                }
            }
            if found.file == file && def.scope == scope && !facts.is_top(scope) {
                return false;
            }
        }
        def.kind.is_callable() && holder.is_some_and(|it| self.def(it).kind.has_members()) && {
            let declaring = holder.map_or(Ty::UNKNOWN, |holder| self.instance(holder, &[]));
            self.may_have_unseen(declaring, text) || !self.is_imported(Name::of(text)) && self.may_come_by_glob(text)
        }
    }

    /// The type whose members are in scope inside `owner`, if there is one.
    pub fn implicit_receiver(&mut self, owner: DefRef) -> Option<Ty> {
        let def = self.def(owner);
        if def.kind.has_members() {
            let this = self.types.intern(Type::Param(owner));
            return Some(self.apparent(this));
        }
        if !self.switches().calls_pass_outwards || !def.kind.is_callable() {
            return None;
        }
        if let Some(receiver) = self.receiver_of(owner) {
            return Some(self.apparent(receiver));
        }
        let has_context = def.shape.as_ref().is_some_and(|shape| shape.context.is_some());
        let context = self.context(owner);
        (has_context && self.signature(context).is_none()).then_some(Ty::UNKNOWN)
    }

    /// Whether a function other than `known` may take a call of this bare name.
    pub(super) fn may_pass_outwards(&mut self, callee: ExprId, known: &[Hit]) -> bool {
        let (file, facts) = (self.home, self.facts(self.home));
        let Expr::Name { name: spelled, scope, .. } = facts[callee] else { return true };
        let (name, text) = (facts.names.name(spelled), facts.names.text(spelled));
        let is_known = |def: DefRef| known.iter().any(|hit| hit.def == def);
        let is_member = |hit: &Hit| self.container(hit.def).is_some_and(|holder| self.def(holder).kind.has_members());
        let is_member = known.iter().any(is_member);
        if self.dialect(file).library.implicit.has(text) || is_member && self.is_imported(name) {
            return true;
        }
        let extensions = self.published(Table::AddedMember.entry_in(self.dialect(file), name));
        if !extensions.into_iter().all(is_known) || facts.globs.iter().any(|glob| self.may_bring_extensions(file, glob))
        {
            return true;
        }
        for scope in facts.scope_chain(scope) {
            let mut namesakes: Vec<DefRef> = facts.defs_named(scope, name).map(|id| DefRef { file, id }).collect();
            if let Some(namespace) = self.namespace_of(file, scope) {
                namesakes.extend(self.published(namespace.join(name)));
            }
            if let Some(receiver) = facts[scope].owner.and_then(|id| self.implicit_receiver(DefRef { file, id })) {
                if self.may_have_unseen(receiver, text) {
                    return true;
                }
                namesakes.extend(self.namesakes_in(receiver, name));
            }
            if namesakes.into_iter().any(|def| self.def(def).kind != DefKind::Alias && !is_known(def)) {
                return true;
            }
        }
        false
    }

    /// Every member of this name that `ty` or a companion of it declares or inherits, whoever may use it.
    pub(super) fn namesakes_in(&mut self, ty: Ty, name: Name) -> Vec<DefRef> {
        let mut bodies: Vec<DefRef> = self.lineage(ty).ancestors.iter().map(|ancestor| ancestor.def).collect();
        for companion in bodies.iter().filter_map(|&body| self.companion(body)).collect::<Vec<_>>() {
            bodies.extend(self.lineage(companion).ancestors.iter().map(|ancestor| ancestor.def));
        }
        let mut namesakes = Vec::new();
        for holder in bodies {
            let Some(body) = self.def(holder).body() else { continue };
            namesakes.extend(self.facts(holder.file).defs_named(body, name).map(|id| holder.sibling(id)));
        }
        namesakes
    }

    /// The type whose members `object.text` can mean, if it is sure to have no others of that name. The second is
    /// true if `object` is the type itself.
    pub(super) fn closed_receiver(&mut self, object: ExprId, text: &str, is_call: bool) -> Option<(Ty, bool)> {
        let value = self.value(self.home, object);
        let (written, via_class) = match self.types[value] {
            Type::Class(instance) => (instance, true),
            _ => (value, false),
        };
        let receiver = self.apparent(written);
        if !matches!(self.types[receiver], Type::Instance { .. }) || self.may_have_unseen(receiver, text) {
            return None;
        }
        if let Type::Param(param) = self.types[written] {
            // A clause elsewhere may bound it further, and one that a call gives may only have been left open.
            let is_variable = matches!(self.facts(self.home)[object], Expr::Name { .. });
            match self.def(param).kind {
                DefKind::Generic if !(is_variable && self.is_library_exact()) => return None,
                DefKind::Extension if self.is_interface(receiver) => return None,
                _ => {}
            }
        }
        let switches = self.switches();
        let takes_extensions = if is_call { switches.extensions_take_calls } else { switches.extensions_take_reads };
        if !self.is_type_sure(object) || takes_extensions && self.may_be_extension(text) {
            return None;
        }
        let bodies = self.lineage(receiver);
        let companions: Vec<Ty> = bodies.ancestors.iter().filter_map(|body| self.companion(body.def)).collect();
        if companions.into_iter().any(|companion| self.may_have_unseen(companion, text)) {
            return None;
        }
        // A value of the root type may have been tested for a library's type.
        let is_root = receiver == self.root_type(self.home);
        if !via_class && self.may_be_smart_cast(object, receiver) && (is_root || self.names_a_type_with(text, receiver))
        {
            return None;
        }
        Some((receiver, via_class))
    }

    pub(super) fn is_interface(&self, ty: Ty) -> bool {
        matches!(self.types[ty], Type::Instance { def, .. } if self.def(def).kind == DefKind::Interface)
    }

    /// Whether the file names a type other than `known` that has this member, as it must to test for that type.
    fn names_a_type_with(&mut self, text: &str, known: Ty) -> bool {
        let (file, facts) = (self.home, self.facts(self.home));
        let name = Name::of(text);
        let inherited = self.namesakes_in(known, name);
        facts.uses.iter().any(|mention| {
            let head = self.head_of(mention);
            if mention.kind != LinkKind::Type || !matches!(facts[head], Expr::Name { .. } | Expr::Member { .. }) {
                return false;
            }
            let meaning = self.meaning(file, head, Space::Any);
            let ty = self.type_of(&meaning, &[]);
            self.namesakes_in(ty, name).iter().any(|def| !inherited.contains(def))
        })
    }
}
