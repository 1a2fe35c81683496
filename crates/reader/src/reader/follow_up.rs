//! A follow-up changes the plan before it. What it names replaces its like, and the rest stays.

use tieout_types::period::Year;
use tieout_types::plan::{Comparison, Rank, Threshold, ValueFilter};
use tieout_types::{Calendar, Grain, MetricPlan, Period};

use super::clause::{Draft, OpenPeriod, Reference, fits_one};

/// `new` is the draft's plan with its filters. None if the two do not fit together.
pub fn continued(last: &MetricPlan, new: MetricPlan, draft: &Draft, calendar: Calendar) -> Option<MetricPlan> {
    if loses_members(last, &new, draft) || is_open_what_stays(last, &new, draft) {
        return None;
    }
    let mut plan = last.clone();
    let Reference { points_back, replaces: says_instead, .. } = draft.reference;
    if !new.metrics.is_empty() && new.thresholds.is_empty() && new.rank.is_none() {
        // "And their margin?" keeps what picked them.
        let keeps_members = points_back && picks_members(last) || !last.thresholds.is_empty();
        if (draft.adds_groups || keeps_members) && new.by.is_empty() && new.grain.is_none() {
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
        plan.period = tieout_types::DateRange { first, last: range.first?.pred_opt() }.to_period();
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
        new.dimension == old.dimension && (!new.exclude || says_instead || new.values == old.values)
    };
    plan.filters.retain(|old| !new.filters.iter().any(|new| replaces(new, old)));
    plan.filters.extend(new.filters);
    plan.only.retain(|name| !new.only.contains(name) && !new.except.contains(name));
    plan.except.retain(|name| !new.only.contains(name) && !new.except.contains(name));
    plan.only.extend(new.only);
    plan.except.extend(new.except);
    if !new.thresholds.is_empty() {
        // "Of those, the ones under 5000" tests them further.
        let is_replaced =
            |old: &Threshold| new.thresholds.iter().any(|new| (&new.metric, new.is) == (&old.metric, old.is));
        plan.thresholds.retain(|old| points_back && !says_instead && !is_replaced(old));
        plan.thresholds.extend(new.thresholds);
    }
    if let Some(mut rank) = new.rank {
        if rank.metric.is_empty() {
            rank.metric = last.rank.as_ref().map(|rank| &rank.metric).or(last.metrics.first())?.clone();
        }
        (plan.rank, plan.rank_change) = (Some(rank), new.rank_change);
    }
    plan.rank_change = plan.rank_change.filter(|_| plan.rank.is_some() && plan.compare.is_some());
    plan.share |= new.share;
    // One share is of the unfiltered total, so it has one condition: nothing says which of two would make the whole.
    let conditions = plan.filters.len() + plan.only.len() + plan.except.len();
    let was_one_share = last.share && last.by.is_empty();
    let is_open = if plan.by.is_empty() { conditions > 1 } else { was_one_share && conditions > 0 };
    (!(plan.share && is_open)).then_some(plan)
}

/// "And April?" after March 2025 may mean that year's. This is the plan if so, where that makes a difference.
pub fn in_same_year(last: &MetricPlan, plan: &MetricPlan, calendar: Calendar) -> Option<MetricPlan> {
    let year = said_year(last.period.as_ref()?)?;
    let mut other = plan.clone();
    let period = match &mut other.compare {
        Some(Comparison::With(period)) if plan.period == last.period => period,
        _ => other.period.as_mut()?,
    };
    let Period::Part(part, Year::Unsaid) = *period else { return None };
    let latest = std::mem::replace(period, Period::Part(part, year)).resolve(calendar).ok()?;
    (period.resolve(calendar).ok()?.first < latest.first).then_some(other)
}

fn said_year(period: &Period) -> Option<Year> {
    match period {
        Period::Year(year) => Some(Year::Numbered(*year)),
        Period::Last(1, Grain::Year) => Some(Year::Ago(1)),
        Period::Part(_, year) if *year != Year::Unsaid => Some(*year),
        Period::Between(_, end) => said_year(end),
        _ => None,
    }
}

fn picks_members(plan: &MetricPlan) -> bool {
    !plan.thresholds.is_empty() || plan.rank.as_ref().is_some_and(|rank| rank.count.is_some())
}

/// "How did they do in April?" is about the members that were shown, and the changed plan would pick others.
fn loses_members(last: &MetricPlan, new: &MetricPlan, draft: &Draft) -> bool {
    let is_cut = last.rank.as_ref().is_some_and(|rank| rank.count.is_some());
    let regroups = !new.by.is_empty() && new.by != last.by || new.grain.is_some() && new.grain != last.grain;
    let narrows = !new.filters.is_empty() || !new.only.is_empty() || !new.except.is_empty();
    let tests_other =
        new.thresholds.iter().any(|test| last.rank.as_ref().is_some_and(|rank| rank.metric != test.metric));
    let picks_anew = regroups
        || new.period.is_some()
        || draft.all_time
        || draft.reference.says_total && last.rank.as_ref().is_none_or(|rank| rank.count != Some(1))
        || is_cut && (narrows || tests_other || new.rank.as_ref().is_some_and(|rank| !shortens(last, rank)));
    picks_members(last) && (draft.adds_groups && regroups || draft.reference.points_back && picks_anew)
}

/// The top 3 of the top 5 are the top 3 of all.
fn shortens(last: &MetricPlan, new: &Rank) -> bool {
    last.rank.as_ref().is_some_and(|old| {
        (new.metric.is_empty() || new.metric == old.metric)
            && new.end == old.end
            && new.count.is_some()
            && new.count <= old.count
    })
}

/// The question drops or keeps some part of the plan before, and does not say which.
fn is_open_what_stays(last: &MetricPlan, new: &MetricPlan, draft: &Draft) -> bool {
    let Reference { adds, replaces, widens, .. } = draft.reference;
    let has_like = |new: &ValueFilter| last.filters.iter().any(|old| old.dimension == new.dimension);
    let is_narrowed = !last.filters.is_empty() || !last.only.is_empty() || !last.except.is_empty();
    // "And April too" may want one figure or two.
    adds && (new.period.is_some() && last.period.is_some()
        || new.filters.iter().any(|new| !new.exclude && has_like(new)))
        || replaces && is_narrowed && !new.filters.iter().all(has_like)
        || widens && (is_narrowed || !last.by.is_empty() || last.grain.is_some())
}

fn regroup(plan: &mut MetricPlan, new: &MetricPlan, draft: &Draft) {
    if draft.adds_groups {
        plan.by.extend(new.by.iter().filter(|dimension| !plan.by.contains(dimension)).cloned().collect::<Vec<_>>());
        (plan.grain, plan.fiscal) =
            if new.grain.is_some() { (new.grain, new.fiscal) } else { (plan.grain, plan.fiscal) };
    } else {
        (plan.by, plan.grain, plan.fiscal) = (new.by.clone(), new.grain, new.fiscal);
    }
    // "And by channel?" after one channel's figure wants the others too, and so does "all channels" after any.
    plan.filters.retain(|old| {
        let is_lifted = draft.reference.says_all || !old.exclude && old.values.len() == 1;
        !(new.by.contains(&old.dimension) && is_lifted)
    });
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
