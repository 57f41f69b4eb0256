//! A segment's sketches, by which a passage is found from its meaning, and the search of them.

use std::io::Write;
use std::ops::Range;

use multiversion::multiversion;
use rayon::prelude::*;
use tantivy::directory::TerminatingWrite;
use tantivy::index::SegmentId;
use tantivy::{DocId, HasLen};

use super::snapshot::OpenSegment;
use super::{Snapshot, Stored, integrity};
use crate::meaning::Vector;
use crate::meaning::sketch::{PLANE_BYTES, Plane, closeness, distance, planes};
use crate::storage::{CheckedPages, FileSet, PageWriter};
use crate::text::hash;
use crate::{Error, Result, interrupt};

/// For each window of a query, this many are picked by their signs and then weighed in full.
pub const NEAREST: usize = 64;
/// The windows that are searched together, while the sketches are in the cache.
const AT_ONCE: usize = 16;

pub fn name(segment: SegmentId) -> String {
    format!("{}.sketches", segment.uuid_string())
}

#[derive(Default)]
pub struct SketchBuilder {
    /// Each document's first block, and its number of windows.
    documents: Vec<[u32; 2]>,
    planes: [Vec<Plane>; 2],
}

impl SketchBuilder {
    /// `planes` has the signs and the sizes of each window in turn.
    pub fn add(&mut self, first_block: DocId, planes: impl Iterator<Item = Plane>) {
        let before = self.planes[0].len();
        planes.enumerate().for_each(|(number, plane)| self.planes[number % 2].push(plane));
        self.documents.push([first_block, (self.planes[0].len() - before) as u32]);
    }

    pub fn write(self, segment: SegmentId, file_set: &FileSet) -> Result<()> {
        let numbers = [self.documents.len() as u32].into_iter().chain(self.documents.concat());
        let mut file = PageWriter::new(file_set.create(&name(segment))?);
        file.write_all(&numbers.flat_map(u32::to_le_bytes).collect::<Vec<_>>())?;
        self.planes.iter().try_for_each(|plane| file.write_all(plane.as_flattened()))?;
        Ok(file.terminate()?)
    }
}

pub struct Sketches {
    file: CheckedPages,
}

/// A file's content: each document's first block and windows, and the two planes.
struct Content<'a> {
    documents: Vec<(DocId, Range<usize>)>,
    signs: &'a [Plane],
    large: &'a [Plane],
}

impl Sketches {
    pub fn open(segment: SegmentId, file_set: &FileSet) -> Result<Self> {
        Ok(Self { file: integrity::open_own(&name(segment), file_set)? })
    }

    fn read<T>(&self, work: impl FnOnce(Content) -> T) -> Result<T> {
        let bytes = self.file.bytes(0..self.file.len())?;
        let number = |at: usize| u32::from_le_bytes(bytes.as_chunks().0[at]);
        let (mut documents, mut windows) = (Vec::new(), 0);
        for document in 0..number(0) as usize {
            let first = windows;
            windows += number(2 + 2 * document) as usize;
            documents.push((number(1 + 2 * document), first..windows));
        }
        let (signs, large) =
            bytes[4 + 8 * documents.len()..].as_chunks::<PLANE_BYTES>().0.split_at(windows);
        Ok(work(Content { documents, signs, large }))
    }

    pub fn verify(&self) -> Result<()> {
        self.read(|_| ())
    }

    /// Copies those of the documents that have a new first block.
    pub fn carry(&self, renumbered: &[Option<DocId>], into: &mut SketchBuilder) -> Result<()> {
        self.read(|Content { documents, signs, large }| {
            for (block, windows) in documents {
                if let Some(block) = renumbered[block as usize] {
                    into.add(block, windows.flat_map(|at| [signs[at], large[at]]));
                }
            }
        })
    }
}

/// A window of an archived document. The fields' order is that in which they are picked.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Near {
    pub distance: u32,
    /// Stands for the document, as in `ranked`.
    pub rank: u64,
    pub window: u32,
    pub closeness: f32,
}

/// For each vector, the nearest windows. `passed_over` has the ranks that documents were added with.
pub fn nearest(
    archives: &[&Snapshot],
    vectors: &[Vector],
    passed_over: &[u64],
) -> Result<Vec<Vec<Near>>> {
    let passed_over: Vec<u64> = passed_over.iter().map(|&rank| hash::step(rank, 0)).collect();
    let mut found = vec![Vec::new(); vectors.len()];
    for segment in archives.iter().flat_map(|archive| &archive.segments) {
        let (ranks, sketches) = (segment.ranks()?, segment.sketches.as_ref());
        let lacking = || Error::Incompatible("has no vectors for matching by meaning".into());
        sketches.ok_or_else(lacking)?.read(|mut content| {
            content.documents.retain(|&(block, _)| {
                !segment.reader.is_deleted(block) && !passed_over.contains(&ranks[block as usize])
            });
            let parts = found.par_chunks_mut(AT_ONCE).zip(vectors.par_chunks(AT_ONCE));
            parts.for_each(|(found, vectors)| search(&content, ranks, vectors, found));
        })?;
    }
    Ok(found)
}

#[multiversion(targets("x86_64+popcnt+avx2", "x86_64+popcnt"))]
fn search(content: &Content, ranks: &[u64], vectors: &[Vector], found: &mut [Vec<Near>]) {
    let sketched: Vec<_> = vectors.iter().map(planes).collect();
    for (block, windows) in &content.documents {
        interrupt::check();
        for ((own, vector), best) in sketched.iter().zip(vectors).zip(&mut *found) {
            let mut farthest = best.get(NEAREST - 1).map_or(u32::MAX, |near| near.distance);
            for (window, theirs) in (0..).zip(&content.signs[windows.clone()]) {
                let distance = distance(own, theirs);
                if distance <= farthest {
                    let closeness =
                        closeness(vector, theirs, &content.large[windows.start + window as usize]);
                    let near = Near { distance, rank: ranks[*block as usize], window, closeness };
                    best.insert(best.partition_point(|other| *other < near), near);
                    best.truncate(NEAREST);
                    farthest = best.get(NEAREST - 1).map_or(u32::MAX, |near| near.distance);
                }
            }
        }
    }
}

/// The live documents that have some of these ranks, each with its own.
pub fn ranked(archive: &Snapshot, wanted: &[u64]) -> Result<Vec<(u64, Stored)>> {
    let wanted: foldhash::HashSet<_> = wanted.iter().collect();
    let in_segment = |segment: &OpenSegment| -> Result<Vec<(u64, Stored)>> {
        let own = (0..).zip(segment.ranks()?).filter(|(_, rank)| wanted.contains(rank));
        let alive = own.filter(|&(block, _)| !segment.reader.is_deleted(block));
        alive.map(|(block, &rank)| Ok((rank, Stored::at(&segment.records, block)?))).collect()
    };
    let found = archive.segments.iter().map(|segment| in_segment(segment));
    Ok(found.collect::<Result<Vec<_>>>()?.concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::{NewDocument, Store};
    use crate::meaning::normalised;

    #[test]
    fn the_search_agrees_with_sorting_every_window_after_merges_and_deletes() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut vectors = |count| -> Vec<Vector> {
            (0..count).map(|_| normalised(std::array::from_fn(|_| random.f32() - 0.5))).collect()
        };
        let (documents, query): (Vec<_>, _) =
            ((0..30).map(|n| vectors(n % 9)).collect(), vectors(20));
        let store = Store::in_memory(true).unwrap();
        let mut writer = store.writer().unwrap();
        for (rank, own) in (0..).zip(&documents) {
            let sketches: Vec<u8> = own.iter().flat_map(planes).flatten().collect();
            let (text, tags) = (&"word ".repeat(rank as usize * 200), vec![vec![9, rank as u8]]);
            writer
                .add(&[NewDocument { text, header: b"", tags, rank, sketches: &sketches }])
                .unwrap();
            if rank == 12 || rank == 29 {
                writer
                    .delete(&store.snapshot().unwrap().find(&[9, rank as u8 - 4]).unwrap()[0])
                    .unwrap();
            }
            writer.commit().unwrap();
            if rank < 29 {
                writer.tidy().unwrap();
            }
        }
        let found = nearest(&[&store.snapshot().unwrap()], &query, &[7]).unwrap();
        for (vector, found) in query.iter().zip(found) {
            let mut expected = Vec::new();
            for (rank, own) in (0..).zip(&documents).filter(|(rank, _)| ![7, 8, 25].contains(rank))
            {
                for (window, [signs, large]) in (0..).zip(own.iter().map(planes)) {
                    let (distance, closeness) =
                        (distance(&planes(vector), &signs), closeness(vector, &signs, &large));
                    expected.push(Near { distance, rank: hash::step(rank, 0), window, closeness });
                }
            }
            expected.sort_by(|x, y| x.partial_cmp(y).unwrap());
            assert_eq!(found, expected[..NEAREST]);
        }
    }
}
