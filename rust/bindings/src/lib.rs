//! `copytrail._native`: convert, release the GIL, call the core, map the error.

mod align;
mod archive;
mod measure;
mod run;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::align::{Suspect, align_candidates, align_texts, has_words, template_spans};
    #[pymodule_export]
    use crate::archive::{Candidate, Snapshot, Store, Stored, Writer, candidates};
    #[pymodule_export]
    use crate::measure::{
        Texts, count_one, languages, score_one, sentences, spellings, vocabulary,
    };
    #[pymodule_export]
    use crate::run::{set_threads, threads};

    #[pymodule_export]
    const MANIFEST: &str = copytrail_core::index::MANIFEST;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_TEXT_BYTES: usize = copytrail_core::text::MAX_TEXT_BYTES;
}
