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

/// The hash of every `width` consecutive values, in constant time each. `width` is at least 1.
pub fn windows<T>(
    items: &[T],
    width: usize,
    value: impl Fn(&T) -> u64,
) -> impl Iterator<Item = u64> {
    let leaving = MULTIPLIER.wrapping_pow((width - 1).min(items.len()) as u32);
    let shift_in = |state: u64, value: u64| state.wrapping_mul(MULTIPLIER).wrapping_add(value);
    let (head, rest) = items.split_at(items.len().min(width - 1));
    let mut state = head.iter().map(&value).fold(0, shift_in);
    rest.iter().zip(items).map(move |(entering, first)| {
        let window = shift_in(state, value(entering));
        state = window.wrapping_sub(value(first).wrapping_mul(leaving));
        window
    })
}
