use naksh_api::{self as api, requests};
use naksh_index::Sandbox;

use crate::Result;
use crate::answers::show::show_node;
use crate::answers::{Reply, View};

pub fn answer(view: View, sandbox: &mut Sandbox, arguments: &requests::Inspect) -> Result<Reply<api::DeadCode>> {
    let unused = view.dead_code(sandbox, view.files_in(arguments.target.as_deref())?, arguments.include_exported);
    view.warn_of_unread_source();
    let (symbols, symbols_total) = view.page.of(&unused, 50, |&node| show_node(node));
    Ok(Reply::Fields(api::DeadCode { symbols, symbols_total }))
}
