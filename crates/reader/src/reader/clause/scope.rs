//! A plan filters rows, groups them, tests the groups and then ranks them. A question in which every word has a place
//! may still want those steps in another order, or one more after them.

use tieout_language::lexicon::{Cue, Hint, WORDS};

use super::{Clause, Step, Stuck};

impl Clause<'_> {
    pub(super) fn rule_out_other_scopes(&self) -> Step {
        self.rule_out_tests_of_all()?;
        self.rule_out_steps_after_picking()?;
        self.rule_out_sums_of_metrics()?;
        self.rule_out_steps_on_shares()
    }

    /// A share is worked out last: ranks, thresholds and changes are of the figure itself.
    fn rule_out_steps_on_shares(&self) -> Step {
        let plan = &self.draft.plan;
        // Shares of one total are in the order of their figures, but one channel's share of each month is not.
        let is_of_each =
            plan.by.is_empty() && !(self.draft.filters.is_empty() && plan.only.is_empty() && plan.except.is_empty());
        let is_bounded =
            |index: usize| self.metric_at(index + 1).is_some() && self.passes(index + 2, |cue| cue.bound().is_some());
        self.forbid(|index| {
            self.is(index, &[Cue::Share])
                && (plan.compare.is_some() || is_of_each && plan.rank.is_some() || is_bounded(index))
        })?;
        // "Share by channel in each region" adds up within a region, and the plan's shares add up over all of them.
        let is_nested = self.draft.plan.share && self.draft.plan.by.len() > 1;
        self.forbid(|index| is_nested && self.is(index, &[Cue::Each, Cue::Per]))
    }

    fn forbid(&self, test: impl Fn(usize) -> bool) -> Step {
        (0..self.items.len()).find(|&index| test(index)).map_or(Ok(()), |index| Err(self.stuck(index)))
    }

    /// A threshold keeps the groups that pass, which does not say whether all of them did.
    fn rule_out_tests_of_all(&self) -> Step {
        let plan = &self.draft.plan;
        if plan.thresholds.is_empty() {
            return Ok(());
        }
        // "Growth over 1000" bounds the change, and a threshold bounds the figure.
        self.forbid(|index| self.movement.is_some() && self.number_at(index).is_some())?;
        // "Which dealers had an order every month?", "Did every channel pass 1000?"
        let is_nested = self.subject.is_some() && plan.by.len() + usize::from(plan.grain.is_some()) > 1;
        let says_each = self.says_every
            || (0..self.items.len())
                .any(|index| self.passes(index, |cue| matches!(cue, Cue::Each | Cue::Per | Cue::Every(_))));
        let is_of_all = self.is_polar && (self.says_every || self.has(&[Cue::Each]));
        self.forbid(|index| {
            is_nested && says_each && self.subject == Some(index) || is_of_all && self.groups.contains(&index)
        })?;
        let Some(subject) = self.subject else { return Ok(()) };
        // "Dealers with an order online and by phone" had one of each, and "only online" had no other.
        let table = self.table_at(subject);
        let picks_rows = |dimension: &String| {
            !plan.by.contains(dimension) && table.is_none_or(|table| !self.describes(dimension, table))
        };
        let says_only = (subject..self.items.len()).any(|index| {
            let next = self.after(index, |next| self.passes(next, Cue::is_preposition) || self.is(next, &[Cue::By]));
            self.is(index, &[Cue::Only]) && self.is_condition(next)
        });
        let is_merged = self.has(&[Cue::Overall]);
        let doubtful = self.draft.filters.iter().find(|filter| {
            (filter.says_and && !is_merged || says_only)
                && filter.options.iter().all(|option| !option.exclude && picks_rows(&option.dimension))
        });
        doubtful.map_or(Ok(()), |filter| Err(Stuck(filter.written.clone())))
    }

    /// The groups that a rank or a threshold keeps are not then counted, added up or filtered.
    fn rule_out_steps_after_picking(&self) -> Step {
        let (plan, Some(subject)) = (&self.draft.plan, self.subject) else { return Ok(()) };
        let picks_several = plan.rank.as_ref().is_some_and(|rank| rank.count.is_some_and(|count| count > 1));
        let is_tested = !plan.thresholds.is_empty();
        // In Chinese, all that picks the groups comes before their noun, and what is asked of them comes after.
        if !self.items[subject].key.is_ascii() {
            let next = subject + 1;
            let is_counted = is_tested && self.is(next, &[Cue::Quantity, Cue::HowMany, Cue::CountAfter]);
            let is_totalled = (is_tested || picks_several)
                && !self.has(&[Cue::Separately, Cue::Each])
                && (self.is(next, &[Cue::Total, Cue::Overall, Cue::Share])
                    || self.metric_at(next).is_some() && self.is(next + 1, &[Cue::Total, Cue::Overall]));
            self.require(!is_counted && !is_totalled, next)?;
        }
        // "Which of the top 5 products are helmets?"
        let narrows = |index: usize| self.is_condition(index) || self.passes(index, |cue| cue.bound().is_some());
        let chooses_among = |index: usize| {
            let is_of_top = (self.items[index].key.ends_with(" of") || self.is(index + 1, &[Cue::Of]))
                && self.after(index, |next| self.is(next, &[Cue::Of])).is_some_and(|next| {
                    next < subject && (self.is(next, &[Cue::Top, Cue::Bottom]) || self.number_at(next).is_some())
                });
            // "Of the top 5, which are helmets?"
            let asks_afterwards = index > subject
                && (!self.items[index].key.is_ascii()
                    || self.is(0, &[Cue::Of, Cue::Preposition]) && self.is(1, &[Cue::Top, Cue::Bottom]));
            self.is(index, &[Cue::Which, Cue::WhichMany, Cue::Who, Cue::All])
                && (is_of_top || asks_afterwards)
                && (index.max(subject)..self.items.len()).any(narrows)
        };
        self.forbid(|index| picks_several && chooses_among(index))
    }

    /// "Revenue and refunds combined" is one figure, unless there are values or periods for the word to combine.
    fn rule_out_sums_of_metrics(&self) -> Step {
        let count = |test: &dyn Fn(usize) -> bool| (0..self.items.len()).filter(|&index| test(index)).count();
        let metrics = &self.draft.plan.metrics;
        let lists_only_metrics = metrics.len() > 1
            && metrics.iter().all(|metric| self.format_of(metric) == self.format_of(&metrics[0]))
            && count(&|index| self.is_condition(index)) < 2
            && count(&|index| self.is_period(index)) < 2;
        let merges = |index: usize| {
            self.is(index, &[Cue::Total, Cue::Overall]) && WORDS.is(Hint::Merging, &self.items[index].key)
                || self.is(index, &[Cue::Total]) && self.is(index + 1, &[Cue::Of])
        };
        // "The sum of revenue and the sum of refunds" says it of each.
        self.forbid(|index| lists_only_metrics && count(&merges) == 1 && merges(index))
    }
}
