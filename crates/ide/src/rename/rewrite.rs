//! Carries a plan's edits over to a file's own bytes, so that its encoding, its line ends and all else stay.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use naksh_index::{Error, Record, Result};
use naksh_journal::Rewrite;
use naksh_vfs::source;

use super::plan::FilePlan;
use crate::Analysis;

/// Decoding neither makes nor hides an occurrence of the name, so the n-th in the text is the n-th in the bytes.
pub fn rewrite(view: Analysis, plan: &FilePlan) -> Result<Rewrite> {
    let path = plan.file.path();
    let changed = || {
        Error::new(
            format!("{path} has changed since the rename was planned, so no file was changed."),
            "Ask for the rename again.",
        )
    };
    let before = source::read_bytes(&view.indexer.root.join(path)).map_err(|_| changed())?;
    let text = source::decode(&before)
        .ok()
        .filter(|text| Record::hash_of(text) == plan.file.record.hash)
        .ok_or_else(changed)?;
    let encoding = Encoding::for_bom(&before).map(|(encoding, _)| encoding);
    let encode = |text: &str| match encoding {
        Some(encoding) if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some(encoding) if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    let starts = |bytes: &[u8], name: &[u8], unit: usize| {
        (0..bytes.len()).step_by(unit).filter(|&at| bytes[at..].starts_with(name)).collect::<Vec<_>>()
    };
    let mut after = before.clone();
    let mut places = rustc_hash::FxHashMap::default();
    for edit in plan.edits.iter().rev() {
        let old = text.get(edit.at..edit.at + edit.length).ok_or_else(changed)?;
        let name = encode(old);
        let (in_text, in_bytes) = places
            .entry(old)
            .or_insert_with(|| (starts(text.as_bytes(), old.as_bytes(), 1), starts(&before, &name, encode("a").len())));
        let start =
            *in_text.binary_search(&edit.at).ok().and_then(|number| in_bytes.get(number)).ok_or_else(changed)?;
        after.splice(start..start + name.len(), encode(&edit.text));
    }
    // Such a file has an encoding of its own, in which the name's UTF-8 would be other letters.
    let is_legacy = encoding.is_none() && std::str::from_utf8(&before).is_err();
    let is_garbled = is_legacy && plan.edits.iter().any(|edit| !edit.text.is_ascii());
    if is_garbled || source::decode(&after).ok() != Some(plan.edited(&text)) {
        return Err(Error::new(format!("{path} cannot hold the new name in its encoding."), "Save it as UTF-8."));
    }
    Ok(Rewrite { path: path.to_owned(), moved_to: plan.moved_to.clone(), before, after })
}
