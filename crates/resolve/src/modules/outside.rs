//! Names that lead out of the workspace's files, and whether that can be trusted.
//!
//! Invariant: an import is outside only if it names a standard module or a declared dependency. Any other may come back
//! through an alias or a search path that we cannot see, so each name that is taken from it is undecided. The values
//! that come from such a name are in doubt too, but only if the workspace defines that name: else they cannot be ours.

use naksh_model::{Doubt, Expr, ExprId, FileId, Name, Space};
use smallvec::smallvec;

use crate::Manifests;
use crate::publish::Table;
use crate::resolver::types::{Origin, Outside, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense, doubt};

impl<'w> Resolver<'w> {
    /// The manifests, to read what `entry` covers.
    pub fn manifests(&mut self, entry: Name) -> &'w Manifests {
        self.lookups.insert(entry.key());
        self.world.manifests()
    }

    pub fn is_declared(&mut self, dependency: Name) -> bool {
        self.manifests(dependency).has(dependency)
    }

    /// The origin of what comes from a standard module or a declared dependency.
    pub fn package(&mut self, name: &str) -> Origin {
        let known = self.packages.iter().position(|known| **known == *name);
        let place = known.unwrap_or(self.packages.len());
        let Ok(number) = u16::try_from(place) else { return Origin::UNNAMED };
        if known.is_none() {
            self.packages.push(name.into());
        }
        Origin::Package(Some(number))
    }

    pub fn origin_of(&self, ty: Ty) -> Option<Origin> {
        match self.types[ty] {
            Type::Outside(Outside::Named { origin, .. }) => Some(origin),
            _ => None,
        }
    }

    /// Whether `name`, taken by `file` from a module of this origin, may be a definition of the workspace.
    pub(super) fn may_come_back(&mut self, file: FileId, origin: Origin, name: Name) -> bool {
        origin == Origin::Undeclared && !self.publishers(Table::TopLevel.entry_in(self.dialect(file), name)).is_empty()
    }

    pub fn outside_name(&mut self, origin: Origin, parent: Name, text: &str) -> Meaning {
        let name = Name::of(text);
        let is_capitalised = text.starts_with(char::is_uppercase);
        let named = Outside::Named { path: parent.join(name), name, is_capitalised, origin };
        smallvec![Sense::Value(self.types.outside(named))]
    }

    /// An unknown value in the place of `found`, if `expr` reads a name that nothing binds and that is not written as
    /// a type. It may be inherited from a library's class, and hold what the workspace gave that.
    pub fn as_inherited(&self, file: FileId, expr: ExprId, found: &Meaning) -> Option<Meaning> {
        let (Expr::Name { space: Space::Value, .. }, &[Sense::Value(ty)]) = (self.facts(file)[expr], &found[..]) else {
            return None;
        };
        let Type::Outside(Outside::Named { path, name, is_capitalised: false, origin: Origin::UNNAMED }) =
            self.types[ty]
        else {
            return None;
        };
        let is_unbound = path == Name::tag(0).join(name) && !self.dialect(file).library.roots.has_name(name);
        is_unbound.then(|| smallvec![Sense::Value(Ty::UNKNOWN)])
    }

    pub fn outside_module(&mut self, file: FileId, origin: Origin, specifier: &str) -> Meaning {
        if let Some(installed) = self.installed_module(file, origin, specifier) {
            return installed;
        }
        match specifier.rsplit_once('.') {
            Some((parent, last)) => self.outside_name(origin, qualified(parent), last),
            None => self.outside_name(origin, Name::tag(0), specifier),
        }
    }

    pub fn member_of_outside(&mut self, file: FileId, ty: Ty, text: &str, space: Space) -> Meaning {
        let Type::Outside(Outside::Named { path, name: holder, origin, .. }) = self.types[ty] else {
            return doubt(Doubt::UnknownReceiver);
        };
        let name = Name::of(text);
        if self.may_come_back(file, origin, name) {
            return doubt(Doubt::UndeclaredImport);
        }
        let mut found = self.in_standard_module(file, path, name, space);
        if found.is_empty() {
            let instance = self.types.outside(Outside::Value(Some(holder)));
            found = self.member_from_extensions(instance, Some(holder), name, space, true);
        }
        if found.is_empty() { self.outside_name(origin, path, text) } else { found }
    }

    pub(super) fn in_standard_module(&mut self, file: FileId, path: Name, name: Name, space: Space) -> Meaning {
        let is_standard = self.dialect(file).standard_modules.iter().any(|module| match module.strip_prefix("*.") {
            Some(anywhere) => Name::of(anywhere) == name,
            None => qualified(module) == path,
        });
        if is_standard { self.in_prelude(file, name, space) } else { Meaning::new() }
    }
}

/// The qualified name of an outside module, from its dotted form.
fn qualified(dotted: &str) -> Name {
    dotted.split('.').fold(Name::tag(0), |path, part| path.join(Name::of(part)))
}
