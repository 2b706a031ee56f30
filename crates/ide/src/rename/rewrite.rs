//! Carries a plan's edits over to a file's own bytes, so that its encoding, its line ends and all else stay.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use naksh_index::{Error, Record, Result};
use naksh_journal::Rewrite;
use naksh_vfs::source;

use super::plan::FilePlan;
use crate::Analysis;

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
    let (encoding, mark) = Encoding::for_bom(&before).unzip();
    let characters = characters(&before[mark.unwrap_or_default()..], encoding);
    let line_end = if characters.windows(2).any(|pair| pair[0].0 == '\r' && pair[1].0 == '\n') { "\r\n" } else { "\n" };
    let encode = |text: &str| match encoding {
        Some(encoding) if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some(encoding) if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    };
    let offsets = offsets(&characters, mark.unwrap_or_default());
    let mut after = before.clone();
    for edit in plan.edits.iter().rev() {
        let bytes = offsets.get(edit.at).zip(offsets.get(edit.at + edit.length)).ok_or_else(changed)?;
        after.splice(*bytes.0..*bytes.1, encode(&edit.text.replace('\n', line_end)));
    }
    // Such a file has an encoding of its own, in which the name's UTF-8 would be other letters.
    let is_legacy = encoding.is_none() && std::str::from_utf8(&before).is_err();
    let is_garbled = is_legacy && plan.edits.iter().any(|edit| !edit.text.is_ascii());
    if is_garbled || source::decode(&after).ok() != Some(plan.edited(&text)) {
        return Err(Error::new(format!("{path} cannot hold the new name in its encoding."), "Save it as UTF-8."));
    }
    Ok(Rewrite { path: path.to_owned(), moved_to: plan.moved_to.clone(), before, after })
}

/// Each with the number of bytes that it is decoded from.
fn characters(bytes: &[u8], encoding: Option<&'static Encoding>) -> Vec<(char, usize)> {
    if let Some(encoding) = encoding.filter(|&encoding| encoding == UTF_16LE || encoding == UTF_16BE) {
        return encoding.decode_without_bom_handling(bytes).0.chars().map(|c| (c, c.len_utf16() * 2)).collect();
    }
    let mut characters = Vec::new();
    for chunk in bytes.utf8_chunks() {
        characters.extend(chunk.valid().chars().map(|c| (c, c.len_utf8())));
        if !chunk.invalid().is_empty() {
            characters.push((char::REPLACEMENT_CHARACTER, chunk.invalid().len()));
        }
    }
    characters
}

/// For each byte of the decoded text and for its end, where that is in the file.
fn offsets(characters: &[(char, usize)], start: usize) -> Vec<usize> {
    let mut offsets = Vec::new();
    let mut at = start;
    let mut previous = ' ';
    for &(character, length) in characters {
        if (previous, character) != ('\r', '\n') {
            offsets.extend(std::iter::repeat_n(at, character.len_utf8()));
        }
        at += length;
        previous = character;
    }
    offsets.push(at);
    offsets
}
