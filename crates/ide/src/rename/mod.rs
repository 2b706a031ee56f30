//! Plans a rename, or refuses.
//!
//! Invariant: no plan is given unless the workspace, resolved with its edits, gives every use the target that it had
//! before.

mod bound;
mod check;
mod class_file;
mod family;
mod members;
mod moving;
mod occurrences;
mod plan;
mod respelled;
mod rewrite;
mod shapes;
mod templates;
mod verdict;

pub use moving::checked_move;
use naksh_index::{File, Node, Sandbox};
use naksh_model::SymbolKind;
pub use plan::{Confidence, Edit, FilePlan, Plan};
pub use rewrite::rewrite;

use crate::Analysis;

/// What to do with the uses that are undecided.
#[derive(Clone, Copy, PartialEq)]
pub enum Possible {
    Include,
    Skip,
}

pub struct Request<'a> {
    pub new_name: &'a str,
    pub possible: Option<Possible>,
    /// Comments, strings and text files change too.
    pub include_text: bool,
}

/// A place that stands in the way.
pub struct Obstacle<'a> {
    pub file: &'a File,
    pub line: u32,
    pub why: String,
}

pub struct Refusal<'a> {
    pub reason: String,
    pub obstacles: Vec<Obstacle<'a>>,
}

fn refuse<'a, T>(reason: String) -> Result<T, Refusal<'a>> {
    Err(Refusal { reason, obstacles: Vec::new() })
}

pub fn checked_plan<'a>(
    view: Analysis<'a>,
    sandbox: &mut Sandbox,
    target: Node<'a>,
    request: &Request<'a>,
) -> Result<Plan<'a>, Refusal<'a>> {
    let (Some(symbol), Some(language)) = (target.symbol, view.language(target.file)) else {
        return refuse("That is a file. To move it, give file_path and new_path.".into());
    };
    let new = request.new_name;
    let conventions = language.conventions();
    let has_own_name = conventions.has_named_constructors && symbol.name() != symbol.container();
    if !conventions.is_identifier(new) {
        return refuse(format!("{new} is not a valid name in {}.", language.name));
    } else if conventions.is_keyword(new) {
        return refuse(format!("{new} is a keyword in {}.", language.name));
    } else if new == symbol.name() {
        return refuse("That is its name already.".into());
    } else if symbol.kind == SymbolKind::Constructor && !has_own_name
        || !conventions.is_identifier(symbol.name())
        || symbol.name() == "default" && conventions.public_by_export && symbol.container().is_empty()
    {
        return refuse(format!("The language gives {} its name. Rename what holds it instead.", symbol.name()));
    } else if !view.unsearchable_for(symbol.name()).is_empty() && request.possible.is_none() {
        return refuse("A file that may hold the name could not be read; find_references names it. Set possible to skip to go on without it.".into());
    }
    let family = family::find(view, sandbox, target);
    let mut plan = Plan::new(view, &family, symbol.name(), request)?;
    plan.advice.extend(conventions.after_rename.clone());
    plan.doubts.extend(shapes::unseen_fits(view, sandbox, &family));
    // What holds a plan back is the likely cause of any mismatch, and says more.
    if plan.held_back.is_none() {
        check::verify(view, sandbox, &family, &mut plan)?;
    }
    if naksh_resolve::moves::top_symbols(&target.file.record.outline).any(|top| top.key == symbol.key) {
        class_file::take_along(view, sandbox, target, request, &mut plan)?;
    }
    Ok(plan)
}
