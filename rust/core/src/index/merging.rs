//! Which segments to merge, and the merge itself.

use tantivy::index::SegmentId;
use tantivy::indexer::merge_filtered_segments;
use tantivy::{DocId, Segment};

use super::catalogue::Catalogue;
use super::directory::SegmentFiles;
use super::print_table::{PrintTable, TableBuilder};
use super::sketches::{SketchBuilder, Sketches};
use super::stored::Records;
use super::{integrity, schema};
use crate::Result;
use crate::storage::FileSet;

/// Erasing a document rewrites its segment, so none grows past this. Each costs a lookup a little.
pub const FULL_SEGMENT_BYTES: u64 = 37_000_000;
/// A document is written again each time that its segment grows by this factor.
const SEGMENTS_PER_MERGE: usize = 6;
/// Smaller segments merge as equals.
const SMALL_SEGMENT_BYTES: u64 = 30_000;

/// The next merge that writes at most `allowed` bytes, given each segment's size.
pub fn due(mut sizes: Vec<(u64, SegmentId)>, allowed: u64) -> Option<(u64, Vec<SegmentId>)> {
    sizes.retain(|(size, _)| 2 * size < FULL_SEGMENT_BYTES);
    sizes.sort_unstable();
    let tier = |size: u64| (size / SMALL_SEGMENT_BYTES).max(1).ilog(SEGMENTS_PER_MERGE as u64);
    sizes.chunk_by(|x, y| tier(x.0) == tier(y.0)).find_map(|equals| {
        let (mut bytes, mut ids) = (0, Vec::new());
        for &(size, id) in equals {
            if bytes + size <= FULL_SEGMENT_BYTES {
                bytes += size;
                ids.push(id);
            }
        }
        let is_due = ids.len() >= SEGMENTS_PER_MERGE || ids.len() < equals.len();
        (is_due && bytes <= allowed).then_some((bytes, ids))
    })
}

/// A new segment with the live blocks of some others, in their order.
pub fn merge(inputs: &[Segment], file_set: &FileSet, has_sketches: bool) -> Result<Vec<Segment>> {
    // A merge would give damaged files a fresh checksum.
    inputs.iter().try_for_each(integrity::require_checksums)?;
    let (mut table, mut blocks) = (TableBuilder::new(), 0);
    let mut sketches = has_sketches.then(SketchBuilder::default);
    for input in inputs {
        let alive = integrity::alive(input)?;
        let renumbered: Vec<Option<DocId>> = (0..input.meta().max_doc())
            .map(|block| {
                let is_alive = alive.as_ref().is_none_or(|alive| alive.is_alive(block));
                blocks += DocId::from(is_alive);
                is_alive.then(|| blocks - 1)
            })
            .collect();
        PrintTable::open(input.id(), file_set)?.each(|value, block| {
            if let Some(block) = renumbered[block as usize] {
                table.add(value, block);
            }
        })?;
        if let Some(sketches) = &mut sketches {
            Sketches::open(input.id(), file_set)?.carry(&renumbered, sketches)?;
        }
    }
    let (output, all) = (SegmentFiles::new(file_set, Vec::new()), vec![None; inputs.len()]);
    let merged = merge_filtered_segments(inputs, schema::settings(), all, output)?;
    let merged = merged.searchable_segments()?;
    Catalogue::of(&Records::open(&merged[0])?)?.write(merged[0].id(), file_set)?;
    table.write(merged[0].id(), blocks, file_set)?;
    sketches.map_or(Ok(()), |sketches| sketches.write(merged[0].id(), file_set))?;
    Ok(merged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_stay_few_and_bounded_and_are_seldom_rewritten() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut sizes, mut added, mut rewritten) = (Vec::new(), 0, 0);
        for _ in 0..20_000 {
            sizes.push((random.u64(2_000..60_000), SegmentId::generate_random()));
            added += sizes[sizes.len() - 1].0;
            while let Some((bytes, ids)) = due(sizes.clone(), u64::MAX) {
                assert!(bytes <= FULL_SEGMENT_BYTES && ids.len() > 1);
                sizes.retain(|(_, id)| !ids.contains(id));
                sizes.push((bytes, SegmentId::generate_random()));
                rewritten += bytes;
            }
            assert!(sizes.len() as u64 <= 25 + 2 * added / FULL_SEGMENT_BYTES);
        }
        assert!(rewritten < 5 * added);
    }
}
