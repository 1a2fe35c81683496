#![allow(unused)]
use std::ops::Range;

use tieout_catalog::definitions::{Format, SavedQuestion};
use tieout_catalog::period::PeriodError;
use tieout_catalog::plan::{Bound, End};
use tieout_catalog::{Catalog, DateRange, Definitions, Grain, Language, MetricPlan, Period, Problem, Schema, Value};
use tieout_protocol::{Failure, Worker};

use crate::{Choice, Reading, Reply};

/// Reads a question. `last` is the plan of the answer before, which a follow-up changes.
pub async fn read(
    question: &str,
    catalog: &Catalog,
    last: Option<&MetricPlan>,
    worker: &dyn Worker,
) -> Result<Reading, Failure> {
    Ok(Reading::Unread(Reply::default()))
}

/// Looks each filter value up in its column. Gives `Reading::Plan` or `Reading::Clarify`.
pub async fn match_values(
    plan: &MetricPlan,
    catalog: &Catalog,
    worker: &dyn Worker,
    language: Language,
) -> Result<Reading, Failure> {
    Ok(Reading::Plan { plan: plan.clone(), notes: Vec::new() })
}

pub fn parse_period(words: &str) -> Result<Period, PeriodError> {
    words.parse()
}

/// Questions that work on these definitions.
pub fn suggestions(catalog: &Catalog, language: Language) -> Vec<Choice> {
    Vec::new()
}

/// The digest to store in `SavedQuestion::approved` when the user approves it.
pub fn approval(saved: &SavedQuestion, catalog: &Catalog) -> String {
    String::new()
}

pub fn is_stale(saved: &SavedQuestion, catalog: &Catalog) -> bool {
    false
}

/// Every word of the question, in order, grouped into the longest phrases that mean something. Reads no rows.
pub fn mentions(question: &str, catalog: &Catalog) -> Vec<Mention> {
    Vec::new()
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mention {
    /// Bytes of the question.
    pub span: Range<usize>,
    /// All that the phrase can mean. None for a word that neither the language nor the definitions know.
    pub meanings: Vec<Meaning>,
}

#[derive(Debug, Clone, PartialEq)]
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

/// Names that the end of the text could be the start of.
pub fn complete(text: &str, catalog: &Catalog) -> Vec<Completion> {
    Vec::new()
}

/// Values in the data that the end of the text could be part of.
pub async fn complete_values(text: &str, catalog: &Catalog, worker: &dyn Worker) -> Result<Vec<Completion>, Failure> {
    Ok(Vec::new())
}

#[derive(Debug, Clone, PartialEq)]
pub struct Completion {
    pub label: String,
    pub meaning: Meaning,
    /// The whole text with the completion in place.
    pub text: String,
}
