//! Tells whether the definitions under a saved question are still those that it was approved with.

use serde_json::{Value, json};
use tieout_language::lexicon::key;
use tieout_language::{Meaning, mentions};
use tieout_types::definitions::SavedQuestion;
use tieout_types::names::{split_column, unquote};
use tieout_types::words::tokenize;
use tieout_types::{Catalog, Language, MetricPlan};

use crate::compile;
use crate::model::Model;

pub fn is_stale(saved: &SavedQuestion, catalog: &Catalog) -> bool {
    saved.approved.as_ref().is_some_and(|approved| *approved != approval(saved, catalog))
}

/// The digest to store in `SavedQuestion::approved`. It covers what decides the figures, so a new synonym or
/// description leaves it as it is. It is stored in users' files: what goes into it must stay the same.
pub fn approval(saved: &SavedQuestion, catalog: &Catalog) -> String {
    let (definitions, model) = (&catalog.definitions, Model::of(catalog, Language::English));
    let plan = saved.plan.clone().unwrap_or_else(|| named_in(&saved.question, catalog));
    let mut facts: Vec<Value> = Vec::new();
    let tested =
        plan.thresholds.iter().map(|threshold| &threshold.metric).chain(plan.rank.iter().map(|rank| &rank.metric));
    for measure in plan.metrics.iter().chain(tested).filter_map(|name| model.measure(name).ok()) {
        for metric in measure.family().iter().map(|measure| measure.definition) {
            facts.push(json!([metric.table, metric.sql, metric.condition, metric.per, metric.having, metric.formula]));
        }
        for aggregate in measure.aggregates() {
            facts.push(json!([aggregate.time, aggregate.is_level]));
        }
    }
    for (_, dimension) in plan
        .by
        .iter()
        .chain(plan.filters.iter().map(|filter| &filter.dimension))
        .filter_map(|name| definitions.dimension(name))
    {
        facts.push(json!([dimension.column, dimension.table, dimension.sql, dimension.via, dimension.key]));
    }
    for (_, filter) in plan.only.iter().chain(&plan.except).filter_map(|name| definitions.filter(name)) {
        facts.push(json!([filter.table, filter.condition]));
    }
    // The joins that the plan takes and the tables that it reads show in its SQL.
    let sql =
        saved.sql.clone().or_else(|| Some(compile(&plan, catalog, Language::English).ok()?.sql)).unwrap_or_default();
    let words = key(&tokenize(&sql));
    let is_read = |table: &str| words.contains(&key(&tokenize(table)));
    for relationship in definitions.relationships.iter().filter(|_| saved.plan.is_some()) {
        if relationship
            .from
            .iter()
            .chain(&relationship.to)
            .all(|column| split_column(column).0.is_some_and(|table| is_read(&table)))
        {
            facts.push(json!([relationship.from, relationship.to]));
        }
    }
    for (_, table) in definitions.tables.iter().flatten().filter(|(name, _)| is_read(&unquote(name))) {
        facts.extend(table.read.iter().map(|(column, choice)| json!([column, choice.data_type, choice.format])));
    }
    facts.push(json!([definitions.time_zone, definitions.fiscal_year_start.unwrap_or(1)]));
    format!("{:016x}", fnv(Value::Array(facts).to_string().as_bytes()))
}

/// Saved SQL stands on the definitions that its question names.
fn named_in(question: &str, catalog: &Catalog) -> MetricPlan {
    let mut plan = MetricPlan::default();
    for meaning in mentions(question, catalog).into_iter().flat_map(|mention| mention.meanings) {
        match meaning {
            Meaning::Metric(name) => plan.metrics.push(name),
            Meaning::Dimension(name) => plan.by.push(name),
            Meaning::Filter(name) => plan.only.push(name),
            _ => {}
        }
    }
    plan
}

/// FNV-1a, since the standard library's hashes may change from one release to the next.
fn fnv(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
