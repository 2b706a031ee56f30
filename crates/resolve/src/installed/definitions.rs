//! What a name means, for someone who asks: the name at a place in a file, or a library's qualified name.

use naksh_model::{DefKind, Doubt, Expr, FileId, Name, Space, Span, SymbolKey, Use};

use crate::resolver::links::Targets;
use crate::resolver::types::{DefRef, Group, Module, Origin, Ty, Type};
use crate::resolver::{Meaning, Resolver, Sense};
use crate::{Library, World};

#[derive(Clone, Debug, PartialEq)]
pub enum Holder {
    Workspace(FileId),
    /// By its path.
    Library(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    pub holder: Holder,
    /// `None` for a local. [`SymbolKey::FILE`] for a module.
    pub symbol: Option<SymbolKey>,
    pub kind: DefKind,
    pub name_span: Span,
}

#[derive(Debug, Default)]
pub struct Meant {
    /// Empty for what comes from a library that is not installed, or from the language.
    pub definitions: Vec<Declared>,
    pub ty: Option<String>,
    pub doubt: Option<Doubt>,
}

/// `None` if no name stands at that byte.
pub fn meant_at(world: &World, library: &dyn Library, file: FileId, at: u32) -> Option<Meant> {
    let mut first = Resolver::new(world, library, file);
    let mut meant = first.meant_at(at)?;
    for enters_all in [false, true] {
        let Some(mut second) = first.with_libraries(enters_all) else { continue };
        let Some(better) = second.meant_at(at) else { continue };
        if meant.definitions.is_empty() || meant.doubt.is_some() && better.doubt.is_none() {
            meant = Meant { ty: better.ty.or(meant.ty), doubt: meant.doubt.and(better.doubt), ..better };
        } else {
            meant.ty = better.ty.or(meant.ty);
        }
        if !meant.definitions.is_empty() {
            break;
        }
    }
    Some(meant)
}

/// The definitions in libraries that `dotted` names, as seen from `file`: a module or a name that the file uses, and
/// then members.
pub fn named_in_library(world: &World, library: &dyn Library, file: FileId, dotted: &str) -> Vec<Declared> {
    let Some(mut resolver) = Resolver::new(world, library, file).with_libraries(true) else { return Vec::new() };
    let root = resolver.root_module(file);
    let mut starts: Vec<(Meaning, &str)> = Vec::new();
    if resolver.rules(file).libraries_share_namespaces {
        starts.push((Meaning::from_elem(Sense::Value(root), 1), dotted));
    }
    for (at, _) in dotted.match_indices('.') {
        let module = resolver.installed_module(file, Origin::UNNAMED, &dotted[..at]);
        starts.extend(module.map(|module| (module, &dotted[at + 1..])));
    }
    if let Some((first, rest)) = dotted.split_once('.') {
        let facts = resolver.facts(file);
        if let Some(mention) = facts.uses.iter().find(|mention| facts.names.text(mention.name) == first) {
            starts.push((resolver.meaning(file, resolver.head_of(mention), Space::Any), rest));
        }
        starts.push((resolver.installed_unbound(file, first, Space::Any), rest));
    }
    for (start, members) in starts {
        let meaning = members.split('.').fold(start, |holder, member| resolver.member_named(&holder, member));
        let mut found = resolver.definitions_of(&meaning);
        found.retain(|declared| matches!(declared.holder, Holder::Library(_)));
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

impl Resolver<'_> {
    fn meant_at(&mut self, at: u32) -> Option<Meant> {
        let (file, facts) = (self.home, self.facts(self.home));
        let mentions = facts.uses.iter().filter(|mention| mention.span().contains(at));
        if let Some(mention) = mentions.min_by_key(|mention| mention.length) {
            return self.meant_by(mention);
        }
        if let Some(label) = facts.labels.iter().find(|label| label.span().contains(at)) {
            let verdict = self.judge_label(label);
            let field = |(target, _): &(naksh_model::SymbolRef, _)| Declared {
                holder: Holder::Workspace(target.file),
                symbol: Some(target.key),
                kind: DefKind::Variable,
                name_span: label.span(),
            };
            if !verdict.targets.is_empty() {
                return Some(Meant { definitions: verdict.targets.iter().map(field).collect(), ..Meant::default() });
            }
        }
        let def = DefRef { file, id: facts.def_ids().find(|&id| facts[id].name_span.contains(at))? };
        if let Some(target) = self.def(def).value.filter(|_| self.def(def).kind == DefKind::Alias) {
            let meaning = self.meaning(file, target, Space::Any);
            let ty = self.value_of(&meaning);
            return Some(Meant { definitions: self.definitions_of(&meaning), ty: self.word_type(ty), doubt: None });
        }
        let ty = self.def_value(def);
        Some(Meant { definitions: self.declared(def).into_iter().collect(), ty: self.word_type(ty), doubt: None })
    }

    fn meant_by(&mut self, mention: &Use) -> Option<Meant> {
        let (file, head) = (self.home, self.head_of(mention));
        if !self.has_settled_receiver(head) && self.sight.is_some() {
            return None;
        }
        let doubt = self.find_targets(mention, &mut Targets::new());
        let mut meaning = self.meaning(file, head, Space::Any);
        let mut ty = self.value(file, head);
        if let Expr::Call { .. } = self.facts(file)[mention.expr] {
            // Of several overloads, the call means one.
            let chosen: Group = self.callees(file, mention.expr).functions().collect();
            if let [Sense::Defs(group)] = &mut meaning[..]
                && !chosen.is_empty()
                && chosen.iter().all(|hit| group.iter().any(|named| named.def == hit.def))
            {
                group.clone_from(&chosen);
                ty = self.types.intern(Type::Function(chosen));
            }
        }
        Some(Meant { definitions: self.definitions_of(&meaning), ty: self.word_type(ty), doubt })
    }

    fn member_named(&mut self, holder: &Meaning, text: &str) -> Meaning {
        let value = self.value_of(holder);
        if let Type::Module(module) = self.types.get(value) {
            return self.member_of_module(self.home, &module, text, Space::Any);
        }
        let instance = self.type_of(holder, &[]);
        for ty in [instance, value].into_iter().filter(|&ty| ty != Ty::UNKNOWN) {
            let found = self.member(ty, ty, Name::of(text), Space::Any);
            if matches!(found.first(), Some(Sense::Defs(_))) {
                return found;
            }
        }
        Meaning::new()
    }

    fn definitions_of(&mut self, meaning: &Meaning) -> Vec<Declared> {
        let mut found = Vec::new();
        for sense in meaning {
            match sense {
                Sense::Defs(group) => {
                    let defs: Vec<DefRef> = group.iter().flat_map(|hit| self.outside_prelude(hit.def)).collect();
                    found.extend(defs.into_iter().filter_map(|def| self.declared(def)));
                }
                Sense::Value(ty) => match self.types[*ty] {
                    Type::Module(Module::File(file)) => found.extend(self.holder_of(file).map(|holder| Declared {
                        holder,
                        symbol: Some(SymbolKey::FILE),
                        kind: DefKind::Module,
                        name_span: Span::new(0, 0),
                    })),
                    Type::Module(Module::Body(def)) => found.extend(self.declared(def)),
                    _ => {}
                },
                Sense::Doubt(_) => {}
            }
        }
        found.dedup();
        found
    }

    /// For a definition of the prelude, those of the standard library that it stands in for.
    fn outside_prelude(&mut self, def: DefRef) -> Vec<DefRef> {
        let Some(name) = self.name_of(def).filter(|_| self.world.is_prelude(def.file)) else { return vec![def] };
        let hits = match self.container(def) {
            Some(owner) => {
                let owner = self.instance(owner, &[]);
                let lineage = self.lineage(owner);
                self.beyond_prelude(&lineage.ancestors, owner, name, false)
            }
            None => self.standard_declarations(name),
        };
        hits.iter().map(|hit| hit.def).collect()
    }

    fn holder_of(&self, file: FileId) -> Option<Holder> {
        if self.is_library(file) {
            return Some(Holder::Library(self.sight.as_ref()?.shelf.get(file).file.path.clone()));
        }
        (!self.world.is_prelude(file)).then_some(Holder::Workspace(file))
    }

    fn declared(&self, at: DefRef) -> Option<Declared> {
        let def = self.def(at);
        Some(Declared {
            holder: self.holder_of(at.file)?,
            symbol: def.symbol,
            kind: def.kind,
            name_span: def.name_span,
        })
    }
}
