//! The words of each language, which are kept as data in `english.yaml` and `chinese.yaml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use indexmap::IndexMap;
use rust_stemmers::{Algorithm, Stemmer};
use serde::Deserialize;
use tieout_catalog::Grain;
use tieout_catalog::plan::Bound;
use tieout_catalog::words::tokenize;

use super::{Dictionary, Sense, key};

/// What a word of the language does in a question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// Idle here, though it could be a value elsewhere: "show", "check".
    Filler,
    Stop,
    Article,
    Punctuation,
    /// "did", after which a plain verb speaks of the past.
    Auxiliary,
    /// Says nothing beyond the metric: "get", "make".
    Verb,
    /// Says nothing beyond a metric of sales.
    Trade,
    /// Says nothing beyond a count that is dated by when each one began.
    Joined,
    /// Known words that together mean something which the reader cannot do.
    Beyond,
    Comma,
    And,
    Or,
    But,
    Preposition,
    /// A postposition.
    Place,
    Of,
    From,
    To,
    With,
    All,
    Both,
    Only,
    HowMany,
    CountAfter,
    HowMuch,
    /// Asks for a figure of any kind.
    Quantity,
    /// Fits only what adds up, while `Overall` fits any metric.
    Total,
    Overall,
    Distinct,
    Average,
    By,
    Each,
    Per,
    Breakdown,
    Separately,
    What,
    Which,
    WhichMany,
    Who,
    List,
    Name,
    MeasureWord,
    Top,
    Bottom,
    Most,
    Least,
    Best,
    Worst,
    More,
    Less,
    /// "high": a value that is written so counts only beside its dimension's name.
    Degree,
    Sorted,
    SortedBy,
    Descending,
    Ascending,
    Not,
    Without,
    NotAfter,
    Above,
    AtLeast,
    Below,
    AtMost,
    Exactly,
    OrMore,
    OrLess,
    Between,
    Percent,
    Money,
    Share,
    ShareOfTotal,
    Compare,
    PreviousPeriod,
    PreviousYear,
    Why,
    Drop,
    Rise,
    /// A drop, unless it belongs to "break".
    Down,
    Up,
    Change,
    AllTime,
    Now,
    AtEnd,
    AtEndAfter,
    Vague,
    OverTime,
    Fiscal,
    Forecast,
    /// A forecast too, unless other words suggest rows with later dates: "loans that mature next month".
    Future,
    Write,
    Edit,
    EditTo,
    Unrelated,
    FollowUp,
    Also,
    /// Stands for the answer before.
    It,
    /// Stands for the groups.
    Those,
    Overview,
    How,
    /// "month"
    #[serde(skip)]
    Unit(Grain),
    /// "monthly"
    #[serde(skip)]
    Every(Grain),
    /// "the month before"
    #[serde(skip)]
    Preceding(Grain),
    /// "month over month"
    #[serde(skip)]
    OverPrevious(Grain),
}

impl Cue {
    /// Whether a question means the same without it.
    pub fn is_silent(self) -> bool {
        matches!(self, Self::Filler | Self::Stop | Self::Article | Self::Punctuation | Self::Auxiliary | Self::What)
    }

    pub fn is_preposition(self) -> bool {
        matches!(self, Self::Preposition | Self::Of | Self::From | Self::To | Self::With)
    }

    pub fn is_conjunction(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Comma)
    }

    pub fn is_negation(self) -> bool {
        matches!(self, Self::Not | Self::Without)
    }

    pub fn bound(self) -> Option<Bound> {
        match self {
            Self::Above => Some(Bound::Above),
            Self::AtLeast | Self::OrMore => Some(Bound::AtLeast),
            Self::Below => Some(Bound::Below),
            Self::AtMost | Self::OrLess => Some(Bound::AtMost),
            Self::Exactly => Some(Bound::Exactly),
            _ => None,
        }
    }

    /// Whether it is a full word that the reader may pass over, and so must first look for among the values.
    pub fn may_be_value(self) -> bool {
        use Cue::*;
        matches!(
            self,
            Filler
                | Verb
                | Trade
                | Joined
                | Breakdown
                | List
                | Name
                | Now
                | AllTime
                | Overall
                | Distinct
                | Every(_)
                | OverTime
        )
    }

    /// Whether it only ties other words together.
    pub fn is_glue(self) -> bool {
        self.is_silent()
            || self.is_preposition()
            || self.is_conjunction()
            || matches!(self, Self::It | Self::Place | Self::MeasureWord)
    }
}

/// What a word in a definition's name suggests about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hint {
    /// More of it is better, unless it is also `Unwelcome`.
    Welcome,
    Unwelcome,
    Trading,
    Origin,
    Destination,
    Counting,
    /// In a question: it picks by each thing's size, not by how many there are.
    Sizing,
    Joining,
    /// Its values are years.
    Vintage,
    Income,
    /// Money that one side owes the other.
    Charge,
    /// In a question: a verb that is said of `Income`.
    Booking,
    /// In a question: a verb that is said of a `Charge`.
    Paying,
    /// In a question: a verb that is said of those who join.
    Gaining,
    /// In a question: what comes after "most", where "by" then says what is meant.
    Praising,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WordFile {
    cues: IndexMap<Cue, Vec<String>>,
    units: IndexMap<Grain, Vec<String>>,
    every: IndexMap<Grain, Vec<String>>,
    preceding: IndexMap<Grain, Vec<String>>,
    over_previous: IndexMap<Grain, Vec<String>>,
    hints: HashMap<Hint, Vec<String>>,
    rewordings: IndexMap<String, Vec<String>>,
    irregular: HashMap<String, String>,
}

#[derive(Default)]
pub struct Words {
    pub cues: Dictionary,
    hints: Vec<(Hint, String)>,
    rewordings: IndexMap<String, Vec<String>>,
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
        let name = name.to_lowercase();
        let fitting = self.rewordings.iter().filter_map(|(pattern, others)| {
            let (before, after) = pattern.split_once('…')?;
            Some((name.strip_prefix(before)?.strip_suffix(after)?, others))
        });
        let all = fitting.flat_map(|(rest, others)| others.iter().map(move |other| other.replace('…', rest)));
        all.filter(|other| other.chars().count() > 1).collect()
    }

    pub fn is_past(&self, word: &str) -> bool {
        word.ends_with("ed") || self.irregular.contains_key(word)
    }

    pub fn stem(&self, word: &str) -> String {
        Stemmer::create(Algorithm::English).stem(self.irregular.get(word).map_or(word, String::as_str)).into_owned()
    }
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
