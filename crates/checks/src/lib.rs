//! Holds a bound query against the question and the definitions; no rows.

use tieout_catalog::{Catalog, Language, MetricPlan};
use tieout_protocol::{Check, CheckName};
use tieout_sql::CheckedPlan;

/// `earlier` are the questions typed before this one, oldest first.
pub fn check_sql(_plan: &CheckedPlan, _question: &str, _earlier: &[String], _catalog: &Catalog) -> Vec<Check> {
    vec![Check::not_run(CheckName::NothingDropped, "The query was not held against the question.")]
}

pub fn check_plan(_plan: &MetricPlan, _question: &str, _earlier: &[String], _catalog: &Catalog) -> Vec<Check> {
    vec![Check::not_run(CheckName::NothingDropped, "The plan was not held against the question.")]
}

/// What the query does, in plain words.
pub fn reading(_plan: &CheckedPlan, _catalog: &Catalog, _language: Language) -> String {
    String::new()
}

/// For each column of the result, the defined metric that it computes.
pub fn output_metrics(plan: &CheckedPlan, _catalog: &Catalog) -> Vec<Option<String>> {
    vec![None; plan.outputs().len()]
}
