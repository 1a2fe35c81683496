//! The queries that say where a change came from.

use tieout_catalog::{Catalog, Language, MetricPlan};

use crate::compile;
use crate::model::Model;
use crate::model::expression::Nature;

/// For a plan with `explain`: the same comparison by each dimension whose members' changes add up to the whole
/// change, or by those of them that the plan names. A ratio or a distinct count has none.
pub fn breakdowns(plan: &MetricPlan, catalog: &Catalog) -> Vec<MetricPlan> {
    let model = Model::of(catalog, Language::English);
    let adds_up = |metric: &String| model.measure(metric).is_ok_and(|measure| measure.nature == Nature::Additive);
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
