//! From a stem to its number in the suspect.
//!
//! Every word of every candidate is looked up here, and about half are absent. A sparse table
//! settles nearly all of them at the first slot, without a branch that could be mispredicted.

use super::suspect::NO_STEM;

const SLOTS_PER_STEM: usize = 8;

pub struct StemIds {
    /// A stem and its id.
    slots: Vec<(u32, u32)>,
    held: usize,
}

impl StemIds {
    /// Most words of a text repeat, so it starts smaller and grows.
    pub fn with_room_for(words: usize) -> Self {
        Self::with_slots((4 * words.min(1 << 12)).next_power_of_two())
    }

    fn with_slots(slots: usize) -> Self {
        Self { slots: vec![(0, NO_STEM); slots], held: 0 }
    }

    #[inline]
    fn slot_of(&self, stem: u32) -> usize {
        let mask = self.slots.len() - 1;
        let mut slot = stem as usize & mask;
        loop {
            let (held, id) = self.slots[slot];
            if (held ^ stem).min(id ^ NO_STEM) == 0 {
                return slot;
            }
            slot = (slot + 1) & mask;
        }
    }

    #[inline]
    pub fn get(&self, stem: u32) -> u32 {
        self.slots[self.slot_of(stem)].1
    }

    pub fn get_or_insert(&mut self, stem: u32, next: u32) -> u32 {
        if SLOTS_PER_STEM * (self.held + 1) > self.slots.len() {
            let old = std::mem::replace(self, Self::with_slots(2 * self.slots.len()));
            for (stem, id) in old.slots.into_iter().filter(|&(_, id)| id != NO_STEM) {
                let slot = self.slot_of(stem);
                self.slots[slot] = (stem, id);
            }
            self.held = old.held;
        }
        let slot = self.slot_of(stem);
        if self.slots[slot].1 == NO_STEM {
            (self.slots[slot], self.held) = ((stem, next), self.held + 1);
        }
        self.slots[slot].1
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn agrees_with_a_hash_map() {
        let mut random = fastrand::Rng::with_seed(5);
        let (mut ids, mut expected) = (StemIds::with_room_for(0), HashMap::new());
        for _ in 0..20_000 {
            let (stem, next) = (random.u32(..3000) * 64, expected.len() as u32);
            assert_eq!(ids.get(stem), expected.get(&stem).copied().unwrap_or(NO_STEM));
            assert_eq!(ids.get_or_insert(stem, next), *expected.entry(stem).or_insert(next));
        }
    }
}
