//! Words as the measures see them: optionally stemmed, and without stop words.

use foldhash::{HashMap, HashSet};
use nltk_porter::{Mode, PorterStemmer};
use snowball_stemmers_rs::{Algorithm, Stemmer};

use super::{Word, fold, hash, words};

/// An invisible character that stands for the spaces inside a segmented Vietnamese word.
const SYLLABLE_JOINER: char = '\u{2063}';

pub struct Language {
    pub name: &'static str,
    pub code: &'static str,
    stemmer: Option<Algorithm>,
}

macro_rules! languages {
    ($($name:literal $code:literal $($stemmer:ident)?),* $(,)?) => {
        &[$(Language { name: $name, code: $code, stemmer: languages!(@ $($stemmer)?) }),*]
    };
    (@) => { None };
    (@ $stemmer:ident) => { Some(Algorithm::$stemmer) };
}

pub const LANGUAGES: &[Language] = languages![
    "english" "en" Porter, "arabic" "ar" Arabic, "armenian" "hy" Armenian, "basque" "eu" Basque,
    "catalan" "ca" Catalan, "chinese" "zh", "czech" "cs" Czech, "danish" "da" Danish,
    "dutch" "nl" Dutch, "esperanto" "eo" Esperanto, "estonian" "et" Estonian,
    "finnish" "fi" Finnish, "french" "fr" French, "german" "de" German, "greek" "el" Greek,
    "hebrew" "he", "hindi" "hi" Hindi, "hungarian" "hu" Hungarian, "indonesian" "id" Indonesian,
    "irish" "ga" Irish, "italian" "it" Italian, "japanese" "ja", "korean" "ko",
    "lithuanian" "lt" Lithuanian, "nepali" "ne" Nepali, "norwegian" "no" Norwegian,
    "persian" "fa" Persian, "polish" "pl" Polish, "portuguese" "pt" Portuguese,
    "romanian" "ro" Romanian, "russian" "ru" Russian, "serbian" "sr" Serbian,
    "sesotho" "st" Sesotho, "spanish" "es" Spanish, "swedish" "sv" Swedish, "tamil" "ta" Tamil,
    "thai" "th", "turkish" "tr" Turkish, "ukrainian" "uk" Ukrainian, "vietnamese" "vi",
    "yiddish" "yi" Yiddish,
];

impl Language {
    pub fn named(name: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.name == name)
    }

    pub fn has_stemmer(&self) -> bool {
        self.stemmer.is_some()
    }

    /// NLTK's short lists. Longer ones drop words such as "research".
    pub fn stop_words(&self) -> Option<&'static [&'static str]> {
        stop_words::lookup(self.code)
    }
}

enum Stemming {
    /// The original algorithm, as in the papers. Snowball's version of it differs on "trekked".
    Porter(PorterStemmer),
    Snowball(Stemmer),
}

pub struct Preparation {
    stemmer: Option<Stemming>,
    stop_words: HashSet<u64>,
}

/// Stemming is slow and words repeat, so a run of texts shares the stems of its words.
pub type StemCache = HashMap<u64, u64>;

impl Preparation {
    pub fn new(language: &Language, stem: bool, drop_stop_words: bool) -> Self {
        let listed = language.stop_words().filter(|_| drop_stop_words).unwrap_or_default();
        Self {
            stemmer: language.stemmer.filter(|_| stem).map(|algorithm| match algorithm {
                Algorithm::Porter => Stemming::Porter(PorterStemmer::new(Mode::Original)),
                other => Stemming::Snowball(Stemmer::create(other)),
            }),
            stop_words: listed.iter().flat_map(|entry| words(entry)).map(|w| w.hash).collect(),
        }
    }

    fn kept_words(&self, text: &str) -> Vec<Word> {
        let mut words = words(text);
        if !self.stop_words.is_empty() {
            words.retain(|word| !self.stop_words.contains(&word.hash));
        }
        words
    }

    fn spell(&self, word: &str) -> String {
        match &self.stemmer {
            None => word.split(SYLLABLE_JOINER).map(fold).collect::<Vec<_>>().join(" "),
            Some(Stemming::Porter(porter)) => porter.stem(&fold(word)),
            Some(Stemming::Snowball(snowball)) => snowball.stem(&fold(word)).into_owned(),
        }
    }

    pub fn spellings(&self, text: &str) -> Vec<String> {
        self.kept_words(text).iter().map(|word| self.spell(&text[word.bytes()])).collect()
    }

    /// A hash for each term, equal where the spellings are.
    pub fn terms(&self, text: &str, stems: &mut StemCache) -> Vec<u64> {
        let term = |word: &Word| match self.stemmer {
            None => word.hash,
            Some(_) => *stems.entry(word.hash).or_insert_with(|| {
                hash::of_sequence([hash::of_bytes(self.spell(&text[word.bytes()]).as_bytes())])
            }),
        };
        self.kept_words(text).iter().map(term).collect()
    }
}
