//! What each name of a file stands for outside the workspace, for rules that are applied only when someone asks.

use std::sync::Arc;

use naksh_model::{DefKind, Expr, ExprId, FileId, Flags, LinkKind, LiteralKind};
use rustc_hash::FxHashMap;

use crate::resolver::Resolver;
use crate::resolver::types::DefRef;
use crate::{Library, World};

#[derive(Default)]
pub struct Denoted {
    pub names: Vec<Arc<str>>,
    /// That of a variable, or of the result of a function. For a container of one type, that type.
    pub declared: Option<DeclaredType>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeclaredType {
    /// By its last name.
    Outside(Box<str>),
    /// This and the next are the workspace's own.
    Class,
    Enum,
    Other,
}

/// By the first byte of each use and each parameter. Of the names, those are kept that `is_wanted` accepts.
pub fn denoted(
    world: &World,
    library: &dyn Library,
    file: FileId,
    is_wanted: &dyn Fn(&str) -> bool,
) -> FxHashMap<u32, Denoted> {
    let mut resolver = Resolver::new(world, library, file);
    let facts = resolver.facts(file);
    let mut found = FxHashMap::default();
    for mention in facts.uses.iter().filter(|mention| mention.kind != LinkKind::Import) {
        let head = resolver.head_of(mention);
        let names = resolver.outside_names(file, head);
        let names: Vec<Arc<str>> = names.iter().filter(|name| is_wanted(name)).map(|name| Arc::from(&**name)).collect();
        let defs = resolver.own_defs(file, head);
        let types: Vec<_> = defs.into_iter().map(|def| resolver.declared_type_of(def)).collect();
        let declared = types.first().filter(|first| types.iter().all(|other| other == *first)).cloned().flatten();
        if !names.is_empty() || declared.is_some() {
            found.insert(mention.at, Denoted { names, declared });
        }
    }
    for id in facts.def_ids().filter(|&id| facts[id].kind == DefKind::Parameter && facts[id].name.is_some()) {
        let declared = resolver.declared_type_of(DefRef { file, id });
        found.entry(facts[id].name_span.start).or_insert(Denoted { names: Vec::new(), declared });
    }
    found
}

impl Resolver<'_> {
    fn declared_type_of(&mut self, at: DefRef) -> Option<DeclaredType> {
        let def = self.def(at);
        let written = def.value.filter(|_| def.kind == DefKind::Function || def.flags.contains(Flags::TYPED))?;
        Some(self.type_written(at.file, written))
    }

    fn type_written(&mut self, file: FileId, written: ExprId) -> DeclaredType {
        let facts = self.facts(file);
        match facts[written] {
            Expr::Instance(inner) | Expr::Optional(inner) => self.type_written(file, inner),
            Expr::Apply { args, .. } if args.len == 1 => self.type_written(file, facts[args][0]),
            Expr::Union(parts) => {
                let is_null = |part| matches!(part, Expr::Nothing | Expr::Literal { kind: LiteralKind::Null, .. });
                match facts[parts].iter().filter(|&&part| !is_null(facts[part])).collect::<Vec<_>>()[..] {
                    [&only] => self.type_written(file, only),
                    _ => DeclaredType::Other,
                }
            }
            _ => match self.own_defs(file, written).first().map(|&def| self.def(def).kind) {
                Some(DefKind::Enum) => DeclaredType::Enum,
                Some(DefKind::Class | DefKind::Struct) => DeclaredType::Class,
                Some(_) => DeclaredType::Other,
                None => {
                    facts.final_name(written).map_or(DeclaredType::Other, |name| DeclaredType::Outside(name.into()))
                }
            },
        }
    }
}
