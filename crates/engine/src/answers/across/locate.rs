//! The one symbol or file that a caller means, in whichever workspace. `workspace:` before it says which.

use naksh_api::Miss;
use naksh_index::Node;
use serde_json::Value;

use super::Spanning;
use super::merge::merge;
use crate::Result;
use crate::answers::locate::Wanted;
use crate::answers::show::show_node_with_id;
use crate::answers::{Answer, Footnotes, Reply, View};

impl Spanning<'_> {
    /// With its member, or else the answer that says why there is none.
    pub(super) fn locate(
        &self,
        wanted: &Wanted,
        takes_files: bool,
    ) -> Result<std::result::Result<(usize, Node<'_>), Answer>> {
        let written = wanted.uid.as_deref().or(wanted.name.as_deref()).unwrap_or_default();
        let after_name = |member: usize| written.strip_prefix(self.parts[member].name)?.strip_prefix(':');
        let named = (0..self.parts.len()).find(|&member| after_name(member).is_some());
        let mut found = Vec::new();
        let mut near = Vec::new();
        let mut candidates = Vec::new();
        for member in (0..self.parts.len()).filter(|&member| named.is_none_or(|named| named == member)) {
            let bare =
                |given: &Option<String>| given.as_ref().map(|_| after_name(member).unwrap_or(written).to_owned());
            let wanted = Wanted { name: bare(&wanted.name), uid: bare(&wanted.uid), ..wanted.clone() };
            let index = &self.parts[member].index;
            let footnotes = Footnotes::default();
            let view = View::new(self.call(member), index, &footnotes);
            let located = if takes_files {
                view.locate_node(&wanted)?
            } else {
                view.locate(after_name(member).unwrap_or(written)).map(|(file, it)| Node { file, symbol: Some(it) })
            };
            match located {
                Ok(node) => {
                    found.extend(index.graph().id(node.reference()).map(|id| (member, index.node(id))));
                    candidates.push((member, view.ambiguous(&[node], |&node| show_node_with_id(node))));
                }
                Err(Miss::NotFound(miss)) => near.extend(miss.near),
                Err(ambiguous) => candidates.push((member, ambiguous)),
            }
        }
        Ok(match (&found[..], candidates.len()) {
            (&[only], 1) => Ok(only),
            (_, 0) => {
                near.sort();
                near.dedup();
                Err(Reply::<()>::Miss(Miss::not_found(near.into_iter().take(8))).into())
            }
            _ => Err(self.ambiguous(candidates)),
        })
    }

    fn ambiguous(&self, candidates: Vec<(usize, Miss)>) -> Answer {
        let mut parts = Vec::new();
        for (member, miss) in candidates {
            let name = self.parts[member].name;
            let mut answer: Answer = Reply::<()>::Miss(miss).into();
            for candidate in answer.fields.get_mut("candidates").and_then(Value::as_array_mut).into_iter().flatten() {
                candidate["id"] = format!("{name}:{}", candidate["id"].as_str().unwrap_or_default()).into();
            }
            parts.push((name, answer));
        }
        merge(parts, self.page, &[])
    }
}
