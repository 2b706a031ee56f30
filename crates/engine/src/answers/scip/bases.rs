//! What each type extends or implements, and what each method overrides.

use naksh_index::{File, Sandbox, Snapshot, is_base, is_override};
use naksh_model::{DefKind, Expr, Facts, Link, SymbolKey, SymbolKind, SymbolRef};
use rustc_hash::{FxHashMap, FxHashSet};

/// The direct ones.
pub struct Bases(FxHashMap<SymbolRef, Vec<SymbolRef>>);

impl Bases {
    pub fn new(index: &Snapshot, sandbox: &Sandbox) -> Bases {
        let mut bases: FxHashMap<SymbolRef, Vec<SymbolRef>> = FxHashMap::default();
        for file in index.files() {
            let mut facts = None;
            let leads_up = |kind| is_override(kind) || is_base(kind);
            for link in file.links.proven.iter().filter(|link| leads_up(link.kind) && !link.is_guess) {
                let own = if link.line == 0 {
                    Some(file.reference(link.source))
                } else {
                    derived(file, facts.get_or_insert_with(|| sandbox.ask(|_, library| library.facts(file.id))), link)
                };
                if let Some(own) = own {
                    bases.entry(own).or_default().push(link.target);
                }
            }
        }
        Bases(bases)
    }

    /// At any remove, since readers look no further.
    pub fn of(&self, own: SymbolRef) -> Vec<SymbolRef> {
        let mut seen = FxHashSet::from_iter([own]);
        let mut found = vec![own];
        let mut next = 0;
        while let Some(derived) = found.get(next) {
            let direct = self.0.get(derived).into_iter().flatten();
            found.extend(direct.filter(|&&base| seen.insert(base)));
            next += 1;
        }
        found.split_off(1)
    }
}

/// The type whose base a link names. A block apart from the type may give it one, as `impl` does.
fn derived(file: &File, facts: &Facts, link: &Link) -> Option<SymbolRef> {
    let around = facts.defs.iter().filter(|def| def.kind.has_members() && def.span.contains(link.at));
    let block = around.max_by_key(|def| def.span.start).filter(|def| def.kind == DefKind::Extension);
    let Some(block) = block else {
        // A function or a variable is no type, though it may hold a class that has no name.
        let is_type = |kind: SymbolKind| !kind.is_callable() && !kind.is_data();
        return file.record.outline.get(link.source).filter(|it| is_type(it.kind)).map(|it| file.reference(it.key));
    };
    let written = block.value?;
    let named = if let Expr::Apply { base, .. } = facts[written] { base } else { written };
    let mention = facts.uses.iter().find(|mention| mention.expr == named || mention.expr == written)?;
    let mut links = file.links_from(mention.within);
    links.find(|it| it.at == mention.at && !it.is_guess && it.target.key != SymbolKey::FILE).map(|it| it.target)
}
