use copytrail_core::measure::tiling::{Tile, tiles};

/// Wise's description, word for word: take the longest unused match, the earliest among equals.
fn slow_tiles(a: &[u64], b: &[u64], min_match: usize) -> Vec<Tile> {
    let (mut used_a, mut used_b) = (vec![false; a.len()], vec![false; b.len()]);
    let mut found = Vec::new();
    loop {
        let mut best = Tile { a: 0, b: 0, length: 0 };
        for i in 0..a.len() {
            for j in 0..b.len() {
                let free = |&(x, y): &(usize, usize)| a[x] == b[y] && !used_a[x] && !used_b[y];
                let length = (i..a.len()).zip(j..b.len()).take_while(free).count();
                if length > best.length {
                    best = Tile { a: i, b: j, length };
                }
            }
        }
        if best.length < min_match {
            return found;
        }
        used_a[best.a..][..best.length].fill(true);
        used_b[best.b..][..best.length].fill(true);
        found.push(best);
    }
}

#[test]
fn agrees_with_the_slow_twin_in_either_order() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..1000 {
        let vocabulary = random.u64(1..8);
        let mut text = || (0..random.usize(..70)).map(|_| random.u64(..vocabulary)).collect();
        let mut texts: [Vec<u64>; 2] = [text(), text()];
        texts.sort_by_key(|text| (text.len(), text.clone()));
        let ([a, b], min_match) = (texts, random.usize(1..6));
        let found = tiles(&a, &b, min_match);
        assert_eq!(found, slow_tiles(&a, &b, min_match), "{a:?} {b:?} {min_match}");
        let swapped = tiles(&b, &a, min_match).into_iter().map(|t| Tile { a: t.b, b: t.a, ..t });
        assert_eq!(found, swapped.collect::<Vec<_>>());
    }
}

#[test]
fn long_repetitive_texts_are_tiled() {
    let a: Vec<u64> = (0..200_000).map(|n| if n % 5 == 4 { n } else { n % 5 }).collect();
    let b: Vec<u64> = (0..200_000).map(|n| if n % 5 == 4 { n + 1 } else { n % 5 }).collect();
    assert_eq!(tiles(&a, &b, 3).iter().map(|tile| tile.length).sum::<usize>(), 160_000);
    assert_eq!(tiles(&[1; 200_000], &[1; 150_000], 3), [Tile { a: 0, b: 0, length: 150_000 }]);
}
