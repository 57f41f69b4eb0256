//! Finds what one bag shares with each of many, touching only those that share something.

use crate::interrupt;
use foldhash::{HashMap, HashMapExt};

use super::bag::{Bag, Shared};

pub struct Inverted {
    /// For each chunk, its stretch of `postings`.
    stretches: HashMap<u64, (u32, u32)>,
    /// A bag's number and the chunk's count in it, in order of number.
    postings: Vec<(u32, u32)>,
    bags: usize,
}

/// What one bag shares with each of the others. It is reused from row to row.
pub struct Row {
    pub shared: Vec<Shared>,
    /// The bags that share something, in no order.
    pub touched: Vec<u32>,
}

impl Inverted {
    pub fn new(bags: &[Bag]) -> Self {
        let total: usize = bags.iter().map(|bag| bag.entries.len()).sum();
        let mut stretches: HashMap<u64, (u32, u32)> = HashMap::with_capacity(total / 2);
        for &(chunk, _) in bags.iter().flat_map(|bag| &bag.entries) {
            stretches.entry(chunk).or_default().1 += 1;
        }
        let mut start = 0;
        for stretch in stretches.values_mut() {
            (*stretch, start) = ((start, start), start + stretch.1);
        }
        let mut postings = vec![(0, 0); total];
        for (number, bag) in (0..).zip(bags) {
            for (chunk, count) in &bag.entries {
                if let Some((_, end)) = stretches.get_mut(chunk) {
                    postings[*end as usize] = (number, *count);
                    *end += 1;
                }
            }
        }
        Self { stretches, postings, bags: bags.len() }
    }

    pub fn new_row(&self) -> Row {
        Row { shared: vec![Shared::default(); self.bags], touched: Vec::new() }
    }

    /// Fills the row for the bags numbered `from` and up.
    pub fn fill(&self, bag: &Bag, from: usize, row: &mut Row) {
        interrupt::check();
        for number in row.touched.drain(..) {
            row.shared[number as usize] = Shared::default();
        }
        for (chunk, count) in &bag.entries {
            let Some(&(start, end)) = self.stretches.get(chunk) else { continue };
            let holders = self.postings[start as usize..end as usize].iter().rev();
            for &(number, other_count) in holders.take_while(|holder| holder.0 as usize >= from) {
                let shared = &mut row.shared[number as usize];
                if shared.distinct == 0 {
                    row.touched.push(number);
                }
                shared.add(*count, other_count);
            }
        }
    }
}
