//! The words of a question, and the phrases that they make.

use std::ops::Range;

use tieout_headers::{Sense, singular};
use tieout_language::Meaning;
use tieout_types::words::TokenKind;
use tieout_types::{Grain, Period};

use super::{Cue, stem};

/// In the name of a column that takes something off a price.
const REDUCTIONS: [&str; 7] = ["discount", "coupon", "promo", "markdown", "rebate", "折扣", "优惠"];

pub(crate) struct Word {
    /// In lower case and without accents.
    pub text: String,
    pub written: String,
    pub stem: String,
    pub kind: TokenKind,
    /// For a Han character, the two-character words that it may be part of.
    pub pairs: Vec<String>,
    /// Those of any lexicon phrase that it is in.
    pub cues: Vec<Cue>,
    /// Those of the definitions' phrase that it is in.
    pub meanings: Vec<Meaning>,
    /// Capitalised within a sentence, or in quotes.
    pub stands_out: bool,
    pub sentence: usize,
    pub standing: Standing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    /// In an earlier question: it can justify a part of the query, but asks for none.
    Earlier(usize),
    /// The query must do what it says.
    Demand,
    /// After a blank line, where general instructions go. It counts as an earlier question does.
    Background,
}

/// Words that mean something together.
pub(crate) struct Phrase {
    pub words: Range<usize>,
    pub written: String,
    pub meanings: Vec<Meaning>,
    pub standing: Standing,
}

/// The meanings of one kind.
macro_rules! meanings {
    ($holder:expr, $kind:pat => $found:expr) => {
        $holder.meanings.iter().filter_map(|meaning| if let $kind = meaning { Some($found) } else { None })
    };
}

impl Word {
    pub fn table(&self) -> Option<&str> {
        meanings!(self, Meaning::Table(name) => name.as_str()).next()
    }

    pub fn period(&self) -> Option<&Period> {
        meanings!(self, Meaning::Period(period) => period).next()
    }

    pub fn names_dimension(&self) -> bool {
        self.meanings.iter().any(|meaning| matches!(meaning, Meaning::Dimension(_)))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.meanings[..], [Meaning::Number(_)])
    }

    pub fn is_negation(&self) -> bool {
        self.has(&[Cue::Negation])
    }

    /// It holds a sentence together, and names nothing.
    pub fn is_small(&self) -> bool {
        self.kind == TokenKind::Mark
            || self.has(&[Cue::English, Cue::Filler, Cue::Count])
            || self.meanings == [Meaning::Grammar]
    }

    /// It may refer to a table or column, since no definition or period has taken it.
    pub fn is_free(&self) -> bool {
        self.is_text() && !self.has(&[Cue::English]) && (!self.is_claimed() || self.table().is_some())
    }

    /// "Unsubscribed" for a column called `subscribed`, or the noun of "full price" for one called `discount`.
    pub fn is_opposite_of(&self, column: &str) -> bool {
        let rest = ["un", "in", "non", "dis"].iter().find_map(|prefix| self.text.strip_prefix(prefix));
        let column = column.to_lowercase();
        let is_reduction = REDUCTIONS.iter().any(|name| column.contains(name));
        is_reduction && self.has(&[Cue::FullPrice]) && ["price", "价"].contains(&self.stem.as_str())
            || !column.contains(&self.stem) && rest.is_some_and(|rest| rest.len() > 3 && column.contains(&stem(rest)))
    }

    pub fn is_money(&self) -> bool {
        let forms = [&self.text, &self.stem, &singular(&self.text)].map(String::clone);
        let says_so = |form: &String| [Sense::Money, Sense::MoneyIfFigure].iter().any(|sense| sense.covers(form));
        !self.has(&[Cue::Total]) && forms.iter().any(says_so)
    }

    pub fn has(&self, cues: &[Cue]) -> bool {
        self.cues.iter().any(|cue| cues.contains(cue))
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Han) && self.text != "'s"
    }

    pub fn as_number(&self) -> Option<f64> {
        self.text.replace(',', "").parse().ok().filter(|_| self.kind == TokenKind::Digits)
    }

    /// It is part of a period or of a name in the definitions.
    pub fn is_claimed(&self) -> bool {
        use Meaning::{Dimension, Filter, Metric, Period, Value};
        self.meanings
            .iter()
            .any(|meaning| matches!(meaning, Metric(_) | Dimension(_) | Value { .. } | Filter(_) | Period(_)))
    }

    /// Neither the definitions nor the lexicon know it.
    pub fn is_unknown(&self) -> bool {
        // These words may as well be values: "pending", "absent", "seasonal".
        let may_be_value = |cue: &Cue| {
            matches!(
                cue,
                Cue::Foreign
                    | Cue::Unfinished
                    | Cue::Lack
                    | Cue::Seasonal
                    | Cue::Punctual
                    | Cue::Opener
                    | Cue::More
                    | Cue::Less
                    | Cue::Growth
                    | Cue::Decline
                    | Cue::Including
                    | Cue::FullPrice
                    | Cue::Charge
            )
        };
        self.is_text() && self.meanings.is_empty() && self.cues.iter().all(may_be_value)
    }
}

impl Phrase {
    pub fn number(&self) -> Option<f64> {
        meanings!(self, Meaning::Number(number) => *number).next()
    }

    pub fn period(&self) -> Option<&Period> {
        meanings!(self, Meaning::Period(period) => period).next()
    }

    pub fn grain(&self) -> Option<Grain> {
        meanings!(self, Meaning::Grain(grain) => *grain).next()
    }

    pub fn table(&self) -> Option<&str> {
        meanings!(self, Meaning::Table(name) => name.as_str()).next()
    }

    pub fn metrics(&self) -> Vec<&str> {
        meanings!(self, Meaning::Metric(name) => name.as_str()).collect()
    }

    pub fn dimensions(&self) -> Vec<&str> {
        meanings!(self, Meaning::Dimension(name) => name.as_str()).collect()
    }

    pub fn values(&self) -> Vec<&str> {
        meanings!(self, Meaning::Value { value, .. } => value.as_str()).collect()
    }
}
