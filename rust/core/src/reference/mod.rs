//! Tells a reference entry from prose by its parts: names, a title, and where it was published.
//!
//! ```text
//! Marsh, A. B. (2011). | Tides of northern harbours. | Coasts, 4(2), 11-30.
//! ```
//!
//! Punctuation cuts an entry into fields. Names and publication details are fields of capitals,
//! numbers and abbreviations. Only a title may be free text, and only between the two. No word of
//! any language is looked for.

mod entry;
mod fields;
mod signs;
mod tokens;

use fields::fields;
use tokens::tokens;

/// The end, in characters, of the entry with which a text starts, or 0. The text has no list marker,
/// and an annotation is no part of the entry.
pub fn entry_end(text: &str) -> usize {
    let tokens = tokens(text);
    entry::length(&tokens).checked_sub(1).map_or(0, |last| tokens[last].end)
}

/// It has a volume, pages, an address, or a place with a publisher.
pub fn is_published(text: &str) -> bool {
    signs::is_published(&tokens(text))
}

/// It is names, numbers and abbreviations, as a line that starts "In Proceedings of" is.
pub fn is_mostly_details(text: &str) -> bool {
    let tokens = tokens(text);
    let fields = fields(&tokens);
    let small: usize = fields.iter().filter(|f| !f.is_detail()).map(|field| field.small).sum();
    4 * small <= fields.iter().map(|field| field.words).sum()
}

/// An entry, or a part of one: names with a date and a volume or pages, and no clause.
pub fn is_bibliographic(text: &str) -> bool {
    let tokens = tokens(text);
    if !(signs::is_published(&tokens) && signs::is_dated(&tokens)) {
        return false;
    }
    let fields = fields(&tokens);
    let free: usize = fields.iter().filter(|f| !f.is_detail()).map(|field| field.words).sum();
    let is_part = free <= fields::LONGEST_PLAIN_NAME && fields.iter().any(|f| f.has_initials());
    is_part || entry::length(&tokens) == tokens.len()
}
