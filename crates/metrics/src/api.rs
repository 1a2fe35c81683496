#![allow(unused_variables)]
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

/// Everything that is wrong with the definitions, given the loaded tables. `DefinitionsError::in_text` adds lines.
pub fn validate(definitions: &Definitions, schema: &Schema) -> Vec<Problem> {
    definitions.problems()
}

pub fn compile(plan: &MetricPlan, catalog: &Catalog, language: Language) -> Result<Compiled, PlanError> {
    Err(PlanError { kind: PlanErrorKind::Impossible, message: String::new() })
}

#[derive(Debug, Clone, PartialEq)]
pub struct Compiled {
    pub sql: String,
    /// One for each column of the result: time, then dimensions, then each metric with its share and comparison.
    pub columns: Vec<OutputColumn>,
    pub notes: Vec<String>,
    pub period: Option<DateRange>,
    /// The days that the period is compared with.
    pub earlier: Option<DateRange>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct OutputColumn {
    /// As in the SQL.
    pub name: String,
    pub label: String,
    pub kind: ColumnKind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ColumnKind {
    Time(Grain),
    Dimension(String),
    /// The `key` of the dimension before it.
    Key(String),
    Metric {
        metric: String,
        format: Format,
    },
    /// A fraction of the total.
    Share {
        metric: String,
    },
    /// The metric in the period that is compared with.
    Earlier {
        metric: String,
        format: Format,
    },
    Change {
        metric: String,
        format: Format,
    },
    /// The change as a fraction of the earlier value.
    RelativeChange {
        metric: String,
    },
}

/// Found from the plan and the definitions alone, so it may go back to a model that has seen both.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct PlanError {
    pub kind: PlanErrorKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlanErrorKind {
    /// The message lists the valid names.
    UnknownName,
    /// The parts of the plan do not fit together.
    Invalid,
    /// A fair question that the definitions rule out, such as a sum split by its many side.
    Impossible,
    /// A definition is at fault, or its table is not loaded.
    Definitions,
}

/// A plan in words. It displays as one line: "Net revenue (after discounts), 1 Jul to 30 Sep 2026, by channel".
pub fn describe(plan: &MetricPlan, catalog: &Catalog, language: Language) -> PlanWords {
    PlanWords { language, parts: Vec::new() }
}

#[derive(Debug, Clone, PartialEq)]
pub struct PlanWords {
    pub language: Language,
    pub parts: Vec<(PlanPart, String)>,
}

/// The field of the plan that some words stand for, with its position if the field is a list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlanPart {
    Metric(usize),
    Period,
    Compare,
    Grain,
    By(usize),
    Filter(usize),
    Only(usize),
    Except(usize),
    Threshold(usize),
    Rank,
    Share,
}

impl std::fmt::Display for PlanWords {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Ok(())
    }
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

/// The source rows behind a cell of the plan's result: one query for each aggregate under its metric.
pub fn drill(plan: &MetricPlan, catalog: &Catalog, row: &[Value], column: usize) -> Result<Vec<Drill>, PlanError> {
    Ok(Vec::new())
}

#[derive(Debug, Clone, PartialEq)]
pub struct Drill {
    pub metric: String,
    /// For a sum, the last column is each row's part of it. For a count, there is one row for each thing counted.
    pub sql: String,
}

/// For a plan with `explain`: the same comparison by each dimension whose members' changes add up to the whole
/// change. Each lists the members that moved most in the assumed direction first. A ratio has none.
pub fn breakdowns(plan: &MetricPlan, catalog: &Catalog) -> Vec<MetricPlan> {
    Vec::new()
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
