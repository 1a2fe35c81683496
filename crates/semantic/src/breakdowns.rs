//! The queries that say where a change came from.

use tieout_types::names::phrase;
use tieout_types::plan::{Expression, Movement, Step, ValueFilter};
use tieout_types::{Language, Message, Pipeline, message};

use crate::describe::expression_words;
use crate::model::Model;
use crate::model::expression::Additivity;

impl Model<'_> {
    /// For a plan with `explain`: the same comparison by each dimension whose members' changes add up to the whole
    /// change, or by those of the plan's own keys that do. A ratio of sums or an average has them too.
    pub fn breakdowns(&self, plan: &Pipeline) -> Vec<Pipeline> {
        let Some((by, _)) = plan.aggregate().filter(|_| self.has_parts(plan)) else { return Vec::new() };
        let filters = plan.steps.iter().filter(|step| matches!(step, Step::Filter(_))).flat_map(Step::expressions);
        let fixed = filters.filter_map(ValueFilter::of).filter(|filter| !filter.exclude && filter.values.len() == 1);
        let fixed: Vec<_> = fixed.map(|filter| Expression::Dimension(filter.dimension)).collect();
        let dimensions = self.definitions.dimensions.keys().cloned().map(Expression::Dimension);
        let keys = if by.is_empty() { dimensions.collect() } else { by.to_vec() };
        let split = |key| regrouped(plan, vec![key], |step| matches!(step, Step::Compare(_) | Step::Explain(_)));
        let plans = keys.into_iter().filter(|key| !fixed.contains(key)).map(split);
        plans.filter(|plan| self.compile(plan, Language::English).is_ok_and(|compiled| !compiled.overlaps)).collect()
    }

    /// Why a change has no breakdown.
    pub fn why_no_parts(&self, plan: &Pipeline, language: Language) -> Message {
        let measure = plan.aggregate().and_then(|(_, measures)| measures.first());
        let Some(measure) = measure.filter(|_| !self.has_parts(plan)) else {
            return message!("semantic.no_dimension_splits_change");
        };
        let metric = if let Expression::Metric(name) = measure { self.measure(name).ok() } else { None };
        let mut aggregates = metric.iter().flat_map(|metric| metric.aggregates());
        match aggregates.find(|aggregate| aggregate.is_count() && aggregate.nature == Additivity::Tally) {
            Some(distinct) => message!("semantic.change_has_no_parts", name = phrase(distinct.name)),
            None => message!("semantic.change_has_no_parts_add", name = expression_words(measure, language)),
        }
    }
}

/// The plan with other keys, and of the steps after its aggregate only some.
pub fn regrouped(plan: &Pipeline, keys: Vec<Expression>, keeps: impl Fn(&Step) -> bool) -> Pipeline {
    let mut keys = Some(keys);
    let mut steps = plan.steps.clone();
    steps.retain_mut(|step| match step {
        _ if keys.is_none() => keeps(step),
        Step::Aggregate { by, .. } => {
            *by = keys.take().unwrap_or_default();
            true
        }
        _ => true,
    });
    Pipeline { steps }
}

/// The plan with another assumption of which way its figure went.
pub fn assuming(plan: &Pipeline, movement: Movement) -> Pipeline {
    let assumed = |step: &Step| if let Step::Explain(_) = step { Step::Explain(movement) } else { step.clone() };
    Pipeline { steps: plan.steps.iter().map(assumed).collect() }
}
