//! Mounts in a loop over a list that is written out, as in `for (const { path, router } of table)`.

use naksh_model::{DefKind, Expr, ExprId, LangItem, MountKind, Use};

use super::{Match, Reader, Value};

impl Reader<'_, '_> {
    /// False if the router that is mounted is no item of such a list.
    pub(super) fn read_mounts_in_loop(&mut self, mention: &Use, matched: Match) -> bool {
        let arguments = self.arguments((self.home, mention.expr));
        let last = arguments.list.last().map(|&last| (self.home, last));
        let Some(child) = self.among(arguments, &matched.rule.child).or(last) else { return false };
        let Some(children) = self.rows_of(child, 0) else { return false };
        let path = self.among(arguments, &matched.rule.path).filter(|&path| path != child);
        let paths = path.and_then(|path| self.rows_of(path, 0)).unwrap_or_default();
        let parent = self.group_of(mention, matched).router;
        for (row, child) in children.into_iter().enumerate() {
            let prefix = paths.get(row).copied().or(path).map(|path| self.path_text(path)).unwrap_or_default();
            for child in self.routers_in(child) {
                self.mount(child, parent, &prefix, MountKind::Plain);
            }
        }
        true
    }

    /// What a value is in each round of the loop.
    fn rows_of(&mut self, (file, expr): Value, depth: u32) -> Option<Vec<Value>> {
        let (file, expr) = self.resolver.written_value(file, expr);
        let facts = self.resolver.facts(file);
        let unknown = (file, ExprId::UNKNOWN);
        match facts[expr] {
            _ if depth > 4 || file != self.home => None,
            Expr::First(options) => self.rows_of((file, *facts[options].first()?), depth + 1),
            Expr::Member { object, name, .. } if facts.names.name(name) == LangItem::Item.name() => {
                self.items_in((file, object))
            }
            Expr::Member { object, name, .. } => {
                let rows = self.rows_of((file, object), depth + 1)?;
                Some(rows.into_iter().map(|row| self.key_of(row, facts.names.text(name)).unwrap_or(unknown)).collect())
            }
            Expr::Nth { tuple, index } => {
                let rows = self.rows_of((file, tuple), depth + 1)?;
                Some(
                    rows.into_iter()
                        .map(|row| self.each_of(row).get(index as usize).copied().unwrap_or(unknown))
                        .collect(),
                )
            }
            Expr::Name { .. } | Expr::Def(_) => {
                let id = match facts[expr] {
                    Expr::Def(id) => id,
                    _ => self.resolver.own_defs(file, expr).first().filter(|def| def.file == file)?.id,
                };
                let callback = facts.container(id).filter(|_| facts[id].kind == DefKind::Parameter)?;
                let shape = facts[callback].shape.as_ref().filter(|shape| shape.params.first() == Some(&id))?;
                let Expr::Expected { call, .. } = facts[shape.context?] else { return None };
                self.items_in(self.receiver_of((file, call))?)
            }
            _ => None,
        }
    }

    fn items_in(&mut self, (file, list): Value) -> Option<Vec<Value>> {
        let (file, items) = self.resolver.written_items(file, list)?;
        Some(items.iter().map(|&item| (file, item)).collect())
    }
}
