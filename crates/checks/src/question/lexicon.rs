//! The cues in `lexicon.txt`, and finding them among a question's words.

use std::collections::HashMap;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use tieout_types::words::tokenize;

macro_rules! cues {
    ($($cue:ident),*) => {
        /// Each is a heading in `lexicon.txt`, but for `Unmatched`, which several words make together.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Cue { $($cue),* }

        const HEADINGS: &[(&str, Cue)] = &[$((stringify!($cue), Cue::$cue)),*];
    };
}

cues!(
    Article, And, Each, Who, Why, Only, LeftOut, Positive, Negative, TimeUnit, AnyOrder, Count, Total, Average, Median,
    Ratio, Percent, Change, Trend, Derived, Split, Which, Sorted, Top, High, Low, Early, Late, Extreme, Ordinal,
    Sample, Negation, Absence, Sign, Same, Several, Relative, Weekday, Clock, OwnPeriod, Place, Above, AtLeast, Below,
    AtMost, OrMore, OrLess, More, Less, Growth, Decline, Cumulative, After, Before, Overdue, Punctual, Lack,
    Unfinished, Including, Unmatched, Seasonal, List, FollowUp, Also, Opener, Pronoun, Whole, Vague, English, Foreign,
    FullPrice, Charge, StartsWith, EndsWith, Contains, Filler
);

type Entry = (Vec<String>, Cue);

/// By the stem of their first word.
static ENTRIES: LazyLock<HashMap<String, Vec<Entry>>> = LazyLock::new(|| {
    let mut entries: HashMap<String, Vec<Entry>> = HashMap::new();
    for (heading, phrases) in include_str!("lexicon.txt").lines().filter_map(|line| line.split_once(": ")) {
        let Some((_, cue)) = HEADINGS.iter().find(|(name, _)| *name == heading) else { continue };
        for phrase in phrases.split(", ").chain((*cue == Cue::And).then_some(",")) {
            let words: Vec<String> = tokenize(phrase).into_iter().map(|token| token.text).collect();
            entries.entry(stem(&words[0])).or_default().push((words, *cue));
        }
    }
    entries
});

/// Each cue that the words start with, and how many of them it takes.
pub(super) fn cues_at(words: &[String]) -> Vec<(Cue, usize)> {
    let matches = |(phrase, cue): &&Entry| {
        // "Orders" is not "ordered", and no word of another language is inflected as English is.
        let is_exact =
            matches!(cue, Cue::Foreign | Cue::English | Cue::LeftOut | Cue::Including | Cue::Pronoun | Cue::Vague)
                || phrase[0].starts_with("order");
        let same = |(a, b): (&String, &String)| a == b || !is_exact && stem(a) == stem(b);
        phrase.len() <= words.len() && phrase.iter().zip(words).all(same)
    };
    ENTRIES
        .get(&stem(&words[0]))
        .into_iter()
        .flatten()
        .filter(matches)
        .map(|(phrase, cue)| (*cue, phrase.len()))
        .collect()
}

pub(crate) fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}
