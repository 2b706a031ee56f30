//! The calls that group routes and mount routers.

use naksh_model::{ContentKind, DefKind, Expr, ExprId, FileId, MountKind, Name, RouteRule, RouterId, Space, Use};
use smallvec::SmallVec;

use super::wording::join;
use super::{Match, Reader, Value};
use crate::resolver::types::DefRef;

impl Reader<'_, '_> {
    pub(super) fn read_group(&mut self, mention: &Use, matched: Match) {
        let rule = matched.rule;
        let arguments = self.arguments((self.home, mention.expr));
        let mut group = self.group_of(mention, matched);
        match rule.part {
            Some(part) => group.enter(part),
            None => {
                let own = self.call_router(mention.expr);
                let parent = if rule.is_root { RouterId::ROOT } else { group.router };
                for prefix in self.prefixes(arguments, rule) {
                    self.mount(own, parent, &prefix, MountKind::Plain);
                }
                group.router = own;
            }
        }
        if let Some(module) = self.word(arguments, &rule.module) {
            group.module = join(&group.module, &module);
        }
        if let Some(controller) = self.among(arguments, &rule.controller) {
            group.controller = self.controller_of(controller);
        }
        if let Some(name) = self.word(arguments, &rule.name) {
            let joint = if matched.framework.routes.helper_endings.is_empty() { "" } else { "_" };
            group.name_prefix += &format!("{name}{joint}");
        }
        let body = self.among(arguments, &rule.child).and_then(|body| self.function_in(body, 0));
        if let Some((function, &first)) = body.and_then(|it| Some((it, self.resolver.def(it).params().first()?))) {
            self.mount(self.def_router(function.sibling(first)), group.router, "", MountKind::Plain);
        }
        self.groups.push((self.span_of(mention), group));
    }

    /// The function that a value is, wraps or imports.
    fn function_in(&mut self, (file, expr): Value, depth: u32) -> Option<DefRef> {
        let (file, expr) = self.resolver.written_value(file, expr);
        let facts = self.resolver.facts(file);
        let defs = match facts[expr] {
            _ if depth > 3 => return None,
            Expr::Call { args, .. } => return self.function_in((file, *facts[args].first()?), depth + 1),
            Expr::Await(inner) | Expr::Instance(inner) | Expr::TypeOf(inner) => {
                return self.function_in((file, inner), depth + 1);
            }
            Expr::Apply { args, .. } => return self.function_in((file, *facts[args].first()?), depth),
            Expr::Module { .. } => {
                let defs = self.resolver.own_defs(file, expr);
                if defs.is_empty() { self.exported(file, expr, "default") } else { defs }
            }
            _ => self.resolver.own_defs(file, expr),
        };
        defs.into_iter().find(|&def| self.resolver.def(def).kind == DefKind::Function)
    }

    pub(super) fn read_mount(&mut self, mention: &Use, matched: Match) {
        let rule = matched.rule;
        let arguments = self.arguments((self.home, mention.expr));
        if self.read_mounts_in_loop(mention, matched) {
            return;
        }
        let path = self.among(arguments, &rule.path).filter(|&path| self.is_prefix(path, arguments.list.len(), rule));
        let prefixes = if path.is_some() { self.prefixes(arguments, rule) } else { vec![String::new()] };
        let children = match self.among(arguments, &rule.child) {
            Some(child) => vec![child],
            None => arguments.list.iter().map(|&arg| (self.home, arg)).filter(|&arg| Some(arg) != path).collect(),
        };
        let children: Vec<RouterId> = children.into_iter().flat_map(|child| self.routers_in(child)).collect();
        let parent = self.group_of(mention, matched).router;
        let kind = if rule.replaces && path.is_some() { MountKind::Replacing } else { MountKind::Plain };
        for prefix in &prefixes {
            for &child in &children {
                self.mount(child, parent, prefix, kind);
            }
        }
    }

    /// Where the path may be left out, middleware or a router may stand in its place.
    fn is_prefix(&mut self, path: Value, count: usize, rule: &RouteRule) -> bool {
        if !rule.child.0.is_empty() {
            return true;
        }
        let first = self.each_of(path).first().copied().unwrap_or(path);
        let text = self.path_text(first);
        let (file, value) = self.resolver.written_value(first.0, first.1);
        let facts = self.resolver.facts(file);
        let is_router = |this: &mut Self| path.0 == this.home && this.is_router(path.1);
        let is_setting = match facts[value] {
            Expr::Name { .. } => self.is_untyped((file, value)) && !is_router(self),
            Expr::Member { .. } => self.resolver.own_defs(file, value).is_empty(),
            _ => facts.content(value, ContentKind::Text).is_some() || matches!(facts[value], Expr::Union(_)),
        };
        let name = self.resolver.facts(path.0).final_name(path.1).unwrap_or_default().to_lowercase();
        let is_named_so = ["prefix", "path", "url", "base", "root"].iter().any(|word| name.contains(word));
        let is_code = matches!(facts[value], Expr::Def(_)) || is_router(self);
        let is_text = !text.starts_with("${") || text.contains('/');
        count > 1 && (is_text || !is_code && (is_named_so || is_setting && name.is_empty()))
    }

    fn exported(&mut self, file: FileId, module: ExprId, name: &str) -> SmallVec<[DefRef; 2]> {
        let module = self.resolver.value(file, module);
        let found = self.resolver.own_member(module, Name::of(name), Space::Any);
        self.resolver.own_among(found)
    }
}
