//! `copytrail._native`: convert, release the GIL, call the core, map the error.

mod align;
mod archive;
mod measure;
mod run;
mod search;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::align::{Suspect, align_candidates, align_texts, has_words, template_spans};
    #[pymodule_export]
    use crate::archive::{Snapshot, Store, Stored, Writer, create_archive, shard_folders};
    #[pymodule_export]
    use crate::measure::{
        Texts, count_one, languages, score_one, sentences, spellings, vocabulary,
    };
    #[pymodule_export]
    use crate::run::{set_threads, threads};
    #[pymodule_export]
    use crate::search::{Candidate, candidates, count, cutoffs};

    #[pymodule_export]
    const MANIFEST: &str = copytrail_core::index::MANIFEST;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// A panic becomes an exception with its message, and need not be printed as well.
    #[pymodule_init]
    fn silence_panics(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        if std::env::var_os("COPYTRAIL_TRACEBACK").is_none() {
            std::panic::set_hook(Box::new(|_| {}));
        }
        Ok(())
    }
    #[pymodule_export]
    const MAX_TEXT_BYTES: usize = copytrail_core::text::MAX_TEXT_BYTES;
}
