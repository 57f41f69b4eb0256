#![no_main]

use copytrail_core::measure::tiling::tiles;

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8], &[u8])| {
    let min_match = usize::from(input.0 % 6) + 1;
    let [mut a, mut b] = [input.1, input.2]
        .map(|bytes| bytes.iter().map(|&byte| u64::from(byte)).collect::<Vec<_>>());
    let found = tiles(&a, &b, min_match);
    assert_eq!(found.len(), tiles(&b, &a, min_match).len());
    assert!(found.is_sorted_by(|x, y| x.length >= y.length));
    // Used words become values that match nothing, so an overlap or a leftover match shows.
    for tile in found {
        assert!(
            tile.length >= min_match && a[tile.a..][..tile.length] == b[tile.b..][..tile.length]
        );
        a[tile.a..][..tile.length].fill(256);
        b[tile.b..][..tile.length].fill(257);
    }
    assert!(a.windows(min_match).all(|run| b.windows(min_match).all(|other| run != other)));
});
