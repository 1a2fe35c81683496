//! The words of each language, which are kept as data in `english.yaml` and `chinese.yaml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use indexmap::IndexMap;
use rust_stemmers::{Algorithm, Stemmer};
use serde::Deserialize;
use tieout_types::Grain;
use tieout_types::words::tokenize;

use super::{Cue, Dictionary, Hint, Sense, key};

/// A pattern for a name, with `…` for the rest of it, and the patterns that say the same.
type Rewordings = IndexMap<String, Vec<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WordFile {
    cues: IndexMap<Cue, Vec<String>>,
    units: IndexMap<Grain, Vec<String>>,
    every: IndexMap<Grain, Vec<String>>,
    preceding: IndexMap<Grain, Vec<String>>,
    over_previous: IndexMap<Grain, Vec<String>>,
    ends: IndexMap<Grain, Vec<String>>,
    hints: HashMap<Hint, Vec<String>>,
    rewordings: Rewordings,
    dimension_rewordings: Rewordings,
    irregular: HashMap<String, String>,
}

#[derive(Default)]
pub struct Words {
    pub cues: Dictionary,
    hints: Vec<(Hint, String)>,
    rewordings: Rewordings,
    dimension_rewordings: Rewordings,
    irregular: HashMap<String, String>,
}

/// The languages are read together, since a question may mix them.
pub static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let mut words = Words::default();
    for text in [include_str!("english.yaml"), include_str!("chinese.yaml")] {
        let file: WordFile = serde_saphyr::from_str(text).expect("the word lists are well formed");
        let timed = [
            (file.units, Cue::Unit as fn(Grain) -> Cue),
            (file.every, Cue::Every),
            (file.preceding, Cue::Preceding),
            (file.over_previous, Cue::OverPrevious),
            (file.ends, Cue::End),
        ];
        let timed =
            timed.into_iter().flat_map(|(lists, cue)| lists.into_iter().map(move |(grain, list)| (cue(grain), list)));
        for (cue, phrases) in file.cues.into_iter().chain(timed) {
            phrases.iter().for_each(|phrase| words.cues.add(key(&tokenize(phrase)), Sense::Cue(cue)));
        }
        words.hints.extend(
            file.hints
                .into_iter()
                .flat_map(|(hint, list)| list.into_iter().map(move |word| (hint, key(&tokenize(&word))))),
        );
        words.rewordings.extend(file.rewordings);
        words.dimension_rewordings.extend(file.dimension_rewordings);
        words.irregular.extend(file.irregular);
    }
    words
});

impl Words {
    pub fn hints(&self, hint: Hint, name: &str) -> bool {
        let name = format!(" {} ", key(&tokenize(name)));
        self.hints.iter().any(|(known, word)| *known == hint && name.contains(&format!(" {word} ")))
    }

    /// For names such as `signupdate`, which run their words together.
    pub fn hints_within(&self, hint: Hint, name: &str) -> bool {
        self.hints.iter().any(|(known, start)| *known == hint && name.to_lowercase().contains(start))
    }

    /// "Trades" for "trade count", "入职了多少人" for "入职人数".
    pub fn reworded(&self, name: &str) -> Vec<String> {
        reworded(name, &self.rewordings)
    }

    /// "Kind of client" for "client type".
    pub fn reworded_dimension(&self, name: &str) -> Vec<String> {
        reworded(name, &self.dimension_rewordings)
    }

    pub fn hinting(&self, hint: Hint) -> impl Iterator<Item = &String> {
        self.hints.iter().filter(move |(known, _)| *known == hint).map(|(_, word)| word)
    }

    /// Whether the phrase is just one of the hint's own.
    pub fn is(&self, hint: Hint, key: &str) -> bool {
        self.hinting(hint).any(|word| word == key)
    }

    /// Whether the word is a form of one of the hint's verbs.
    pub fn is_verb(&self, hint: Hint, word: &str) -> bool {
        let stem = self.stem(word);
        // A stem alone would take "driver" or "classic" for a verb.
        let is_inflected = self.is_past(word) || word.ends_with('s') || word.ends_with("ing");
        self.hinting(hint)
            .any(|verb| verb == word || is_inflected && verb.get(..1) == stem.get(..1) && self.stem(verb) == stem)
    }

    /// Whether the reader has a use for a word that is no cue, so that a value near to it is chance.
    pub fn is_ordinary(&self, word: &str) -> bool {
        [Hint::Doing, Hint::Amassing, Hint::Starting, Hint::Labelling].into_iter().any(|hint| self.is_verb(hint, word))
            || [Hint::Worth, Hint::Volume, Hint::Result, Hint::Remaining].into_iter().any(|hint| self.is(hint, word))
    }

    pub fn is_past(&self, word: &str) -> bool {
        word.ends_with("ed") || self.irregular.contains_key(word)
    }

    pub fn stem(&self, word: &str) -> String {
        Stemmer::create(Algorithm::English).stem(self.irregular.get(word).map_or(word, String::as_str)).into_owned()
    }
}

fn reworded(name: &str, rewordings: &Rewordings) -> Vec<String> {
    let name = name.to_lowercase();
    let fitting = rewordings.iter().filter_map(|(pattern, others)| {
        let (before, after) = pattern.split_once('…')?;
        Some((name.strip_prefix(before)?.strip_suffix(after)?, others))
    });
    let all = fitting.flat_map(|(rest, others)| others.iter().map(move |other| other.replace('…', rest)));
    all.filter(|other| other.chars().count() > 1).collect()
}

/// The word, and what its singular or plural might be. A form that is no word does no harm.
pub fn forms(word: &str) -> Vec<String> {
    const ENDINGS: [(&str, &str); 4] = [("", "s"), ("y", "ies"), ("person", "people"), ("man", "men")];
    let mut forms = vec![word.to_owned()];
    if word.len() >= 3 && word.bytes().all(|letter| letter.is_ascii_alphabetic()) {
        let hissing = ["s", "x", "ch", "sh"].map(|ending| (ending.to_owned(), format!("{ending}es")));
        for (one, many) in ENDINGS.map(|(one, many)| (one.to_owned(), many.to_owned())).into_iter().chain(hissing) {
            forms.extend(word.strip_suffix(&one).map(|stem| format!("{stem}{many}")));
            forms.extend(
                word.strip_suffix(&many).filter(|stem| stem.len() + one.len() >= 3).map(|stem| format!("{stem}{one}")),
            );
        }
    }
    forms
}

pub fn is_plural(word: &str) -> bool {
    word.ends_with('s') && !["ss", "tus", "pus", "sis"].iter().any(|ending| word.ends_with(ending))
        || word.ends_with("people")
}
