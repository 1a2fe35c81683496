//! Words that add nothing beside certain metrics, and would change the question beside others.

use tieout_language::lexicon::{Cue, Hint, Sense, WORDS, is_plural};
use tieout_semantic::model::expression::Additivity;
use tieout_semantic::model::{BaseMetric, BoundMetric};
use tieout_types::definitions::Format;
use tieout_types::names::split_column;
use tieout_types::period::Part;
use tieout_types::{Grain, Period, same_name};

use super::{Clause, OpenPeriod, Step, fits_one};

pub const QUANTIFIERS: [Cue; 6] = [Cue::Quantity, Cue::HowMany, Cue::HowMuch, Cue::Total, Cue::Overall, Cue::Distinct];

impl Clause<'_> {
    pub(super) fn idle_words(&mut self) -> Step {
        let plan = &self.draft.plan;
        let inherited =
            self.last.filter(|_| plan.metrics.is_empty() && !self.draft.has_subject).map(|last| &last.metrics);
        let measures: Vec<_> =
            inherited.unwrap_or(&plan.metrics).iter().filter_map(|name| self.model.measure(name).ok()).collect();
        let aggregates: Vec<_> = measures.iter().flat_map(BoundMetric::aggregates).collect();
        let is_grouped = !self.groups.is_empty() || plan.grain.is_some();
        for index in self.unclaimed(|_| true) {
            let is_idle = match self.sense(index) {
                Some(Sense::Cue(cue)) if QUANTIFIERS.contains(cue) || matches!(cue, Cue::CountAfter | Cue::Average) => {
                    self.quantifies(index, &measures)
                }
                Some(Sense::Cue(Cue::Verb)) => self.is_idle_verb(index, &measures),
                Some(Sense::Cue(Cue::Trade)) if measures.is_empty() => self.draft.plan.rank.is_some(),
                Some(Sense::Cue(Cue::Trade)) => measures.iter().all(|measure| self.is_of_trade(measure)),
                Some(Sense::Cue(Cue::Breakdown | Cue::Separately | Cue::List)) => is_grouped,
                Some(Sense::Cue(Cue::Joined)) => self.is_dated_by_joining(&aggregates),
                Some(Sense::Cue(Cue::Both)) => self.metric_at(index + 1).is_some(),
                Some(Sense::Cue(Cue::Compare)) => {
                    is_grouped
                        && (index == 0
                            || self.subject == Some(index - 1)
                            || self.groups.contains(&(index + 2)) && self.is(index + 1, &[Cue::By]))
                }
                Some(Sense::Cue(Cue::Cumulative)) => {
                    let is_whole =
                        self.draft.plan.grain.is_none() && self.draft.plan.rank.is_none() && !self.draft.plan.share;
                    let runs_from_start = matches!(
                        self.draft.plan.period,
                        None | Some(
                            Period::This(_) | Period::Year(_) | Period::Since(_) | Period::Last(1, Grain::Year)
                        )
                    );
                    is_whole
                        && runs_from_start
                        && !aggregates
                            .iter()
                            .any(|aggregate| aggregate.is_level || aggregate.nature == Additivity::Other)
                }
                Some(Sense::Cue(Cue::End(grain))) => self.at_each_end(*grain, &aggregates),
                Some(Sense::Cue(Cue::Latest)) => self.latest(index, &aggregates),
                Some(Sense::Cue(Cue::AtEnd | Cue::AtEndAfter)) => self.at_end(index, &aggregates),
                Some(Sense::Cue(Cue::Now)) => self.now(index, &aggregates),
                Some(Sense::Table(_)) => self.is_own_rows(index, &aggregates),
                None => {
                    self.is_idle_verb(index, &measures)
                        || self.is_spelled_out(index)
                        || self.is_what_is_left(index, &measures)
                }
                _ => false,
            };
            self.claimed[index] = is_idle;
        }
        // Today's balance is the last one so far, on whatever day it was taken.
        let are_levels = !aggregates.is_empty() && aggregates.iter().all(|aggregate| aggregate.is_level);
        let plan = &mut self.draft.plan;
        if are_levels && plan.compare.is_none() && plan.grain.is_none() && plan.period == Some(Period::This(Grain::Day))
        {
            plan.period = plan.period.take().map(|today| Period::Through(today.into()));
        }
        if self.says_which_count(&measures) {
            self.draft.likely = None;
        }
        self.rule_out_other_dates(&aggregates)?;
        self.rule_out_lookalikes(&aggregates)
    }

    /// "How many sales" is not the revenue, and "total price" is not the average one.
    fn quantifies(&self, index: usize, measures: &[BoundMetric]) -> bool {
        // 有多少门店 asks how many stores there are, and not for each one's figure.
        if self.is(index, &[Cue::Quantity, Cue::HowMany])
            && self.subject.is_some()
            && self.subject == self.after(index, |index| self.is_condition(index))
        {
            return false;
        }
        let is_between = |index: usize| {
            let is_modifier = self.claimed[index] && self.metric_at(index).is_none() && !self.groups.contains(&index);
            is_modifier || self.is(index, &QUANTIFIERS) || self.is(index, &[Cue::Of, Cue::All])
        };
        let after = self.after(index, is_between).filter(|_| !self.is(index, &[Cue::CountAfter]));
        let place = [after, self.before(index, is_between)]
            .into_iter()
            .flatten()
            .find(|&place| self.metric_at(place).is_some());
        let own = self.metric_at(place).and_then(|name| self.model.measure(name).ok());
        let is_near = own.is_some() || !(0..self.items.len()).any(|index| self.metric_at(index).is_some());
        let is_singular =
            place.is_some_and(|place| !is_plural(&self.items[place].key) && self.items[place].key.is_ascii());
        let fits = |measure: &BoundMetric| {
            let aggregate = measure.as_aggregate();
            let (counts, adds_up) = (
                aggregate.is_some_and(BaseMetric::is_count),
                measure.nature >= Additivity::Tally || aggregate.is_none(),
            );
            match self.cue(index) {
                // A draft does not know money from pieces, but pieces are whole.
                Some(Cue::HowMany | Cue::CountAfter) => {
                    // "How many employees" is no sum of a column called `employee`.
                    let is_of_column = self.catalog.drafted
                        && !counts
                        && place.is_some_and(|place| {
                            let key = &self.items[place].key;
                            is_plural(key)
                                && self.metric_names(measure.name).iter().all(|name| !name.split(' ').any(is_plural))
                        });
                    is_near
                        && !is_of_column
                        && adds_up
                        && (measure.format() == Format::Integer
                            || measure.format() == Format::Number && !self.catalog.drafted)
                }
                Some(Cue::HowMuch) => !counts || is_singular || self.draft.plan.compare.is_some(),
                Some(Cue::Distinct) => counts && is_near,
                // "Order totals" are amounts.
                Some(Cue::Total) => {
                    let sums_balances = aggregate.is_some_and(|aggregate| aggregate.is_level)
                        && self.draft.plan.period.is_some()
                        && WORDS.hints(Hint::Summing, &self.items[index].key);
                    adds_up
                        && !sums_balances
                        && !(counts
                            && is_singular
                            && place < Some(index)
                            && !WORDS.hints(Hint::Counting, self.items[index - 1].written))
                }
                Some(Cue::Average) => place == Some(index + 1) && aggregate.is_some_and(BaseMetric::is_average),
                _ => true,
            }
        };
        let measures = own.as_ref().map_or(measures, std::slice::from_ref);
        !measures.is_empty() && measures.iter().all(fits)
    }

    /// "At the end of March" is what a balance means by March.
    fn at_end(&mut self, index: usize, aggregates: &[&BaseMetric]) -> bool {
        let place = if self.is(index, &[Cue::AtEnd]) { Some(index + 1) } else { index.checked_sub(1) };
        let is_timed = self.is_period(place)
            || place.is_some_and(|place| self.is(place, &[Cue::Each]) || self.groups.contains(&place));
        let fits = is_timed && !aggregates.is_empty() && aggregates.iter().all(|aggregate| aggregate.is_level);
        if let Some(day @ Period::Part(Part::Day { .. }, _)) =
            self.draft.plan.period.clone().filter(|_| fits && self.draft.plan.compare.is_none())
        {
            self.draft.plan.period = Some(Period::Through(day.into()));
        }
        fits
    }

    /// "Month-end balances" are what a balance means by month.
    fn at_each_end(&self, grain: Grain, aggregates: &[&BaseMetric]) -> bool {
        let plan = &self.draft.plan;
        let range = plan.period.as_ref().and_then(|period| period.resolve(self.catalog.calendar()).ok());
        let is_one = plan.grain.is_none() && range.is_some_and(|range| fits_one(range, grain));
        !aggregates.is_empty()
            && aggregates.iter().all(|aggregate| aggregate.is_level)
            && (is_one || plan.grain == Some(grain))
    }

    fn latest(&mut self, index: usize, aggregates: &[&BaseMetric]) -> bool {
        if !aggregates.is_empty() && aggregates.iter().all(|aggregate| aggregate.is_level) {
            return self.now(index, aggregates);
        }
        self.draft.open_period = Some(OpenPeriod::Vague(self.items[index].written.into()));
        self.draft.plan.period.is_none()
    }

    /// "How much stock is left"
    fn is_what_is_left(&self, index: usize, measures: &[BoundMetric]) -> bool {
        let is_stocked = |measure: &BoundMetric| {
            self.metric_names(measure.name).iter().any(|name| WORDS.hints(Hint::Stocked, name))
                && measure.aggregates().iter().all(|aggregate| aggregate.is_level || aggregate.time.is_none())
        };
        WORDS.is(Hint::Remaining, &self.items[index].key) && !measures.is_empty() && measures.iter().all(is_stocked)
    }

    /// "Now" is idle for a state of things, and is a vague period for what adds up over time.
    fn now(&mut self, index: usize, aggregates: &[&BaseMetric]) -> bool {
        let is_narrowed = !self.draft.filters.is_empty() || !self.draft.plan.only.is_empty();
        let is_state = |aggregate: &&BaseMetric| {
            let picks_state =
                aggregate.condition.is_some_and(|sql| sql.contains(" = ") || sql.to_lowercase().ends_with("is null"));
            aggregate.is_level
                || aggregate.time.is_none()
                || picks_state
                || aggregate.is_count() && is_narrowed && aggregate.nature == Additivity::Additive
        };
        let is_free = self.draft.plan.period.is_none() && self.draft.plan.grain.is_none();
        if is_free && !aggregates.iter().all(is_state) {
            self.draft.open_period = Some(OpenPeriod::Vague(self.items[index].written.into()));
        } else if is_free && !aggregates.is_empty() && aggregates.iter().all(|aggregate| aggregate.is_level) {
            // The table's last date may lie after `as_of`.
            self.draft.plan.period = Some(Period::Through(Period::This(Grain::Day).into()));
        }
        // A period that is in progress ends now anyway.
        is_free
            || matches!(self.draft.plan.period, Some(Period::This(_) | Period::Since(_)))
                && self.metric_at(index + 1).is_none()
    }

    /// A noun for the rows that are counted anyway: "revenue from 1996 orders".
    fn is_own_rows(&self, index: usize, aggregates: &[&BaseMetric]) -> bool {
        let Some(Sense::Table(table)) = self.sense(index) else { return false };
        let lead = self.before(index, |index| self.is_period(index) || self.is(index, &[Cue::All]));
        let is_dated = self.is_period(index.checked_sub(1))
            || self.is_period(self.after(index, |index| self.is(index, &[Cue::Verb, Cue::Preposition, Cue::From])));
        let dates_it = |aggregate: &BaseMetric| {
            let owner = aggregate.time.and_then(|time| split_column(time).0);
            let own_time = self.catalog.definitions.table(table).and_then(|table| table.time.as_deref());
            same_name(owner.as_deref().unwrap_or(&aggregate.table.name), table)
                && aggregate.time.map(|time| split_column(time).1) == own_time.map(|time| split_column(time).1)
        };
        let is_of_it = |aggregate: &&BaseMetric| {
            if is_dated { dates_it(aggregate) } else { same_name(&aggregate.table.name, table) || dates_it(aggregate) }
        };
        let follows_metric = (0..index).any(|index| self.metric_at(index).is_some());
        // "Revenue from orders with helmets" may be that of the whole orders.
        let next = self.after(index, |index| {
            self.passes(index, |cue| cue.is_preposition() || cue.is_negation() || cue == Cue::Verb)
        });
        let is_narrowed =
            self.is_condition(next) || self.is_condition(index.checked_sub(1)) || self.dimension_at(next).is_some();
        let is_parent = aggregates.iter().any(|aggregate| !same_name(&aggregate.table.name, table));
        // "How many buyers placed orders"
        let is_their_doing = self.is(lead, &[Cue::Verb])
            && !is_parent
            && aggregates.iter().all(|aggregate| aggregate.nature == Additivity::Tally);
        // "Revenue over orders" is a quotient.
        let divides = index > 0 && self.items[index - 1].key == "over";
        !(is_narrowed && is_parent || divides)
            && (self.is(lead, &[Cue::From, Cue::Of, Cue::Preposition]) || is_their_doing)
            && follows_metric
            && !aggregates.is_empty()
            && aggregates.iter().all(is_of_it)
    }

    /// "The most popular products by units sold"
    fn is_spelled_out(&self, index: usize) -> bool {
        let metric = self.after(index + 2, |index| self.is(index, &QUANTIFIERS));
        WORDS.hints(Hint::Praising, &self.items[index].key)
            && self.is(index.checked_sub(1), &[Cue::Most, Cue::Least])
            && self.subject == Some(index + 1)
            && self.is(index + 2, &[Cue::By])
            && self.metric_at(metric).is_some()
    }
}
