#![no_main]

use copytrail_core::align::{Suspect, align, screened};
use copytrail_core::text::Analysed;

/// One word for each byte, so that the fuzzer reaches matches at all.
fn text(bytes: &[u8]) -> Analysed {
    let word = |&byte: &u8| match byte {
        0..8 => format!("end{byte}. "),
        8..16 => format!("“{byte}é”\n\n"),
        _ => format!("{byte:03}word "),
    };
    Analysed::new(bytes.iter().map(word).collect())
}

libfuzzer_sys::fuzz_target!(|input: (&[u8], u8, u8, &[u8])| {
    let (a, b) = (text(input.0), text(input.3));
    let first = usize::from(input.1).min(a.words.len());
    let aside = first..a.words.len().min(first + usize::from(input.2 % 16));
    let suspect = Suspect::new(a, std::slice::from_ref(&aside));
    assert!(screened(&suspect, &[0], &b.words, b.words.len()).all(|run| run.start <= run.end));
    let mut reached = 0;
    for passage in align(&suspect, &b) {
        let source = &passage.span.source;
        let sliced: String = b.text.chars().take(source.end).skip(source.start).collect();
        assert_eq!(sliced, passage.source_text);
        assert!((0.0..=1.0).contains(&passage.score));
        for piece in &passage.pieces {
            let words = &piece.words;
            assert!(reached <= words.a.start && !words.a.is_empty() && !words.b.is_empty());
            assert!(source.start <= piece.span.source.start && piece.span.source.end <= source.end);
            reached = words.a.end;
        }
    }
});
