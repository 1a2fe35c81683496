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

mod added;
mod defined;
mod definitions;
mod dropped;
mod fingerprint;
mod periods;
mod query;
mod question;
mod reading;
mod relations;
mod shape;
mod unused_words;
mod values;
mod wording;

use tieout_catalog::{Catalog, Language, MetricPlan};
use tieout_protocol::{Check, CheckName};
use tieout_sql::CheckedPlan;

use crate::defined::Defined;
use crate::query::Query;
use crate::question::Question;
use crate::wording::Wording;

const MAX_FAULTS_SHOWN: usize = 4;

/// The four checks on a model's SQL. `earlier` are the questions typed before this one, oldest first.
pub fn check_sql(plan: &CheckedPlan, question: &str, earlier: &[String], catalog: &Catalog) -> Vec<Check> {
    let defined = Defined::of(catalog);
    check(Query::of(plan, &defined.relations), &Question::read(question, earlier, catalog), &defined)
}

/// The same for a model's metric plan, as it was before its values were matched.
pub fn check_plan(plan: &MetricPlan, question: &str, earlier: &[String], catalog: &Catalog) -> Vec<Check> {
    let defined = Defined::of(catalog);
    check(Some(Query::of_metric_plan(plan, &defined)), &Question::read(question, earlier, catalog), &defined)
}

/// What the query does, in plain words.
pub fn reading(plan: &CheckedPlan, catalog: &Catalog, language: Language) -> String {
    let defined = Defined::of(catalog);
    match Query::of(plan, &defined.relations) {
        Some(query) => reading::describe(Wording { query: &query, defined: &defined, language }),
        None => language.pick("A query too intricate to put into words", "查询过于复杂，无法用文字概括").to_owned(),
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

/// What each check looks at.
#[derive(Clone, Copy)]
struct Review<'a> {
    query: &'a Query,
    question: &'a Question,
    defined: &'a Defined<'a>,
    language: Language,
    say: Wording<'a>,
}

fn check(query: Option<Query>, question: &Question, defined: &Defined) -> Vec<Check> {
    let language = question.language;
    let on_words = [CheckName::NothingAdded, CheckName::NothingDropped, CheckName::Definitions];
    let Some(query) = &query else {
        let reason = language.pick("The query is too intricate to be checked.", "查询过于复杂，无法核对。");
        return on_words.into_iter().chain([CheckName::Shape]).map(|name| Check::not_run(name, reason)).collect();
    };
    let review = Review { query, question, defined, language, say: Wording { query, defined, language } };
    let mut checks = match unused_words::why_unreadable(review) {
        Some(reason) => on_words.map(|name| Check::not_run(name, reason)).into(),
        None => vec![added::check(review), dropped::check(review), definitions::check(review)],
    };
    checks.push(shape::check(review));
    checks
}

/// A check's outcome, with each fault said once.
fn outcome(name: CheckName, faults: Vec<String>, all_clear: impl Into<String>) -> Check {
    Check::from_faults(name, distinct(faults).into_iter().take(MAX_FAULTS_SHOWN).collect(), all_clear)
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
