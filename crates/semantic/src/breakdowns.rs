//! The queries that say where a change came from.

use tieout_messages::say;
use tieout_types::names::phrase;
use tieout_types::{Catalog, Language, MetricPlan};

use crate::compile;
use crate::model::expression::Nature;
use crate::model::{Measure, Model};

/// For a plan with `explain`: the same comparison by each dimension whose members' changes add up to the whole
/// change, or by those of them that the plan names. A ratio of sums or an average has them too.
pub fn breakdowns(plan: &MetricPlan, catalog: &Catalog) -> Vec<MetricPlan> {
    let model = Model::of(catalog, Language::English);
    let adds_up = |metric: &String| model.measure(metric).is_ok_and(|measure| has_parts(&measure));
    if !plan.metrics.iter().all(adds_up) {
        return Vec::new();
    }
    let is_fixed = |dimension: &String| {
        plan.filters.iter().any(|filter| filter.dimension == *dimension && !filter.exclude && filter.values.len() == 1)
    };
    let dimensions =
        if plan.by.is_empty() { catalog.definitions.dimensions.keys().collect() } else { Vec::from_iter(&plan.by) };
    let split = |dimension: &String| MetricPlan {
        by: vec![dimension.clone()],
        rank: None,
        thresholds: Vec::new(),
        share: false,
        ..plan.clone()
    };
    let plans = dimensions.into_iter().filter(|dimension| !is_fixed(dimension)).map(split);
    plans.filter(|plan| compile(plan, catalog, Language::English).is_ok_and(|compiled| !compiled.overlaps)).collect()
}

/// Why a change has no breakdown.
pub fn why_no_parts(plan: &MetricPlan, catalog: &Catalog, language: Language) -> String {
    let model = Model::of(catalog, language);
    let measure = plan.metrics.first().and_then(|metric| model.measure(metric).ok());
    let Some(measure) = measure.filter(|measure| !has_parts(measure)) else {
        return say!(language, "semantic.no_dimension_splits_change");
    };
    let distinct =
        measure.aggregates().into_iter().find(|aggregate| aggregate.is_count() && aggregate.nature == Nature::Tally);
    match distinct.map(|aggregate| phrase(aggregate.name)) {
        Some(name) => say!(language, "semantic.change_has_no_parts", name),
        None => {
            let name = phrase(measure.name);
            say!(language, "semantic.change_has_no_parts_add", name)
        }
    }
}

fn has_parts(measure: &Measure) -> bool {
    measure.nature == Nature::Additive || measure.additive_quotient().is_some()
}
