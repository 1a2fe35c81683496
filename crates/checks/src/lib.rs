//! The checks that need no rows: what a query does, held against the question and the definitions.
//!
//! ```text
//! CheckedPlan ─┐
//! MetricPlan ──┴─► Query ─┐   Nothing added, Nothing dropped,
//! typed words ──► Question ┼─► Definitions, Shape
//! Catalog ──────► Defined ─┘
//! ```
//!
//! Nothing here sees a cell, so every detail may go back to a model that has seen the same catalog.

mod defined;
mod fingerprint;
mod query;
mod question;
mod reading;
mod relations;
mod rules;
mod wording;

use tieout_messages::label;
use tieout_sql::CheckedPlan;
use tieout_types::{Catalog, Check, Language, Pipeline};

use crate::defined::Defined;
use crate::query::Query;
use crate::question::Question;
use crate::wording::Wording;

pub use crate::query::Pattern;

/// The four checks on a model's SQL, then Meaning if some of it is the model's own reading, which is no ground for a
/// repair. `earlier` are the questions typed before this one, oldest first.
pub fn check_sql(plan: &CheckedPlan, question: &str, earlier: &[String], catalog: &Catalog) -> Vec<Check> {
    let defined = Defined::of(catalog);
    rules::check(Query::of(plan, &defined.relations), &Question::read(question, earlier, catalog), &defined)
}

/// The same for a model's metric plan, as it was before its values were matched.
pub fn check_plan(plan: &Pipeline, question: &str, earlier: &[String], catalog: &Catalog) -> Vec<Check> {
    let defined = Defined::of(catalog);
    rules::check(
        plan.flat().map(|flat| Query::of_metric_plan(&flat, &defined)),
        &Question::read(question, earlier, catalog),
        &defined,
    )
}

/// The patterns with wildcards that nobody asked for. Only the data can tell whether they take in too much.
pub fn guessed_patterns(plan: &CheckedPlan, question: &str, earlier: &[String], catalog: &Catalog) -> Vec<Pattern> {
    let defined = Defined::of(catalog);
    match Query::of(plan, &defined.relations).filter(|query| !query.patterns.is_empty()) {
        Some(query) => rules::guessed_patterns(&query, &Question::read(question, earlier, catalog), &defined),
        None => Vec::new(),
    }
}

/// What the query does, in plain words.
pub fn reading(plan: &CheckedPlan, catalog: &Catalog, language: Language) -> String {
    let defined = Defined::of(catalog);
    match Query::of(plan, &defined.relations) {
        Some(query) => reading::describe(Wording { query: &query, defined: &defined, language }),
        None => label!(language, "checks.query_too_intricate_put").to_owned(),
    }
}

/// For each column of the result, the defined metric that it computes.
pub fn output_metrics(plan: &CheckedPlan, catalog: &Catalog) -> Vec<Option<String>> {
    let defined = Defined::of(catalog);
    let Some(query) = Query::of(plan, &defined.relations) else { return vec![None; plan.outputs().len()] };
    query
        .outputs
        .iter()
        .map(|(name, term)| defined.metric_of(term, name).map(|metric| metric.name.to_owned()))
        .collect()
}

/// The items without repeats, in order.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
