//! Whether a symbol may take a new name at all.

use naksh_index::{File, Node, is_override};
use naksh_model::{Flags, SymbolKind};

use super::family::Family;
use super::plan::Plan;
use super::{Obstacle, Refusal, refuse};
use crate::Analysis;

impl<'a> Plan<'a> {
    /// What outside the workspace may rely on this name, and what inside it already has the new one.
    pub(super) fn check_member(
        &mut self,
        view: Analysis<'a>,
        family: &Family,
        member: Node<'a>,
    ) -> Result<(), Refusal<'a>> {
        let (Some(symbol), Some(language)) = (member.symbol, view.language(member.file)) else { return Ok(()) };
        let system = view.system(member.file);
        let conventions = language.conventions();
        let graph = view.index.graph();
        let shares_names = |other: &File| {
            other.id == member.file.id
                || conventions.folder_is_package
                    && other.folder() == member.file.folder()
                    && view.system(other) == system
        };
        let namesakes = view.index.symbols_named(self.new);
        if let Some(&(file, other)) =
            namesakes.iter().find(|(file, other)| other.container() == symbol.container() && shares_names(file))
        {
            let obstacles = vec![Obstacle { file, line: other.name_line, why: "it has that name already".into() }];
            return Err(Refusal { reason: format!("{} would collide with {}.", self.new, other.path()), obstacles });
        }
        let arrows = graph.id(member.reference()).map(|id| graph.incoming(id)).unwrap_or_default();
        if conventions.public_by_capital
            && symbol.is_public
            && !self.new.starts_with(char::is_uppercase)
            && arrows.iter().any(|arrow| view.index.node(arrow.other).file.folder() != member.file.folder())
        {
            return refuse(format!("{} would not be exported, and other packages use it.", self.new));
        }
        let overrides_inside =
            member.file.links.proven.iter().any(|link| link.source == symbol.key && is_override(link.kind));
        // Where a framework's rules say what holds on to it, they say so better.
        let has_foreign_base = family.traces.get(&member.file.id).is_some_and(|trace| {
            trace.with_foreign_base.contains(&symbol.key)
                && trace.standing.pins.iter().all(|pin| pin.symbol != symbol.key)
        });
        // Only methods are linked to what they override.
        let says_override =
            symbol.flags.contains(Flags::OVERRIDE) && (symbol.kind.is_callable() || conventions.marks_overrides);
        let is_structural = language.dialect().structural_interfaces;
        let is_special =
            conventions.is_called_by_name(self.old) && (!is_structural || symbol.kind != SymbolKind::Method);
        if !overrides_inside && says_override
            || is_special && (self.old.starts_with("__") || symbol.kind.is_callable() && self.old == "main")
        {
            return refuse(format!(
                "{} has its name from the language, or from a base outside the workspace.",
                member.label()
            ));
        }
        let is_by_name = conventions.is_called_by_name(self.old)
            && (symbol.kind == SymbolKind::Method || is_structural && symbol.kind.is_callable() && !symbol.is_public);
        // A literal is often handed whole to a library, which reads its keys.
        if is_by_name
            || symbol.flags.contains(Flags::KEY)
            || has_foreign_base
                && !is_structural
                && !overrides_inside
                && symbol.is_public
                && !symbol.flags.contains(Flags::STATIC)
        {
            self.doubts.push(Obstacle {
                file: member.file,
                line: symbol.name_line,
                why: "code outside the workspace may call it by this name".into(),
            });
        }
        Ok(())
    }
}
