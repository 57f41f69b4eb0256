//! Makes synonyms equal for one pair of texts.
//!
//! Being synonyms is not transitive, so there is no one spelling to map a word to. The terms that
//! only one text has are paired off, each at most once, and as many as possible.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

/// The numbers of each term's senses. Terms that share one are synonyms.
pub type Senses = HashMap<u64, Vec<u32>>;

/// The first text, with its paired terms replaced by their synonyms in the second.
pub fn rewrite(a: &[u64], a_senses: &Senses, b: &[u64], b_senses: &Senses) -> Vec<u64> {
    let (left, right) = (only_in(a, b, a_senses), only_in(b, a, b_senses));
    let mut holders: HashMap<u32, Vec<usize>> = HashMap::default();
    for (number, term) in right.iter().enumerate() {
        b_senses[term].iter().for_each(|&sense| holders.entry(sense).or_default().push(number));
    }
    let synonyms_of = |term: &u64| {
        let found = a_senses[term].iter().filter_map(|sense| holders.get(sense));
        found.flatten().copied().collect()
    };
    let partners = pair_off(&left.iter().map(synonyms_of).collect::<Vec<_>>(), right.len());
    let renamed: HashMap<u64, u64> = (left.iter().zip(partners))
        .filter_map(|(&term, partner)| Some((term, right[partner?])))
        .collect();
    a.iter().map(|term| *renamed.get(term).unwrap_or(term)).collect()
}

/// The distinct terms with senses that the other text lacks, in text order.
fn only_in(text: &[u64], other: &[u64], senses: &Senses) -> Vec<u64> {
    let mut seen: HashSet<u64> = other.iter().copied().collect();
    text.iter().copied().filter(|term| senses.contains_key(term) && seen.insert(*term)).collect()
}

/// A maximum bipartite matching, by breadth-first augmenting paths.
fn pair_off(edges: &[Vec<usize>], right_count: usize) -> Vec<Option<usize>> {
    let mut partner_of_left = vec![None; edges.len()];
    let mut partner_of_right: Vec<Option<usize>> = vec![None; right_count];
    for start in (0..edges.len()).filter(|&left| !edges[left].is_empty()) {
        let mut reached_from: HashMap<usize, usize> = HashMap::default();
        let mut queue = VecDeque::from([start]);
        let mut free = None;
        while let (Some(left), None) = (queue.pop_front(), free) {
            for &right in &edges[left] {
                if free.is_none() && !reached_from.contains_key(&right) {
                    reached_from.insert(right, left);
                    match partner_of_right[right] {
                        Some(holder) => queue.push_back(holder),
                        None => free = Some(right),
                    }
                }
            }
        }
        while let Some(right) = free {
            let left = reached_from[&right];
            partner_of_right[right] = Some(left);
            free = partner_of_left[left].replace(right);
        }
    }
    partner_of_left
}

#[cfg(test)]
mod tests {
    use super::pair_off;

    fn most_pairs(edges: &[Vec<usize>], taken: u32) -> usize {
        let Some((first, rest)) = edges.split_first() else { return 0 };
        let free = first.iter().filter(|&&right| taken & 1 << right == 0);
        free.map(|right| 1 + most_pairs(rest, taken | 1 << right))
            .fold(most_pairs(rest, taken), usize::max)
    }

    #[test]
    fn pairs_off_as_many_as_trying_everything() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..500 {
            let edges: Vec<Vec<usize>> =
                (0..6).map(|_| (0..6).filter(|_| random.u8(..4) == 0).collect()).collect();
            let partners = pair_off(&edges, 6);
            let used: std::collections::BTreeSet<_> = partners.iter().flatten().collect();
            assert_eq!(used.len(), partners.iter().flatten().count());
            assert_eq!(used.len(), most_pairs(&edges, 0));
            assert!(partners.iter().zip(&edges).all(|(p, own)| p.is_none_or(|p| own.contains(&p))));
        }
    }
}
