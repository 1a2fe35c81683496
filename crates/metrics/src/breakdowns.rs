//! The queries that say where a change came from.

use tieout_catalog::names::phrase;
use tieout_catalog::{Catalog, Language, MetricPlan, say};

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
        return say!(
            language,
            "No dimension splits this change into parts that add up to it.",
            "没有哪个维度能把这一变动拆成可以相加的部分。"
        );
    };
    let distinct =
        measure.aggregates().into_iter().find(|aggregate| aggregate.is_count() && aggregate.nature == Nature::Tally);
    match distinct.map(|aggregate| phrase(aggregate.name)) {
        Some(name) => say!(
            language,
            "This change has no parts that add up to it: {name} is a distinct count, and whatever is in several groups would count in each.",
            "这一变动无法拆成可以相加的部分：{name}是去重计数，属于多个组的对象会被重复计算。"
        ),
        None => {
            let name = phrase(measure.name);
            say!(
                language,
                "This change has no parts that add up to it: {name} is not a sum, a count, an average or a ratio of sums.",
                "这一变动无法拆成可以相加的部分：{name}不是总和、计数、平均值或总和之比。"
            )
        }
    }
}

fn has_parts(measure: &Measure) -> bool {
    measure.nature == Nature::Additive || measure.additive_quotient().is_some()
}
