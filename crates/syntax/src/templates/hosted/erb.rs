//! ERB, as Ruby.

use crate::templates::Woven;

pub fn weave(text: &str) -> Option<Woven<'_>> {
    let mut woven = Woven::new(text);
    let mut rest = text;
    while let Some((_, tag)) = rest.split_once("<%") {
        if tag.starts_with('%') {
            rest = tag;
            continue;
        }
        let (code, after) = tag.split_once("%>")?;
        if !code.starts_with('#') {
            woven.copy(code.trim_start_matches(['=', '-']).trim_end_matches('-')).write("\n");
        }
        rest = after;
    }
    Some(woven)
}
