//! The definitions that something outside the code holds on to: a database, or a framework that finds them by name.
//!
//! Only a trace has them, so they cost an index nothing.

use naksh_model::bindings::Hold;
use naksh_model::{DefKind, Expr, ExprId, FileId, Flags, SymbolKey};
use rustc_hash::FxHashSet;

use crate::paths;
use crate::resolver::Resolver;
use crate::resolver::types::{DefRef, Module, Type};

#[derive(Clone, Debug)]
pub struct Pin {
    pub symbol: SymbolKey,
    pub holds: Hold,
    why: &'static str,
    cure: &'static str,
}

impl Pin {
    /// `name` is the symbol's.
    pub fn why(&self, name: &str) -> String {
        fill(self.why, name)
    }

    /// Empty if nothing frees the name.
    pub fn cure(&self, name: &str) -> String {
        fill(self.cure, name)
    }
}

fn fill(text: &str, name: &str) -> String {
    let mut filled = text.to_owned();
    for mark in ["{name}", "{snake}", "{lower}"] {
        if let Ok(template) = naksh_model::bindings::Template::try_from(mark.to_owned()) {
            filled = filled.replace(mark, &template.spell(name));
        }
    }
    filled
}

/// What a file is to the frameworks and packages around it.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    pub pins: Vec<Pin>,
    /// It tells of the past, as a migration does.
    pub is_history: bool,
    /// No code outside the workspace imports it.
    pub is_in_application: bool,
    /// The files whose modules it uses as values, or exports again whole. So it may use any of their exports.
    pub takes_whole: Vec<FileId>,
    pub passes_on: Vec<FileId>,
}

impl Resolver<'_> {
    pub fn standing(&mut self) -> Standing {
        Standing {
            pins: self.pins(),
            is_history: self.is_history(),
            is_in_application: self.is_in_application(),
            takes_whole: self.modules_taken_whole(),
            passes_on: self.modules_passed_on(),
        }
    }

    fn pins(&mut self) -> Vec<Pin> {
        let file = self.home;
        let facts = self.facts(file);
        let mut pins = Vec::new();
        for rule in self.bound_rules(|bindings| &bindings.pinned) {
            if !rule.what.files.is_empty() && !rule.what.files.has_path(self.path(file)) {
                continue;
            }
            for id in facts.def_ids() {
                if let Some(symbol) = facts[id].symbol
                    && self.selects(&rule.what, DefRef { file, id })
                {
                    pins.push(Pin { symbol, holds: rule.holds, why: &rule.why, cure: &rule.cure });
                }
            }
        }
        pins
    }

    fn is_in_application(&mut self) -> bool {
        let packages = self.bound_rules(|bindings| &bindings.application_packages);
        if let Some(is_application) = self.family(self.home).is_in_application(self, &packages) {
            return is_application;
        }
        let markers = self.bound_rules(|bindings| &bindings.application);
        let mut folders = paths::ancestors(self.path(self.home));
        folders.any(|folder| markers.iter().any(|marker| self.file_at(&paths::join(folder, marker)).is_some()))
    }

    fn file_of_module(&mut self, expr: ExprId) -> Option<FileId> {
        let value = self.value(self.home, expr);
        if let Type::Module(Module::File(file)) = self.types[value] { Some(file) } else { None }
    }

    fn modules_taken_whole(&mut self) -> Vec<FileId> {
        let facts = self.facts(self.home);
        let mut opened: FxHashSet<ExprId> = facts.globs.iter().map(|glob| glob.module).collect();
        for expr in &facts.exprs {
            if let Expr::Member { object, name, .. } = *expr
                && facts.names.text(name) != "[]"
            {
                opened.insert(object);
            }
        }
        let imports =
            facts.defs.iter().filter(|def| def.kind == DefKind::Alias && !def.flags.contains(Flags::EXPORTED));
        opened.extend(imports.filter_map(|import| import.value));
        let uses = facts.uses.iter().filter(|mention| !opened.contains(&mention.expr));
        let names = uses.filter(|mention| matches!(facts[mention.expr], Expr::Module { .. } | Expr::Name { .. }));
        names.filter_map(|mention| self.file_of_module(mention.expr)).collect()
    }

    fn modules_passed_on(&mut self) -> Vec<FileId> {
        self.facts(self.home).globs.iter().filter_map(|glob| self.file_of_module(glob.module)).collect()
    }
}
