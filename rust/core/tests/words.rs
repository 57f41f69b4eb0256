use copytrail_core::text::{Analysed, words};

fn spelled(text: &str) -> Vec<&str> {
    words(text).iter().map(|word| &text[word.bytes()]).collect()
}

fn hashes(text: &str) -> Vec<u64> {
    words(text).iter().map(|word| word.hash).collect()
}

#[test]
fn words_are_runs_of_letters_digits_and_marks() {
    assert_eq!(spelled("“Café” 😀 no.5_x"), ["Café", "no", "5", "x"]);
    assert_eq!(spelled("सभी मनुष्यों को"), ["सभी", "मनुष्यों", "को"]);
    assert_eq!(
        spelled("well-known har-\r\n bour A-\nB"),
        ["well", "known", "har-\r\n bour", "A", "B"]
    );
    assert!(spelled("{} \u{301} \u{200B} ❤️").is_empty());
}

#[test]
fn spellings_of_one_word_are_equal() {
    for (plain, other) in [
        ("office straße", "OﬃCE STRASSE"),
        ("harbour harbour harbour", "har-\nbour har\u{AD}bour ｈａｒｂｏｕｒ"),
        ("the fleet", "the\u{200B} fle\u{200B}e\u{200B}t"),
        ("The old cop in Nice", "Тhе оld сор іn Νicе"),
        ("вода гора", "вoдa гopa"),
        ("bàn cá", "ba\u{300}n ca\u{301}"),
        ("istanbul ışık", "İSTANBUL IŞIK"),
        ("港口办公室在春天", "港口办公\n室在春\u{200B}天"),
        ("ガラスの窓", "ｶﾞﾗｽの窓"),
        ("كتب الطالب الدرس", "كَتَبَ الطَّالِبُ الدَّرْسَ"),
        ("يك كتاب 12", "یک کتاب ۱۲"),
        ("שלום עולם", "שָׁלוֹם עוֹלָם"),
        ("еще молодежь", "ещё МОЛОДЁЖЬ"),
        ("这项研究调查了里面的发展，接着吃面", "這項研究調查了裡面的發展，接著吃麵"),
        ("这项研究调查了沿海乡镇", "这 项 研 究  调 查 了 沿 海 乡 镇"),
        ("Salt marshes grow, near Tết.", "S a l t   m a r s h e s   g r o w ,   n e a r  T ế t ."),
        ("คำสำคัญ", "คําสําคัญ"),
    ] {
        assert_eq!(hashes(plain), hashes(other), "{other}");
    }
    assert_ne!(hashes("bàn"), hashes("bán"));
    assert_ne!(hashes("мои"), hashes("мой"));
    assert_ne!(hashes("कल"), hashes("काल"));
    assert_eq!(spelled("a b c d e f g h i j k l m n").len(), 14);
    assert_eq!(spelled("a  b  c  d  e  f  g  h  i  j  k  l").len(), 12);
}

#[test]
fn scripts_without_spaces_are_cut_by_dictionary() {
    assert_eq!(spelled("在春天开放2次"), ["在", "春天", "开放", "2", "次"]);
    assert_eq!(spelled("ทุกคนมีสิทธิ").concat(), "ทุกคนมีสิทธิ");
    assert!(spelled("ทุกคนมีสิทธิ").contains(&"สิทธิ"));
    let long = "春天开放".repeat(1000);
    assert!(spelled(&long).chunks(2).all(|pair| pair == ["春天", "开放"]));
}

#[test]
fn lengths_count_marks_han_and_jamo() {
    let lengths: Vec<_> = words("Việt 春天 한국어").iter().map(|w| (w.length, w.letters)).collect();
    assert_eq!(lengths, [(6, 4), (6, 6), (8, 8)]);
    assert_eq!(words("한국어")[0].stem, words("한국은")[0].stem);
    assert_eq!(words("floods")[0].stem, words("Flooding")[0].stem);
}

#[test]
fn breaks_are_sentence_ends_blank_lines_and_new_headings() {
    let text = "One 3.5 two. Three\r\nfour\r\nFive\n\nsix。七";
    let after: Vec<_> = words(text).into_iter().filter(|word| word.after_break).collect();
    let after: Vec<_> = after.iter().map(|word| &text[word.bytes()]).collect();
    assert_eq!(after, ["One", "Three", "Five", "six", "七"]);
}

#[test]
fn character_offsets_agree_with_counting() {
    let mut random = fastrand::Rng::with_seed(2);
    let alphabet = ['a', ' ', 'é', '😀', '春', '\n', '-', 'ำ', '\u{E4D}', 'า', '\u{301}', '\u{AD}'];
    for _ in 0..300 {
        let text: String =
            (0..random.usize(..400)).map(|_| random.choice(alphabet).unwrap()).collect();
        let analysed = Analysed::new(text.clone());
        assert!(analysed.words.is_sorted_by(|x, y| x.end <= y.start));
        for word in &analysed.words {
            let count = |byte: u32| text[..byte as usize].chars().count();
            assert_eq!(analysed.chars(word.bytes()), count(word.start)..count(word.end));
        }
    }
}
