//! A plan in words.

use std::fmt;

use serde::{Deserialize, Serialize};
use tieout_messages::{label, say};
use tieout_types::definitions::{Format, OverTime};
use tieout_types::names::phrase;
use tieout_types::plan::{Bound, Change, End, Rank, Threshold, ValueFilter};
use tieout_types::words::group_digits;
use tieout_types::{Catalog, Grain, Language, MetricPlan};

use crate::compile::{capitalized, earlier};

/// Displays as one line: "Net revenue (after discounts), 1 Jul to 30 Sep 2026, by channel".
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlanWords {
    pub language: Language,
    pub parts: Vec<(PlanPart, String)>,
}

/// The field of the plan that some words stand for, with its position if the field is a list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

pub fn describe(plan: &MetricPlan, catalog: &Catalog, language: Language) -> PlanWords {
    let definitions = &catalog.definitions;
    let mut parts = Vec::new();
    let mut list = |part: fn(usize) -> PlanPart, words: Vec<String>| {
        parts.extend(words.into_iter().enumerate().map(|(index, words)| (part(index), words)));
    };
    let named = |name: &String| {
        explained(name, definitions.filter(name).and_then(|(_, filter)| filter.description.clone()), language)
    };
    list(PlanPart::Metric, plan.metrics.iter().map(|name| metric(name, catalog, language)).collect());
    list(
        |_| PlanPart::Period,
        Vec::from_iter(plan.period.as_ref().map(|period| {
            period
                .resolve(catalog.calendar())
                .map_or_else(|_| period.in_words(language), |range| range.in_words(language))
        })),
    );
    list(|_| PlanPart::Compare, Vec::from_iter(comparison(plan, catalog, language)));
    list(
        |_| PlanPart::Grain,
        Vec::from_iter(plan.grain.map(|grain| {
            let fiscal = if plan.fiscal && grain >= Grain::Quarter { label!(language, "semantic.fiscal") } else { "" };
            let unit = grain.in_words(language);
            say!(language, "semantic.fiscal_unit", fiscal, unit)
        })),
    );
    let by = if plan.metrics.is_empty() { label!(language, "semantic.each") } else { label!(language, "semantic.by") };
    list(PlanPart::By, plan.by.iter().map(|name| format!("{by}{}", phrase(name))).collect());
    list(PlanPart::Filter, plan.filters.iter().map(|filter| filter_words(filter, language)).collect());
    list(PlanPart::Only, plan.only.iter().map(named).map(|name| say!(language, "semantic.only_name", name)).collect());
    list(
        PlanPart::Except,
        plan.except.iter().map(named).map(|name| say!(language, "semantic.not_name", name)).collect(),
    );
    list(
        PlanPart::Threshold,
        plan.thresholds.iter().map(|threshold| threshold_words(threshold, catalog, language)).collect(),
    );
    list(|_| PlanPart::Rank, Vec::from_iter(plan.rank.as_ref().map(|rank| rank_words(rank, plan, language))));
    list(|_| PlanPart::Share, Vec::from_iter(plan.share.then(|| share_words(plan, language))));
    PlanWords { language, parts }
}

impl fmt::Display for PlanWords {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<_> = self.parts.iter().map(|(_, words)| words.as_str()).collect();
        formatter.write_str(&capitalized(&parts.join(label!(self.language, "semantic.separator"))))
    }
}

fn metric(name: &str, catalog: &Catalog, language: Language) -> String {
    let definition = catalog.definitions.metric(name).map(|(_, metric)| metric);
    let level = definition.filter(|metric| metric.over_time == Some(OverTime::Last));
    let description = definition.and_then(|metric| metric.description.clone());
    explained(name, description.or(level.map(|_| say!(language, "semantic.last_date"))), language)
}

/// A name, with the first sentence of its description in brackets.
fn explained(name: &str, description: Option<String>, language: Language) -> String {
    let name = phrase(name);
    let Some(description) = description else { return name };
    let sentence = description
        .split(". ")
        .next()
        .unwrap_or_default()
        .split('。')
        .next()
        .unwrap_or_default()
        .trim()
        .trim_end_matches('.');
    let mut chars = sentence.chars();
    let sentence = match (chars.next(), chars.clone().next()) {
        (None, _) => return name,
        (Some(first), Some(second)) if !second.is_uppercase() => first.to_lowercase().chain(chars).collect(),
        _ => sentence.to_owned(),
    };
    say!(language, "semantic.name_sentence", name, sentence)
}

fn comparison(plan: &MetricPlan, catalog: &Catalog, language: Language) -> Option<String> {
    let earlier = earlier(plan, catalog.calendar(), language).ok()??;
    let other = match earlier.shift.map(|shift| shift.in_words(language)) {
        Some(unit) => say!(language, "semantic.unit_earlier", unit),
        None => earlier.range.in_words(language),
    };
    Some(say!(language, "semantic.compared_other", other))
}

pub fn filter_words(filter: &ValueFilter, language: Language) -> String {
    let dimension = phrase(&filter.dimension);
    let mut values = filter.values.join(label!(language, "common.or"));
    if !filter.keys.is_empty() {
        values = format!("{values} ({})", filter.keys.join(", "));
    }
    if filter.exclude {
        say!(language, "semantic.dimension_not_values", dimension, values)
    } else {
        say!(language, "semantic.dimension_values", dimension, values)
    }
}

fn threshold_words(threshold: &Threshold, catalog: &Catalog, language: Language) -> String {
    let bound = match threshold.is {
        Bound::Above => label!(language, "semantic.above"),
        Bound::AtLeast => label!(language, "semantic.at_least"),
        Bound::Below => label!(language, "semantic.below"),
        Bound::AtMost => label!(language, "semantic.at_most"),
        Bound::Exactly => label!(language, "semantic.exactly"),
    };
    let format = catalog.definitions.metric(&threshold.metric).and_then(|(_, metric)| metric.format);
    let value = match format {
        Some(Format::Percent) => format!("{}%", (threshold.value * 1e10).round() / 1e8),
        _ => group_digits(&threshold.value.to_string()),
    };
    let metric = phrase(&threshold.metric);
    say!(language, "semantic.metric_bound_value", metric, bound, value)
}

fn rank_words(rank: &Rank, plan: &MetricPlan, language: Language) -> String {
    let metric = phrase(&rank.metric);
    let metric = match plan.rank_change.filter(|_| plan.compare.is_some()) {
        None => metric,
        Some(Change::Amount) => say!(language, "semantic.change_metric", metric),
        Some(Change::Relative) => say!(language, "semantic.change_in_metric", metric),
    };
    match (rank.end, rank.count) {
        (End::Top, Some(1)) => say!(language, "semantic.highest_metric", metric),
        (End::Bottom, Some(1)) => say!(language, "semantic.lowest_metric", metric),
        (End::Top, Some(count)) => say!(language, "semantic.top_count_metric", count, metric),
        (End::Bottom, Some(count)) => say!(language, "semantic.bottom_count_metric", count, metric),
        (End::Top, None) => say!(language, "semantic.highest_first", metric),
        (End::Bottom, None) => say!(language, "semantic.lowest_first", metric),
    }
}

fn share_words(plan: &MetricPlan, language: Language) -> String {
    let filtered = !(plan.filters.is_empty() && plan.only.is_empty() && plan.except.is_empty());
    match plan.grain.map(|grain| grain.in_words(language)) {
        _ if plan.by.is_empty() && filtered => {
            say!(language, "semantic.share_unfiltered_total")
        }
        Some(unit) if !plan.by.is_empty() => say!(language, "semantic.shares_each", unit),
        _ => say!(language, "semantic.shares_total"),
    }
}
