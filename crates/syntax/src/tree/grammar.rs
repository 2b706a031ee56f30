//! A grammar, which gets a faster table once it is in real use.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tree_sitter::Language;

use super::internals::widened;

/// The table pays for its making after about this much text. Until then its memory is spared too.
const BYTES_BEFORE_WIDENING: usize = 200 << 10;

pub struct Grammar {
    pub plain: Language,
    /// `None` for a user's grammar, which may be of a form that we do not know.
    wide: Option<OnceLock<Language>>,
    parsed_bytes: AtomicUsize,
}

impl Grammar {
    pub fn built_in(plain: Language) -> Grammar {
        Grammar { wide: Some(OnceLock::new()), ..Grammar::provided(plain) }
    }

    pub fn provided(plain: Language) -> Grammar {
        Grammar { plain, wide: None, parsed_bytes: AtomicUsize::new(0) }
    }

    /// Either gives the same tree.
    pub fn for_text(&self, text: &[u8]) -> &Language {
        let parsed = self.parsed_bytes.fetch_add(text.len(), Relaxed).saturating_add(text.len());
        match &self.wide {
            Some(wide) if parsed > BYTES_BEFORE_WIDENING => wide.get_or_init(|| widened(self.plain.clone())),
            _ => &self.plain,
        }
    }
}
