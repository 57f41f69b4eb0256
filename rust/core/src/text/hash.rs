//! Fixed hashes. Archives store values derived from them.

const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

/// One step of the hash. For a given `state` it is a bijection of `value`.
#[inline]
pub fn step(state: u64, value: u64) -> u64 {
    let product = (state.rotate_left(23) ^ value).wrapping_mul(MULTIPLIER);
    product ^ (product >> 32)
}

/// Hashes bytes that hold no NUL, eight at a time.
pub fn of_bytes(bytes: &[u8]) -> u64 {
    bytes.chunks(8).fold(0, |state, chunk| {
        let mut padded = [0; 8];
        padded[..chunk.len()].copy_from_slice(chunk);
        step(state, u64::from_le_bytes(padded))
    })
}

/// Hashes a sequence of hashes, in order.
pub fn of_sequence(values: impl IntoIterator<Item = u64>) -> u64 {
    values.into_iter().fold(MULTIPLIER, step)
}

/// The hash of every `width` consecutive values, in constant time each.
pub fn windows<T>(
    items: &[T],
    width: usize,
    value: impl Fn(&T) -> u64,
) -> impl Iterator<Item = u64> {
    let leaving = MULTIPLIER.wrapping_pow(width.min(items.len()) as u32);
    let mut state = 0u64;
    (0..items.len()).filter_map(move |end| {
        state = state.wrapping_mul(MULTIPLIER).wrapping_add(value(&items[end]));
        if end >= width {
            state = state.wrapping_sub(value(&items[end - width]).wrapping_mul(leaving));
        }
        (end + 1 >= width).then_some(state)
    })
}
