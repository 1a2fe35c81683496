//! The metrics that a question asks for, and their shares.

use tieout_language::lexicon::{Cue, Hint, Sense, WORDS, counts_rows_of, names_of};
use tieout_semantic::model::BaseMetric;
use tieout_types::definitions::Format;
use tieout_types::names::unquote;

use super::idle::QUANTIFIERS;
use super::{Clause, Step};

impl<'a> Clause<'a> {
    pub(super) fn metrics(&mut self) -> Step {
        let mut previous: Option<usize> = None;
        let places = self.unclaimed(|index| self.metric_at(index).is_some());
        for &place in &places {
            let name = self.metric_at(place).cloned().unwrap_or_default();
            match previous {
                Some(before) if place == before + 2 && self.is(before + 1, &[Cue::Per]) => {
                    self.ratio(before + 1, &name)?
                }
                Some(before) => {
                    self.list_metrics(before, place)?;
                    // "Urgent orders and revenue" may not mean urgent revenue.
                    self.require(
                        !self.is_condition(places[0].checked_sub(1)) || !self.items[places[0]].follows_word,
                        place,
                    )?;
                    self.draft.plan.metrics.push(name);
                }
                None => self.draft.plan.metrics.push(name),
            }
            previous = Some(place);
        }
        if places.is_empty() {
            self.count_named_filter();
        }
        self.claim(places);
        if self.draft.plan.metrics.len() > 1 {
            self.take(&[Cue::Compare, Cue::Separately]);
        }
        let likely = (0..self.items.len()).find(|&index| matches!(self.sense(index), Some(Sense::LikelyMetric(_))));
        self.draft.likely = likely.map(|index| self.items[index].written.to_owned());
        let plan = &mut self.draft.plan;
        // What is ranked comes first, and what is only tested comes last.
        if let Some(rank) =
            plan.rank.as_ref().filter(|rank| !rank.metric.is_empty() && !plan.metrics.contains(&rank.metric))
        {
            plan.metrics.insert(0, rank.metric.clone());
        }
        if !plan.metrics.is_empty() {
            for threshold in &plan.thresholds {
                plan.metrics.extend(Some(&threshold.metric).filter(|metric| !plan.metrics.contains(metric)).cloned());
            }
        }
        Ok(())
    }

    /// In "how many long bookings", the filter's name has swallowed that of what is counted.
    fn count_named_filter(&mut self) {
        let asked = (1..self.items.len()).filter(|&index| self.is(index - 1, &[Cue::HowMany]));
        let Some(Sense::Filter(name)) = asked.filter_map(|index| self.sense(index)).next() else { return };
        let definitions = &self.catalog.definitions;
        let table = unquote(&definitions.filters[name].table);
        let counts = definitions
            .metrics
            .iter()
            .filter(|(_, metric)| counts_rows_of(metric, &table) && metric.condition.is_none());
        if let [(metric, _)] = counts.collect::<Vec<_>>()[..] {
            self.draft.plan.metrics.push(metric.clone());
        }
    }

    /// Nothing may come between two metrics that could apply to only one of them.
    fn list_metrics(&mut self, before: usize, place: usize) -> Step {
        let is_link = |index| self.is(index, &[Cue::And, Cue::Comma, Cue::Compare]);
        let is_idle = |index| self.is(index, &QUANTIFIERS) || self.is(index, &[Cue::Verb, Cue::Trade, Cue::CountAfter]);
        let between = before + 1..place;
        self.require(
            between.clone().any(is_link) && between.clone().all(|index| is_link(index) || is_idle(index)),
            place,
        )?;
        self.claim(between.filter(|&index| is_link(index)).collect::<Vec<_>>());
        Ok(())
    }

    /// "Revenue per order" is the metric whose formula is just that.
    fn ratio(&mut self, per: usize, divisor: &str) -> Step {
        let dividend = self.draft.plan.metrics.pop().unwrap_or_default();
        let name = self
            .ratios()
            .find(|(_, top, bottom)| *top == dividend && bottom == divisor)
            .ok_or_else(|| self.stuck(per))?
            .0;
        self.draft.plan.metrics.push(name.clone());
        self.claim([per]);
        self.claim(per.checked_sub(2).filter(|&index| self.is(index, &[Cue::Average])));
        self.draft
            .plan
            .rank
            .iter_mut()
            .filter(|rank| rank.metric == dividend)
            .for_each(|rank| rank.metric = name.clone());
        Ok(())
    }

    /// Each metric that divides one metric by another, with those two.
    fn ratios(&self) -> impl Iterator<Item = (&'a String, String, String)> + use<'a> {
        let definitions = &self.catalog.definitions;
        definitions.metrics.iter().filter_map(|(name, metric)| {
            let (top, bottom) = metric.formula.as_ref()?.split_once('/')?;
            Some((name, definitions.metric(top)?.0.to_owned(), definitions.metric(bottom)?.0.to_owned()))
        })
    }

    pub(super) fn share(&mut self) -> Step {
        let plan = &self.draft.plan;
        let are_rates =
            !plan.metrics.is_empty() && plan.metrics.iter().all(|name| self.format_of(name) == Some(Format::Percent));
        if plan.compare.is_some() || are_rates {
            self.take(&[Cue::InPercent]);
        }
        let is_plain = self.has(&[Cue::ShareOfTotal]);
        let is_bare = !is_plain && !self.has(&[Cue::Share]);
        let Some(place) = self.take(&[Cue::Share, Cue::ShareOfTotal, Cue::InPercent]) else { return Ok(()) };
        // "What share of web revenue came in May" takes the period for the part.
        let is_of_part =
            self.is_condition(place + 1) && self.metric_at(place + 2).is_some() && self.is(place + 3, &[Cue::Verb]);
        self.require(!is_of_part, place)?;
        // "The top 10% of" is no share.
        self.require(self.number_at(place.checked_sub(1)).is_none(), place)?;
        let (plan, filters) = (&self.draft.plan, &self.draft.filters);
        let kept = plan.only.len()
            + filters.iter().filter(|filter| filter.options.iter().any(|option| !option.exclude)).count();
        let conditions = plan.only.len() + plan.except.len() + filters.len();
        // With more conditions than that, nothing says which make the part and which the whole.
        self.require(if plan.by.is_empty() { conditions <= 1 } else { kept == 0 }, place)?;
        // "The share of returns by region" may be each region's return rate.
        let is_rate = |name: &String| self.format_of(name) == Some(Format::Percent);
        // A margin is a rate too, but nobody calls it the share of profit.
        let says = |metric: &String, hint| self.metric_names(metric).iter().any(|name| WORDS.hints(hint, name));
        let is_profit = |metric: &String| says(metric, Hint::Profit);
        let is_part =
            self.ratios().any(|(name, top, _)| is_rate(name) && plan.metrics.contains(&top) && !is_profit(&top));
        self.require(is_plain || !is_part, place)?;
        // So may "returns by region in percent", even where no such rate is defined.
        let is_unwelcome = |metric: &String| says(metric, Hint::Unwelcome);
        self.require(!(is_bare && plan.metrics.iter().any(is_unwelcome)), place)?;
        self.draft.plan.share = true;
        Ok(())
    }

    pub(super) fn metric_names(&self, metric: &str) -> Vec<String> {
        self.catalog.definitions.metric(metric).map_or_else(Vec::new, |(name, metric)| names_of(name, &metric.synonyms))
    }

    pub(super) fn format_of(&self, metric: &str) -> Option<Format> {
        self.catalog.definitions.metric(metric)?.1.format
    }

    /// Whether the metric is a number of things.
    pub(super) fn counts(&self, metric: &str) -> bool {
        self.model.measure(metric).is_ok_and(|measure| measure.as_aggregate().is_some_and(BaseMetric::is_count))
    }
}
