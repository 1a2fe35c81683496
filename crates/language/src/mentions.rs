//! What a question names, for checks that hold a query against it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tieout_types::plan::{Bound, End};
use tieout_types::{Catalog, Grain, Period};

use crate::join_split_names;
use crate::lexicon::{Cue, Phrase, Question, Sense, Vocabulary};

#[derive(Debug, Clone, PartialEq)]
pub struct Mention {
    /// Bytes of the question.
    pub span: Range<usize>,
    /// All that the phrase can mean. None for a word that neither the language nor the definitions know.
    pub meanings: Vec<Meaning>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Meaning {
    Metric(String),
    Dimension(String),
    /// One of the values that the definitions list.
    Value {
        dimension: String,
        value: String,
    },
    Filter(String),
    Table(String),
    Period(Period),
    /// "month", "monthly"
    Grain(Grain),
    Number(f64),
    /// "excluding", "not"
    Negation,
    /// "top", "lowest"
    Direction(End),
    /// "more than"
    Bound(Bound),
    /// "by", "for each"
    Grouping,
    Share,
    /// "compared with", "year over year"
    Comparison,
    /// A word of the language that names nothing: "the", "show me".
    Grammar,
}

/// Every word of the question, in order, grouped into the longest phrases that mean something. Reads no rows.
pub fn mentions(question: &str, catalog: &Catalog) -> Vec<Mention> {
    let question = Question::new(question);
    let mut phrases = question.phrases(&Vocabulary::of(catalog), &[]);
    join_split_names(&question, &mut phrases, catalog);
    let mention = |phrase: &Phrase| {
        let mut meanings = Vec::new();
        for meaning in phrase.senses.iter().flat_map(meanings_of) {
            if !meanings.contains(&meaning) {
                meanings.push(meaning);
            }
        }
        Mention { span: question.span(&phrase.tokens), meanings }
    };
    phrases.iter().map(mention).collect()
}

fn meanings_of(sense: &Sense) -> Vec<Meaning> {
    vec![match sense.clone() {
        Sense::Values(candidates) => {
            return candidates
                .into_iter()
                .map(|found| Meaning::Value { dimension: found.dimension, value: found.value })
                .collect();
        }
        Sense::LikelyMetric(_) => return Vec::new(),
        Sense::Cue(cue) if cue.is_narrow() => return Vec::new(),
        Sense::Metric(name) => Meaning::Metric(name),
        Sense::Dimension(name) => Meaning::Dimension(name),
        Sense::Filter(name) => Meaning::Filter(name),
        Sense::Table(name) => Meaning::Table(name),
        Sense::Period(period) => Meaning::Period(period),
        Sense::Number(number) => Meaning::Number(number),
        Sense::Cue(cue) => cue.bound().map_or_else(|| meaning_of_cue(cue), Meaning::Bound),
    }]
}

fn meaning_of_cue(cue: Cue) -> Meaning {
    match cue {
        Cue::Unit(grain) | Cue::Every(grain) => Meaning::Grain(grain),
        Cue::Not | Cue::Without | Cue::NotAfter => Meaning::Negation,
        Cue::Top | Cue::Most | Cue::Best | Cue::Descending | Cue::BestFirst => Meaning::Direction(End::Top),
        Cue::Bottom | Cue::Least | Cue::Worst | Cue::Ascending | Cue::WorstFirst => Meaning::Direction(End::Bottom),
        Cue::By | Cue::Each | Cue::Per | Cue::Breakdown | Cue::Separately => Meaning::Grouping,
        Cue::Share | Cue::ShareOfTotal => Meaning::Share,
        Cue::Compare | Cue::PreviousPeriod | Cue::PreviousYear | Cue::Preceding(_) | Cue::OverPrevious(_) => {
            Meaning::Comparison
        }
        _ => Meaning::Grammar,
    }
}
