//! From retrieved blocks to the documents that are worth aligning, and the parts of long ones.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use tantivy::DocId;

use super::blocks::BLOCK_WORDS;
use super::kept_blocks::OpenBlock;
use super::snapshot::OpenSegment;
use super::{SearchOptions, Stored};
use crate::Result;
use crate::align::{Passage, Suspect, align_within, screened};
use crate::text::{Analysed, Run, WordSet};

/// A text of up to this many blocks is aligned whole, just as `compare` does. Of a longer one, only
/// what passed the screening is, and a block's length around it.
const WHOLE_BLOCKS: usize = 10;

/// A block to look at, and the words of the query near which it scored.
pub struct Lead {
    pub segment: usize,
    pub block: DocId,
    pub near: Vec<usize>,
}

pub struct Candidate {
    pub stored: Stored,
    /// Kept from screening, when the block was the whole document.
    analysed: Option<Arc<Analysed>>,
    /// What is worth aligning: the words of a long suspect, and the blocks of a long source.
    words: Vec<Run>,
    blocks: Vec<Run>,
}

fn ranges(runs: &[Run]) -> Vec<Range<usize>> {
    let set = WordSet::new(runs.to_vec());
    set.runs().iter().map(|&(first, end)| first as usize..end as usize).collect()
}

impl Candidate {
    /// `take` gets the passages, and the source whose words they count.
    pub fn align<T>(
        &self,
        suspect: &Suspect,
        take: impl FnOnce(Vec<Passage>, &Analysed) -> T,
    ) -> Result<T> {
        let words = Some(ranges(&self.words)).filter(|words| !words.is_empty());
        let finish = |source: &Analysed, skipped_blocks: usize| {
            let length = source.words.len() + skipped_blocks * BLOCK_WORDS;
            Ok(take(align_within(suspect, words.as_deref(), source, length), source))
        };
        if let Some(analysed) = &self.analysed {
            return finish(analysed, 0);
        }
        let ((text, starts), blocks) = (self.stored.text_in_blocks()?, ranges(&self.blocks));
        if blocks.is_empty() {
            return finish(&Analysed::new(text), 0);
        }
        let bytes: Vec<_> = blocks.iter().map(|run| starts[run.start]..starts[run.end]).collect();
        let skipped = starts.len() - 1 - blocks.iter().map(Range::len).sum::<usize>();
        finish(&Analysed::in_parts(text, &bytes), skipped)
    }
}

/// The documents behind the leads, which are sorted, each once.
pub fn follow(
    suspect: &Suspect,
    segments: &[Arc<OpenSegment>],
    leads: Vec<Lead>,
    options: SearchOptions,
) -> Result<Vec<Candidate>> {
    let candidate = |lead: Lead| {
        let segment = &segments[lead.segment];
        let block = match options.in_set {
            _ if !options.screen => return unscreened(segment, lead.block).map(Some),
            Some(kept) if kept.covers(lead.segment) => {
                kept.open(lead.segment, segment, lead.block)?
            }
            _ => OpenBlock::read(segment, lead.block)?,
        };
        if_promising(suspect, segment, &lead, block)
    };
    let checked =
        leads.into_par_iter().with_max_len(1).filter_map(|lead| candidate(lead).transpose());
    let mut candidates = checked.collect::<Result<Vec<_>>>()?;
    candidates.dedup_by(|next, kept| {
        let is_same = next.stored.key == kept.stored.key;
        if is_same {
            kept.words.append(&mut next.words);
            kept.blocks.append(&mut next.blocks);
        }
        is_same
    });
    Ok(candidates)
}

fn unscreened(segment: &OpenSegment, block: DocId) -> Result<Candidate> {
    let ordinal = segment.records.read(block, |record| Some(record.ordinal))?;
    let stored = Stored::at(&segment.records, block.wrapping_sub(ordinal))?;
    Ok(Candidate { stored, analysed: None, words: Vec::new(), blocks: Vec::new() })
}

fn if_promising(
    suspect: &Suspect,
    segment: &OpenSegment,
    lead: &Lead,
    OpenBlock { ordinal, blocks: count, analysed }: OpenBlock,
) -> Result<Option<Candidate>> {
    let source_words = analysed.words.len() + (count as usize).saturating_sub(1) * BLOCK_WORDS;
    let mut passing = screened(suspect, &lead.near, &analysed.words, source_words).peekable();
    if passing.peek().is_none() {
        return Ok(None);
    }
    let (length, mut words, mut blocks) = (suspect.analysed.words.len(), Vec::new(), Vec::new());
    if length > WHOLE_BLOCKS * BLOCK_WORDS {
        let around = |run: Range<usize>| {
            let reach = BLOCK_WORDS / 2;
            (run.start.saturating_sub(reach) as u32, length.min(run.end + reach) as u32)
        };
        words.extend(passing.map(around));
    }
    if count as usize > WHOLE_BLOCKS {
        blocks.push((ordinal.saturating_sub(1), count.min(ordinal + 2)));
    }
    let stored = Stored::at(&segment.records, lead.block.wrapping_sub(ordinal))?;
    let analysed = (count == 1).then(|| Arc::clone(&analysed));
    Ok(Some(Candidate { stored, analysed, words, blocks }))
}
