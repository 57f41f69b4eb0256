//! `copytrail._native`: convert, release the GIL, call the core, map the error.

mod align;
mod archive;
mod meaning;
mod measure;
mod overlap;
mod page;
mod pattern;
mod pdfium;
mod reference;
mod run;
mod search;
mod word_set;
mod writer;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::align::{
        Common, DisguisedWord, Suspect, align_texts, common_runs, has_words, template_spans,
        word_spans,
    };
    #[pymodule_export]
    use crate::archive::{Lost, Salvage, Snapshot, Store, Stored, shard_folders};
    #[pymodule_export]
    use crate::meaning::{
        Link, TokenTable, Unit, UnitText, Units, chain_units, nearest_windows, ranked, unit_texts,
    };
    #[pymodule_export]
    use crate::measure::{
        Counts, Family, Language, Sentence, Texts, count_one, families, languages, score_one,
        sentences, spellings, vocabulary,
    };
    #[pymodule_export]
    use crate::overlap::{near_copies, shares_of_others, signature};
    #[pymodule_export]
    use crate::page::{Fragment, PageReader, PageText, looks_like_text};
    #[pymodule_export]
    use crate::pattern::Pattern;
    #[pymodule_export]
    use crate::reference::{entry_end, is_bibliographic, is_mostly_details, is_published};
    #[pymodule_export]
    use crate::run::{set_threads, threads};
    #[pymodule_export]
    use crate::search::{ArchiveTotals, KeptBlocks, RankedHits, Retrieval, count, cutoffs, search};
    #[pymodule_export]
    use crate::word_set::WordSet;
    #[pymodule_export]
    use crate::writer::{
        NewDocument, WriteLock, Writer, create_archive, read_journal, restore_shards,
        set_fault_hook, write_journal,
    };

    #[pymodule_export]
    const MANIFEST: &str = copytrail_core::index::folder::MANIFEST;
    #[pymodule_export]
    const CROWD: usize = copytrail_core::index::CROWD;
    #[pymodule_export]
    const CLOSEST: usize = copytrail_core::index::CLOSEST;
    #[pymodule_export]
    const DIMENSIONS: usize = copytrail_core::meaning::DIMENSIONS;
    #[pymodule_export]
    const STRIDE: usize = copytrail_core::meaning::sketch::STRIDE;
    #[pymodule_export]
    const NEAREST: usize = copytrail_core::index::NEAREST;
    #[pymodule_export]
    const LOCK: &str = copytrail_core::index::folder::LOCK;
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
