/// A set of hashes that may answer yes wrongly, about one time in 16, and never no wrongly.
/// Nearly all of a source's pairs and grams are absent from the suspect, and a bit is quicker to
/// test than a hash table.
pub struct Filter {
    bits: Vec<u64>,
    shift: u32,
}

impl Filter {
    pub fn for_size(members: usize) -> Self {
        let bits = (16 * members).next_power_of_two().max(64);
        Self { bits: vec![0; bits / 64], shift: 64 - bits.trailing_zeros() }
    }

    #[inline]
    fn place(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift) as usize
    }

    pub fn insert(&mut self, key: u64) {
        let place = self.place(key);
        self.bits[place / 64] |= 1 << (place % 64);
    }

    #[inline]
    pub fn may_hold(&self, key: u64) -> bool {
        let place = self.place(key);
        self.bits[place / 64] >> (place % 64) & 1 == 1
    }
}
