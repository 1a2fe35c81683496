//! Queries that go with a plan's own: the totals of its groups, and the counts under its rate.

use tieout_types::plan::Step;
use tieout_types::{Language, Pipeline};

use super::stages::Stages;
use crate::model::Model;
use crate::model::expression::Additivity;

/// The totals of one measure by two keys. Each is taken of the rows, so it holds for a ratio too.
pub struct Subtotals {
    /// By the first key, by the second, and of all.
    pub sql: [String; 3],
    /// It counts things, and one that is in several groups counts once in their total.
    pub counts_once: bool,
    /// The groups have to add up to their totals.
    pub adds_up: bool,
}

impl Model<'_> {
    /// `None` unless the plan gives every group of two keys, with one figure.
    pub fn subtotals(&self, plan: &Pipeline) -> Option<Subtotals> {
        let stages = Stages::new(self, plan, Language::English).ok()?;
        let ([_, _], [(_, measure)]) = (stages.keys.as_slice(), stages.measures.as_slice()) else { return None };
        let keeps_groups = stages.later.iter().all(|step| matches!(step, Step::Sort(_) | Step::Derive(_)));
        if !keeps_groups || stages.share.is_some() || stages.earlier.is_some() {
            return None;
        }
        let by = |key| sql_of(&stages.totalled(key));
        let used = || measure.uses.iter().map(|&at| &stages.aggregations.list[at]);
        let is_flow = used().all(|it| !it.is_level);
        Some(Subtotals {
            sql: [by(Some(0))?, by(Some(1))?, by(None)?],
            counts_once: is_flow && measure.nature >= Additivity::Tally && used().all(|it| it.is_count),
            adds_up: is_flow && measure.nature == Additivity::Additive && !super::result_of(&stages).ok()?.overlaps,
        })
    }

    /// Each group's keys, and two counts of which the plan's first measure may be the quotient.
    pub fn counts_under(&self, plan: &Pipeline) -> Option<String> {
        let mut stages = Stages::new(self, plan, Language::English).ok()?;
        if stages.later.iter().any(|step| matches!(step, Step::Aggregate { .. } | Step::Select(_))) {
            return None;
        }
        let (measure, formula) = stages.measures.first()?.clone();
        let counts = stages.aggregations.counts(&measure.value, &formula)?;
        stages.measures = counts.map(|count| (measure.clone(), count)).into();
        (stages.later, stages.share, stages.earlier) = (Vec::new(), None, None);
        (stages.explain, stages.quotient) = (None, None);
        sql_of(&stages)
    }
}

impl Stages<'_> {
    /// Grouped by the key in this place alone, or by none.
    pub(super) fn totalled(&self, key: Option<usize>) -> Self {
        let mut plain = self.clone();
        plain.later.clear();
        // A key can lift a rule about rows, and the totals are of the same rows as the groups.
        plain.aggregations.list.iter_mut().for_each(|it| it.rules = self.rules_in_force(it));
        plain.keys = key.and_then(|key| self.keys.get(key)).cloned().into_iter().collect();
        plain
    }
}

fn sql_of(stages: &Stages) -> Option<String> {
    Some(super::result_of(stages).ok()?.finish().to_string())
}
