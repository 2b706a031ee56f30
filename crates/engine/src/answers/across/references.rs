use naksh_api::requests;
use serde_json::Value;

use super::merge::{merge, placed};
use super::{Spanning, warn_of_unlinkable};
use crate::Result;
use crate::answers::locate::Wanted;
use crate::answers::references::word;
use crate::answers::show::{show_node_with_id, show_symbol_in_full};
use crate::answers::{Answer, check_query};

pub(super) fn answer(spanning: &Spanning, arguments: &requests::FindReferences) -> Result<Answer> {
    check_query(&arguments.symbol_name)?;
    let wanted = Wanted { name: Some(arguments.symbol_name.clone()), ..Wanted::default() };
    let (owner, node) = match spanning.locate(&wanted, false)? {
        Ok(found) => found,
        Err(miss) => return Ok(miss),
    };
    let Some(symbol) = node.symbol else { unreachable!("only symbols were looked for") };
    let group = spanning.group();
    let mut found: Vec<_> = group.references(owner, node.file, symbol).into_iter().enumerate().collect();
    // Those of the symbol's own workspace are the least news.
    found.sort_by_key(|(member, _)| *member == owner);
    let mut parts = Vec::new();
    let mut shown = Value::Null;
    for (member, references) in found {
        let name = spanning.parts[member].name;
        let part = spanning.word(member, |view| {
            let symbol =
                if member == owner { show_symbol_in_full(view, node.file, symbol) } else { show_node_with_id(node) };
            word(view, symbol, references)
        })?;
        if member == owner {
            shown = placed(name, part.fields["symbol"].clone());
        }
        parts.push((name, part));
    }
    let mut answer = merge(parts, spanning.page, &["references", "possible"]);
    answer.fields["symbol"] = shown;
    if warn_of_unlinkable(&mut answer, &group.unlinkable_users(owner, node.file, node.name())) || spanning.has_unread()
    {
        answer.fields["complete"] = false.into();
    }
    Ok(answer)
}
