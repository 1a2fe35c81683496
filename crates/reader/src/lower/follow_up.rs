//! A follow-up changes the plan before it. What it names replaces its like, and the rest stays.

use tieout_types::period::Year;
use tieout_types::plan::{Comparison, Expression, ShareBase};
use tieout_types::{Period, message};

use super::time::said_year;
use super::{Lowered, Question, Stuck, negated};
use crate::draft::{PlanDraft, add_new, is_bucket, picked};

impl Question<'_> {
    pub(super) fn last_draft(&self) -> Option<PlanDraft> {
        PlanDraft::of(self.context.last?)
    }

    /// It says so, or it is a fragment that asks for nothing of its own.
    pub(super) fn reads_as_follow_up(&self) -> bool {
        let Some(first) = self.phrases.first().filter(|_| self.context.last.is_some()) else { return false };
        let opens = ["and", "but", "only", "with", "adding", "now", "compare"]
            .iter()
            .any(|class| first.classes.contains(class));
        let names_nothing = self.figures.is_empty()
            && self.cue("cohort").is_none()
            && self.value_that_names_a_figure().is_none()
            && self.nouns.is_empty()
            && self.limits.iter().all(|it| it.figure.is_none())
            && self.cue("how_many").is_none();
        let is_request = self.says("verb") && self.cue("which").is_none() || self.says("vague_noun");
        let is_placed = self.cue("situating").is_some_and(|cue| {
            !cue.follows(&["be"]) && self.tree.parts.last().is_some_and(|last| last.tokens == cue.tokens)
        });
        let points_back = self.cue("pointing").is_some_and(|it| {
            self.nouns.iter().chain(&self.groups).all(|noun| noun.node.tokens.start > it.tokens.start)
                && self.figures.iter().all(|figure| figure.node.tokens.start > it.tokens.start)
        });
        let is_owned = self.says("owning") && self.nouns.is_empty() && self.groups.is_empty();
        let is_whole = !self.figures.is_empty() && self.periods.len() + self.groups.len() + self.nouns.len() > 1;
        opens && !is_whole
            || self.cue("follow_up").is_some()
            || points_back
            || is_owned
            || is_placed
            || names_nothing && !is_request
    }

    pub(super) fn continued(&mut self) -> Lowered<PlanDraft> {
        let (last, new) = (self.last_draft().ok_or(Stuck::Empty)?, self.draft.clone());
        let is_all_time = self.cue("all_time").is_some();
        let adds = self.cue("adding").is_some() || self.phrases[0].classes.contains(&"with");
        let points_back = self.cue("pointing").or(self.cue("splitting")).is_some() || self.says("owning");
        let replaces = self.cue("replacing").is_some();
        let cut = last.rank.as_ref().filter(|rank| rank.count.is_some());
        let picks_members = cut.is_some() || !last.thresholds.is_empty();
        let has_like = |new: &Expression| {
            picked(new).is_some_and(|new| last.filters.iter().filter_map(picked).any(|old| old.0 == new.0))
        };
        let regroups = !new.keys.is_empty() && new.keys != last.keys;

        // "How did they do in April?" is about the members that were shown, and the changed plan would pick others.
        let shortens = cut
            .zip(new.rank.as_ref())
            .is_some_and(|(old, new)| old.by == new.by && new.count.is_some() && new.count <= old.count);
        let picks_anew = regroups
            || new.period.is_some()
            || is_all_time
            || self.cue("merged").is_some()
            || cut.is_some() && (!new.filters.is_empty() || new.rank.is_some() && !shortens);
        let loses_members = picks_members && (adds && regroups || points_back && picks_anew)
            || cut.is_some() && self.cue("situating").is_some() && regroups;
        // The question drops or keeps some part of the plan before, and does not say which.
        let is_open = adds
            && (new.period.is_some() && last.period.is_some()
                || new.filters.iter().any(|it| has_like(it) && !matches!(it, Expression::Not(_))))
            || replaces && !last.filters.is_empty() && !new.filters.iter().all(has_like)
            || self.cue("overall").is_some() && !(last.filters.is_empty() && last.keys.is_empty());
        let is_layered = last.regrouped.is_some()
            || !last.derived.is_empty()
            || new.regrouped.is_some()
            || !new.derived.is_empty()
            || !last.columns.is_empty();
        let only_narrows = PlanDraft { period: None, filters: Vec::new(), ..new.clone() } == PlanDraft::default();
        if loses_members || is_open || new == PlanDraft::default() && !is_all_time || is_layered && !only_narrows {
            return Err(Stuck::Empty);
        }

        let mut plan = last.clone();
        if !new.measures.is_empty() {
            let keeps = (adds || points_back && picks_members || !last.thresholds.is_empty())
                && new.keys.is_empty()
                && new.rank.is_none()
                || !new.thresholds.is_empty();
            if !keeps {
                plan.measures.clear();
                plan.thresholds.clear();
                plan.rank.iter_mut().for_each(|rank| rank.by.by = new.measures[0].clone());
            }
            add_new(&mut plan.measures, new.measures.clone());
        }
        if !new.keys.is_empty() {
            if !adds {
                plan.keys.clear();
            }
            plan.keys.retain(|key| !is_bucket(key) || new.bucket().is_none());
            add_new(&mut plan.keys, new.keys.clone());
            // "And by channel?" after one channel's figure wants the others too, and so does "all channels" after any.
            plan.filters.retain(|old| {
                !picked(old).is_some_and(|(of, values, is_out)| {
                    new.keys.contains(of) && (self.says("all") || !is_out && values.len() == 1)
                })
            });
            // "What about suppliers?" after the top 5 customers still wants the top 5. "And by month?" does not.
            plan.rank = plan.rank.filter(|_| !self.subjects.is_empty());
            plan.thresholds.clear();
            if plan.bucket().is_some() {
                plan.explain = None;
                plan.compare = plan.compare.filter(
                    |it| !matches!(it, Comparison::With(other) if !matches!(other, Period::Year(_) | Period::Last(..))),
                );
            }
        }
        if new.period.is_some() || is_all_time {
            plan.period = new
                .period
                .clone()
                .map(|(date, period)| (last.period.clone().map_or(date, |it| it.0), self.in_same_year(&last, period)));
            // The old period's partner is not the new one's.
            if matches!(plan.compare, Some(Comparison::With(_))) || is_all_time {
                plan.compare = plan.explain.and(plan.period.as_ref()).map(|_| Comparison::PreviousPeriod);
                plan.explain = plan.explain.filter(|_| plan.compare.is_some());
            }
        }
        // "Why did it drop?" is about the comparison that was just shown.
        if !(new.compare == Some(Comparison::PreviousPeriod)
            && plan.compare.is_some()
            && (new.explain.is_some() || new.rank.is_some()))
        {
            plan.compare = new.compare.clone().or(plan.compare);
        }
        if new.explain.is_some() {
            plan = PlanDraft {
                explain: new.explain,
                keys: new.keys.clone(),
                rank: None,
                thresholds: Vec::new(),
                share: None,
                ..plan
            };
        }
        // New values replace the old ones of their column, while exclusions add up.
        let is_replaced = |old: &Expression, new: &Expression| match picked(old).zip(picked(new)) {
            Some((old, new)) => old.0 == new.0 && (!new.2 || replaces || old.1 == new.1),
            None => *old == negated(new.clone()),
        };
        plan.filters.retain(|old| !new.filters.iter().any(|new| is_replaced(old, new)));
        add_new(&mut plan.filters, new.filters.clone());
        if !new.thresholds.is_empty() {
            let is_alike = |old: &Expression| {
                new.thresholds.iter().any(|new| matches!((old, new), (Expression::Is(a, is, _), Expression::Is(b, too, _)) if (a, is) == (b, too)))
            };
            plan.thresholds.retain(|old| points_back && !replaces && !is_alike(old));
            plan.thresholds.extend(new.thresholds.clone());
        }
        plan.rank = new.rank.clone().or(plan.rank);
        if plan.explain.is_some() {
            // The split was chosen for the answer before, and a narrower change needs its own.
            if !new.filters.is_empty() && new.keys.is_empty() {
                plan.keys.clear();
            }
            if plan.keys.len() > 1 || new.rank.is_some() || !new.thresholds.is_empty() {
                plan.explain = None;
                if let Some(rank) = plan.rank.as_mut().filter(|_| new.rank.is_some()) {
                    rank.by.by = Expression::Change(plan.measures[0].clone().into());
                    rank.by.descending ^= last.explain == Some(tieout_types::plan::Movement::Drop);
                }
            }
        }
        if plan.share.is_some() || new.share.is_some() {
            // One share is of the unfiltered total, and nothing says which of two conditions would make the whole.
            let was_one_share = last.share == Some(ShareBase::Unfiltered);
            if if plan.keys.is_empty() { plan.filters.len() > 1 } else { was_one_share && !plan.filters.is_empty() } {
                return Err(Stuck::Empty);
            }
            plan.share = Some(plan.usual_share());
        }
        Ok(plan)
    }

    /// "And April?" after March 2025 may mean that year's.
    fn in_same_year(&mut self, last: &PlanDraft, period: Period) -> Period {
        let year = last.period.as_ref().and_then(|(_, period)| said_year(period));
        let (Period::Part(part, Year::Unsaid), Some(year)) = (&period, year) else { return period };
        let (then, first) =
            (Period::Part(*part, year), |it: &Period| it.resolve(self.catalog.calendar()).ok().map(|days| days.first));
        let is_earlier = first(&then) < first(&period);
        if is_earlier && self.ask(2, message!("reader.which_year_do_mean")) == 0 { then } else { period }
    }
}
