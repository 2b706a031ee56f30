//! Notes what narrows down the symbols that a use may mean, besides those that it is proven to.

use naksh_model::{
    Clues, DefKind, Doubt, Expr, ExprId, FileId, Flags, Key, LangItem, LinkKind, Links, LooseModules, Outcome, ScopeId,
    Space, Use,
};
use rustc_hash::FxHashSet;

use super::types::{Module, Type};
use super::{Resolver, Sense};

impl Resolver<'_> {
    pub(super) fn add_clues(&mut self, links: &mut Links) {
        // The uses that are undecided stand in the same order as the file's own.
        let mut undecided = links.undecided.iter_mut().peekable();
        for (mention, &outcome) in self.facts(self.home).uses.iter().zip(&links.outcomes) {
            if let Some(open) = undecided.next_if(|open| open.span() == mention.span() && open.kind == mention.kind) {
                open.clues = self.clues_of(mention);
            }
            if mention.kind != LinkKind::Call || self.is_exhausted() {
                continue;
            }
            if outcome == Outcome::Resolved {
                links.receivers.extend(self.receiver_of_inherited(mention).map(|class| (mention.at, class)));
            } else if outcome == Outcome::Undecided(Doubt::Ambiguous) && self.rules(self.home).calls_pass_over_misfits {
                let callees = self.callees(self.home, mention.expr);
                let rivals = callees.functions().filter_map(|hit| self.symbol(hit.def));
                links.rivals.extend(rivals.map(|rival| (mention.at, rival)));
            }
        }
        links.receivers.sort_unstable();
        links.rivals.sort_unstable();
        if self.rules(self.home).modules_are_values {
            links.loose = self.loose_modules();
        }
    }

    fn clues_of(&mut self, mention: &Use) -> Clues {
        let facts = self.facts(self.home);
        let mut clues = Clues::default();
        if let Expr::Member { object, .. } = facts[self.head_of(mention)] {
            clues.is_on_object = self.is_plain_object(object) && !self.is_exhausted();
            clues.is_on_super = matches!(facts[object], Expr::Super(_));
        }
        if let Expr::Call { args, constructs: false, .. } = facts[mention.expr] {
            let is_block = |arg: ExprId| {
                let is_trailing = matches!(facts[arg], Expr::Def(id) if facts[id].flags.contains(Flags::TRAILING));
                is_trailing && self.dialect(self.home).reads_call
            };
            if facts[args].iter().all(|&arg| !matches!(facts[arg], Expr::Spread | Expr::Labelled { .. })) {
                clues.arguments = u8::try_from(facts[args].iter().filter(|&&arg| !is_block(arg)).count()).ok();
            }
        }
        clues
    }

    /// False for `this`, and for a path that begins with a name or an import that we could not follow.
    fn is_plain_object(&mut self, object: ExprId) -> bool {
        let facts = self.facts(self.home);
        if matches!(facts[object], Expr::This(_) | Expr::Super(_)) {
            return false;
        }
        let mut part = object;
        loop {
            let is_lost = |sense: &Sense| {
                matches!(
                    sense,
                    Sense::Doubt(Doubt::Unbound | Doubt::UnresolvedImport | Doubt::UndeclaredImport | Doubt::Ambiguous)
                )
            };
            let is_path = matches!(facts[part], Expr::Name { .. } | Expr::Member { .. } | Expr::Module { .. });
            if is_path
                && !self.dialect(self.home).reads_call
                && self.meaning(self.home, part, Space::Any).iter().any(is_lost)
            {
                return false;
            }
            let Expr::Member { object, .. } = facts[part] else { return true };
            part = object;
        }
    }

    /// See [`Links::receivers`].
    fn receiver_of_inherited(&mut self, call: &Use) -> Option<Option<Key>> {
        let facts = self.facts(self.home);
        if matches!(facts[self.head_of(call)], Expr::Member { object, .. } if matches!(facts[object], Expr::Super(_))) {
            return Some(None);
        }
        let callees = self.callees(self.home, call.expr);
        let method = callees.functions().next().filter(|hit| hit.level > 0 && callees.is_single())?;
        let receiver = self.types.lookup(method.env, self.container(method.def)?)?;
        let class = self.class_behind(receiver).filter(|&class| self.def(class).kind == DefKind::Class)?;
        Some(Some(self.name_of(class)?.key()))
    }

    fn loose_modules(&mut self) -> LooseModules {
        let (home, facts) = (self.home, self.facts(self.home));
        let mut loose = LooseModules::default();
        let mut qualifiers = FxHashSet::default();
        let mut values: Vec<ExprId> = facts.lists.clone();
        for (id, expr) in (0..).map(ExprId).zip(&facts.exprs) {
            match *expr {
                Expr::Member { object, .. } => {
                    qualifiers.insert(object);
                }
                Expr::TypeOf(value) | Expr::Labelled { value, .. } => values.push(value),
                Expr::Builtin(_) => loose.loads_any |= facts.is_item(id, LangItem::Loads),
                _ => {}
            }
        }
        values.extend(facts.defs.iter().filter_map(|def| def.shape.as_ref()).flat_map(|shape| &shape.results));
        values.extend(facts.defs.iter().filter(|def| def.kind != DefKind::Alias).filter_map(|def| def.value));
        values.retain(|&value| matches!(facts[value], Expr::Module { .. }));
        let reads = facts.uses.iter().filter(|mention| mention.kind == LinkKind::Read).map(|mention| mention.expr);
        values.extend(reads.filter(|read| *read != ExprId::UNKNOWN && !qualifiers.contains(read)));
        loose.handed = self.modules_among(values);
        // The names of a script are members of the global object.
        if self.family(home).declares_globals(facts) {
            loose.handed.push(home);
        }
        let hides = self.rules(home).files_hide_unexported;
        let mut offers: Vec<ExprId> = facts.globs.iter().map(|glob| glob.module).collect();
        for def in facts.defs.iter().filter(|def| def.kind == DefKind::Alias) {
            let is_offered = if hides { def.flags.contains(Flags::EXPORTED) } else { def.scope == ScopeId::FILE };
            if let Some(target) = def.value.filter(|_| is_offered) {
                offers.push(target);
            }
        }
        loose.offered = self.files_offered_by(offers);
        loose
    }

    fn modules_among(&mut self, exprs: Vec<ExprId>) -> Vec<FileId> {
        let mut files = Vec::new();
        for expr in exprs {
            for sense in self.meaning(self.home, expr, Space::Any) {
                if let Sense::Value(ty) = sense
                    && let Type::Module(Module::File(file)) = self.types[ty]
                {
                    files.push(file);
                }
            }
        }
        files.sort_unstable();
        files.dedup();
        files
    }

    /// The modules that `exprs` name, and the files of the definitions that they name.
    fn files_offered_by(&mut self, exprs: Vec<ExprId>) -> Vec<FileId> {
        let mut files = Vec::new();
        for &expr in &exprs {
            if let Some(Sense::Defs(group)) = self.meaning(self.home, expr, Space::Any).first() {
                files.extend(group.iter().map(|hit| hit.def.file).filter(|&file| !self.world.is_prelude(file)));
            }
        }
        files.extend(self.modules_among(exprs));
        files.retain(|&file| file != self.home);
        files.sort_unstable();
        files.dedup();
        files
    }
}
