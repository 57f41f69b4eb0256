//! The spelling under which words are compared.

use icu_casemap::CaseMapper;
use icu_normalizer::ComposingNormalizerBorrowed;

use super::chars::{Role, role};
use super::lookalikes::as_latin;

/// Folds the text of one word by NFKC and case, without whatever was written inside it
/// (invisible characters, a line-end hyphen) and with swapped-in foreign letters put back.
pub fn fold(word: &str) -> String {
    let nfkc = ComposingNormalizerBorrowed::new_nfkc();
    let kept = word.chars().filter(|&c| !matches!(role(c), Role::Invisible | Role::Separator));
    let normal: String = nfkc.normalize_iter(kept).collect();
    if normal.is_ascii() {
        return normal.to_ascii_lowercase();
    }
    let unmixed = as_latin(&normal).unwrap_or(normal);
    let folded = CaseMapper::new().fold_string(&unmixed);
    // Folding leaves the dot of a Turkish İ behind as a mark.
    nfkc.normalize(&folded).replace("i\u{307}", "i")
}
