#![no_main]

use copytrail_core::text::{Analysed, disguises, has_words, sentences};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = Analysed::new(String::from_utf8_lossy(bytes).into_owned());
    assert_eq!(has_words(&text.text), !text.words.is_empty());
    assert!(text.words.is_sorted_by(|x, y| x.end <= y.start));
    for (position, word) in text.words.iter().enumerate() {
        let span = text.chars(text.punctuated_bytes(position..position + 1));
        assert!(!text.text[word.bytes()].is_empty());
        assert_eq!(text.words_in(span), position..position + 1);
    }
    assert_eq!(sentences(&text).iter().map(|words| words.len()).sum::<usize>(), text.words.len());
    assert!(disguises(&text).iter().all(|&(_, position)| position < text.words.len()));
});
