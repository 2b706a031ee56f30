//! Takes a file along with the class that it is named after.

use naksh_index::{Node, Sandbox};
use naksh_resolve::moves;

use super::moving::{Cause, plan_move};
use super::plan::Plan;
use super::{Refusal, Request};
use crate::Analysis;

pub fn take_along<'a>(
    view: Analysis<'a>,
    sandbox: &mut Sandbox,
    class: Node<'a>,
    request: &Request,
    plan: &mut Plan<'a>,
) -> Result<(), Refusal<'a>> {
    let file = class.file;
    let is_class = !class.kind().is_callable() && !class.kind().is_data();
    let mover = moves::mover(view.system(file));
    let Some(to) = mover.file_of_class(&view, file.path(), plan.old, plan.new).filter(|_| is_class) else {
        return Ok(());
    };
    for moved in plan_move(view, sandbox, file, &to, Cause::FollowsClass, request, plan)? {
        match plan.files.iter_mut().find(|known| known.file.id == moved.file.id) {
            Some(known) => {
                known.moved_to = moved.moved_to;
                moved.edits.into_iter().for_each(|edit| known.add(edit));
            }
            None => plan.files.push(moved),
        }
    }
    plan.files.sort_by_key(|file| file.file.path());
    Ok(())
}
