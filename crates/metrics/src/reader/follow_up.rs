//! A follow-up changes the plan before it. What it names replaces its like, and the rest stays.

use tieout_catalog::plan::{Comparison, ValueFilter};
use tieout_catalog::{Calendar, MetricPlan, Period};

use super::clause::{Draft, OpenPeriod, fits_one};

/// `new` is the draft's plan with its filters. None if the two do not fit together.
pub fn continued(last: &MetricPlan, new: MetricPlan, draft: &Draft, calendar: Calendar) -> Option<MetricPlan> {
    let mut plan = last.clone();
    if !new.metrics.is_empty() && new.thresholds.is_empty() && new.rank.is_none() {
        if draft.adds_groups && new.by.is_empty() && new.grain.is_none() {
            plan.metrics.extend(new.metrics.iter().filter(|metric| !last.metrics.contains(metric)).cloned());
        } else {
            plan.metrics = new.metrics.clone();
            plan.thresholds.clear();
            plan.rank.iter_mut().for_each(|rank| rank.metric = new.metrics[0].clone());
        }
    } else if new.rank.is_some() && !new.metrics.is_empty() {
        plan.metrics = new.metrics.clone();
    }
    if !new.by.is_empty() || new.grain.is_some() {
        regroup(&mut plan, &new, draft);
    }
    if new.period.is_some() || draft.all_time {
        plan.period = new.period;
        // The old period's partner is not the new one's.
        if matches!(plan.compare, Some(Comparison::With(_))) || draft.all_time {
            plan.compare = plan.explain.and(plan.period.as_ref()).map(|_| Comparison::PreviousPeriod);
            plan.explain = plan.explain.filter(|_| plan.compare.is_some());
        }
    }
    if let Some(OpenPeriod::Preceding(grain)) = draft.open_period {
        let range = last.period.as_ref()?.resolve(calendar).ok().filter(|range| fits_one(*range, grain))?;
        let first = grain.add(range.first?, -1);
        plan.period = tieout_catalog::DateRange { first, last: range.first?.pred_opt() }.to_period();
        plan.compare = plan.compare.filter(|comparison| !matches!(comparison, Comparison::With(_)));
    }
    // "Why did it drop?" is about the comparison that was just shown.
    let keeps_comparison = (new.explain.is_some() || new.rank_change.is_some())
        && new.compare == Some(Comparison::PreviousPeriod)
        && plan.compare.is_some();
    plan.compare = if keeps_comparison { plan.compare } else { new.compare.or(plan.compare) };
    if new.explain.is_some() {
        plan = MetricPlan {
            explain: new.explain,
            grain: None,
            by: new.by,
            rank: None,
            thresholds: Vec::new(),
            share: false,
            ..plan
        };
        plan.compare.get_or_insert(Comparison::PreviousPeriod);
    }
    // New values replace the old ones of their dimension, while exclusions add up.
    let replaces = |new: &ValueFilter, old: &ValueFilter| {
        new.dimension == old.dimension && (!new.exclude || new.values == old.values)
    };
    plan.filters.retain(|old| !new.filters.iter().any(|new| replaces(new, old)));
    plan.filters.extend(new.filters);
    plan.only.retain(|name| !new.only.contains(name) && !new.except.contains(name));
    plan.except.retain(|name| !new.only.contains(name) && !new.except.contains(name));
    plan.only.extend(new.only);
    plan.except.extend(new.except);
    if !new.thresholds.is_empty() {
        plan.thresholds = new.thresholds;
    }
    if let Some(mut rank) = new.rank {
        if rank.metric.is_empty() {
            rank.metric = last.rank.as_ref().map(|rank| &rank.metric).or(last.metrics.first())?.clone();
        }
        (plan.rank, plan.rank_change) = (Some(rank), new.rank_change);
    }
    plan.rank_change = plan.rank_change.filter(|_| plan.rank.is_some() && plan.compare.is_some());
    plan.share |= new.share;
    Some(plan)
}

fn regroup(plan: &mut MetricPlan, new: &MetricPlan, draft: &Draft) {
    if draft.adds_groups {
        plan.by.extend(new.by.iter().filter(|dimension| !plan.by.contains(dimension)).cloned().collect::<Vec<_>>());
        (plan.grain, plan.fiscal) =
            if new.grain.is_some() { (new.grain, new.fiscal) } else { (plan.grain, plan.fiscal) };
    } else {
        (plan.by, plan.grain, plan.fiscal) = (new.by.clone(), new.grain, new.fiscal);
    }
    // "What about suppliers?" after the top 5 customers still wants the top 5. "And by month?" does not.
    if !draft.has_subject {
        plan.rank = None;
    }
    plan.thresholds.clear();
    plan.explain = plan.explain.filter(|_| plan.grain.is_none());
    if plan.grain.is_some()
        && matches!(plan.compare, Some(Comparison::With(ref other)) if !matches!(other, Period::Year(_) | Period::Last(..)))
    {
        plan.compare = None;
    }
}
