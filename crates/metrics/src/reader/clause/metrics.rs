//! The metrics that a question asks for, and the words that are idle only beside certain metrics.

use tieout_catalog::definitions::Format;
use tieout_catalog::names::{split_column, unquote};
use tieout_catalog::period::{Part, Year};
use tieout_catalog::words::tokenize;
use tieout_catalog::{Grain, Period, same_name};

use super::{Clause, OpenPeriod, Step};
use crate::lexicon::{Cue, Hint, Sense, WORDS, counts_rows_of, names_of};
use crate::model::expression::Nature;
use crate::model::{Aggregate, Measure};

const QUANTIFIERS: [Cue; 6] = [Cue::Quantity, Cue::HowMany, Cue::HowMuch, Cue::Total, Cue::Overall, Cue::Distinct];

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
        let is_plain = self.has(&[Cue::ShareOfTotal]);
        let Some(place) = self.take(&[Cue::Share, Cue::ShareOfTotal]) else { return Ok(()) };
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
        let is_part = self.ratios().any(|(name, top, _)| is_rate(name) && plan.metrics.contains(&top));
        self.require(is_plain || !is_part, place)?;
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
        self.model.measure(metric).is_ok_and(|measure| measure.as_aggregate().is_some_and(Aggregate::is_count))
    }

    pub(super) fn words_about_metrics(&mut self) -> Step {
        let plan = &self.draft.plan;
        let inherited =
            self.last.filter(|_| plan.metrics.is_empty() && !self.draft.has_subject).map(|last| &last.metrics);
        let measures: Vec<_> =
            inherited.unwrap_or(&plan.metrics).iter().filter_map(|name| self.model.measure(name).ok()).collect();
        let aggregates: Vec<_> = measures.iter().flat_map(Measure::aggregates).collect();
        let is_grouped = !self.groups.is_empty() || plan.grain.is_some();
        for index in self.unclaimed(|_| true) {
            let is_idle = match self.sense(index) {
                Some(Sense::Cue(cue)) if QUANTIFIERS.contains(cue) || *cue == Cue::CountAfter => {
                    self.quantifies(index, &measures)
                }
                Some(Sense::Cue(Cue::Verb)) => !self.names_another_column(index, &aggregates),
                Some(Sense::Cue(Cue::Trade)) if measures.is_empty() => self.draft.plan.rank.is_some(),
                Some(Sense::Cue(Cue::Trade)) => measures.iter().all(|measure| self.is_of_trade(measure)),
                Some(Sense::Cue(Cue::Breakdown | Cue::Separately | Cue::List)) => is_grouped,
                Some(Sense::Cue(Cue::Joined)) => self.is_dated_by_joining(&aggregates),
                Some(Sense::Cue(Cue::Both)) => self.metric_at(index + 1).is_some(),
                Some(Sense::Cue(Cue::Compare)) => is_grouped && index == 0,
                Some(Sense::Cue(Cue::AtEnd | Cue::AtEndAfter)) => self.at_end(index, &aggregates),
                Some(Sense::Cue(Cue::Now)) => self.now(index, &aggregates),
                Some(Sense::Table(_)) => self.is_own_rows(index, &aggregates),
                None => self.echoes(index, &measures) || self.leads_to_its_value(index, &aggregates),
                _ => false,
            };
            self.claimed[index] = is_idle;
        }
        self.check_against_definitions(&aggregates)
    }

    /// "How many sales" is not the revenue, and "total price" is not the average one.
    fn quantifies(&self, index: usize, measures: &[Measure]) -> bool {
        let is_between = |index| {
            self.is(index, &QUANTIFIERS)
                || self.is_condition(index)
                || self.is_period(index)
                || self.claimed[index] && self.metric_at(index).is_none() && !self.groups.contains(&index)
                || self.is(index, &[Cue::Of, Cue::All])
        };
        let place = if self.is(index, &[Cue::CountAfter]) { None } else { self.after(index, is_between) };
        let own = self
            .metric_at(place)
            .or(self.metric_at(self.before(index, is_between)))
            .and_then(|name| self.model.measure(name).ok());
        let is_near = own.is_some() || !(0..self.items.len()).any(|index| self.metric_at(index).is_some());
        let measures = own.as_ref().map_or(measures, std::slice::from_ref);
        !measures.is_empty()
            && measures.iter().all(|measure| {
                let counts = measure.as_aggregate().is_some_and(Aggregate::is_count);
                match self.cue(index) {
                    Some(Cue::HowMany | Cue::CountAfter) => {
                        is_near
                            && measure.nature >= Nature::Tally
                            && !matches!(measure.format(), Format::Currency | Format::Percent)
                    }
                    Some(Cue::HowMuch) => !counts || self.draft.plan.compare.is_some(),
                    Some(Cue::Distinct) => counts && is_near,
                    Some(Cue::Total) => measure.nature >= Nature::Tally || measure.as_aggregate().is_none(),
                    _ => true,
                }
            })
    }

    /// "Units received" are not the units sold where the table has a receipt date.
    fn names_another_column(&self, index: usize, aggregates: &[&Aggregate]) -> bool {
        let verb = &self.items[index].key;
        verb.len() > 5
            && verb.is_ascii()
            && aggregates.iter().any(|aggregate| {
                let time = aggregate.time.map(|time| split_column(time).1).unwrap_or_default();
                let mut dates = aggregate
                    .table
                    .columns
                    .iter()
                    .filter(|column| column.data_type.is_temporal() && !same_name(&column.name, &time));
                dates.any(|column| column.name.to_lowercase().contains(&verb[..5]))
            })
    }

    fn is_of_trade(&self, measure: &Measure) -> bool {
        let is_trading = |name: &str| WORDS.hints(Hint::Trading, name);
        let has_own_word = self.metric_names(measure.name).iter().any(|name| is_trading(name));
        // Where "units sold" is defined, "units shipped" are something else.
        let has_other_verb = self
            .metric_names(measure.name)
            .iter()
            .any(|name| name.split(' ').any(|word| WORDS.is_past(word) && !is_trading(word)));
        measure.aggregates().iter().all(|aggregate| {
            let is_of_sales = is_trading(&aggregate.table.name) || aggregate.time.is_some_and(is_trading);
            aggregate.time.is_some() && !aggregate.is_level && (has_own_word || is_of_sales && !has_other_verb)
        })
    }

    fn is_dated_by_joining(&self, aggregates: &[&Aggregate]) -> bool {
        let is_joining = |time: &str| WORDS.hints_within(Hint::Joining, &split_column(time).1);
        !aggregates.is_empty()
            && aggregates.iter().all(|aggregate| aggregate.is_count() && aggregate.time.is_some_and(is_joining))
    }

    /// "At the end of March" is what a balance means by March.
    fn at_end(&mut self, index: usize, aggregates: &[&Aggregate]) -> bool {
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

    /// "Now" is idle for a state of things, and is a vague period for what adds up over time.
    fn now(&mut self, index: usize, aggregates: &[&Aggregate]) -> bool {
        let is_narrowed = !self.draft.filters.is_empty() || !self.draft.plan.only.is_empty();
        let is_state = |aggregate: &&Aggregate| {
            let picks_state =
                aggregate.condition.is_some_and(|sql| sql.contains(" = ") || sql.to_lowercase().ends_with("is null"));
            aggregate.is_level
                || aggregate.time.is_none()
                || picks_state
                || aggregate.is_count() && is_narrowed && aggregate.nature == Nature::Additive
        };
        let is_free = self.draft.plan.period.is_none() && self.draft.plan.grain.is_none();
        if is_free && !aggregates.iter().all(is_state) {
            self.draft.open_period = Some(OpenPeriod::Vague(self.items[index].written.into()));
        }
        is_free
    }

    /// A noun for the rows that are counted anyway: "revenue from 1996 orders".
    fn is_own_rows(&self, index: usize, aggregates: &[&Aggregate]) -> bool {
        let Some(Sense::Table(table)) = self.sense(index) else { return false };
        let lead = self.before(index, |index| self.is_period(index) || self.is(index, &[Cue::All]));
        let is_dated = self.is_period(index.checked_sub(1))
            || self.is_period(self.after(index, |index| self.is(index, &[Cue::Verb, Cue::Preposition, Cue::From])));
        let dates_it = |aggregate: &Aggregate| {
            let owner = aggregate.time.and_then(|time| split_column(time).0);
            let own_time = self.catalog.definitions.table(table).and_then(|table| table.time.as_deref());
            same_name(owner.as_deref().unwrap_or(&aggregate.table.name), table)
                && aggregate.time.map(|time| split_column(time).1) == own_time.map(|time| split_column(time).1)
        };
        let is_of_it = |aggregate: &&Aggregate| {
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
        !(is_narrowed && is_parent)
            && self.is(lead, &[Cue::From, Cue::Of, Cue::Preposition])
            && follows_metric
            && !aggregates.is_empty()
            && aggregates.iter().all(is_of_it)
    }

    /// A verb that the definition already says: "how many slots were booked", "members who joined in 2012".
    fn echoes(&self, index: usize, measures: &[Measure]) -> bool {
        let word = &self.items[index].key;
        let is_verb = WORDS.is_past(word) || self.has_auxiliary;
        let follows_metric = (0..index).any(|index| self.metric_at(index).is_some())
            || self.subject.is_some_and(|subject| subject < index);
        let is_governed = self.passes(index.checked_sub(1), |cue| {
            cue.is_preposition() || cue.is_negation() || matches!(cue, Cue::Only | Cue::By)
        });
        let stem = WORDS.stem(word);
        let says = |name: &str| {
            tokenize(name)
                .iter()
                .any(|token| WORDS.stem(&token.text) == stem || token.text.ends_with(&format!("{stem}date")))
        };
        let is_timed = self.draft.plan.period.is_some() || self.draft.plan.grain.is_some();
        is_verb
            && follows_metric
            && !is_governed
            && !measures.is_empty()
            && measures.iter().all(|measure| {
                let by_rows = measure.aggregates().iter().all(|aggregate| {
                    says(&aggregate.table.name)
                        || is_timed && aggregate.time.is_some_and(|time| says(&split_column(time).1))
                });
                by_rows
                    || self
                        .metric_names(measure.name)
                        .iter()
                        .any(|name| name.split(' ').any(|own| WORDS.is_past(own) && WORDS.stem(own) == stem))
            })
    }

    /// A verb that only says which dimension the value is of: "paid by card", where that is a payment method.
    fn leads_to_its_value(&self, index: usize, aggregates: &[&Aggregate]) -> bool {
        let word = &self.items[index].key;
        let value = self.after(index, |index| self.is(index, &[Cue::By, Cue::Preposition, Cue::With]));
        let Some(Sense::Values(found)) = value.filter(|&value| value > index + 1).and_then(|value| self.sense(value))
        else {
            return false;
        };
        let stem = WORDS.stem(word);
        let says = |name: &String| tokenize(name).iter().any(|token| token.text.starts_with(&stem));
        // "Shipped by air in March" may be about the day of shipping.
        let mut dates = aggregates
            .iter()
            .flat_map(|aggregate| &aggregate.table.columns)
            .filter(|column| column.data_type.is_temporal());
        let is_timed = self.draft.plan.period.is_some() || self.draft.plan.grain.is_some();
        WORDS.is_past(word)
            && found.iter().any(|found| self.dimension_names(&found.dimension).iter().any(says))
            && !(is_timed && dates.any(|column| column.name.to_lowercase().contains(&stem)))
    }

    fn check_against_definitions(&self, aggregates: &[&Aggregate]) -> Step {
        // "December by year" wants every December.
        if let (Some(Period::Part(_, Year::Unsaid)), Some(Grain::Year)) =
            (&self.draft.plan.period, self.draft.plan.grain)
        {
            return Err(self.stuck(self.groups[0]));
        }
        // An order has many lines, so "with air and rail" or "only by air" may speak of all of them.
        for filter in
            self.draft.filters.iter().filter(|filter| !self.draft.plan.by.contains(&filter.options[0].dimension))
        {
            let is_many = |aggregate: &&Aggregate| {
                filter.options.iter().all(|option| !self.describes(&option.dimension, &aggregate.table.name))
            };
            if aggregates.iter().any(|aggregate| aggregate.is_count() && is_many(aggregate))
                && (filter.says_and || self.has(&[Cue::Only, Cue::All]))
            {
                return Err(super::Stuck(filter.written.clone()));
            }
        }
        // "Customers without urgent orders" are not those with an order that is not urgent.
        let counts_members =
            aggregates.iter().any(|aggregate| aggregate.is_count() && aggregate.nature == Nature::Tally);
        if let Some(without) = (0..self.items.len()).find(|&index| self.is(index, &[Cue::Without])) {
            self.require(!counts_members && self.subject.is_none(), without)?;
        }
        let says_only = |index: usize| {
            self.is(index, &[Cue::Only, Cue::All])
                && self.is(index.checked_sub(1), &[Cue::With, Cue::Verb, Cue::Trade, Cue::Who])
        };
        if let Some(only) = (0..self.items.len()).find(|&index| says_only(index)) {
            self.require(!counts_members && self.subject.is_none(), only)?;
        }
        // In a draft, "average amount per month" may be the average of the months' totals.
        if let Some(per) = (0..self.items.len())
            .find(|&index| self.is(index, &[Cue::Per]) && self.passes(index + 1, |cue| matches!(cue, Cue::Unit(_))))
        {
            self.require(
                !self.catalog.drafted || aggregates.iter().all(|aggregate| aggregate.nature >= Nature::Tally),
                per,
            )?;
        }
        // A metric that leaves out cancelled orders is no way to count them.
        for filter in &self.draft.filters {
            let values = filter.options.iter().filter(|option| !option.exclude).flat_map(|option| &option.values);
            let leaves_out = |value: &String| {
                let barred = |sql: &str| {
                    ["<>", "!=", "not in"].iter().any(|sign| {
                        sql.to_lowercase().split(sign).skip(1).any(|rest| {
                            rest.split(" and ")
                                .next()
                                .is_some_and(|rest| rest.contains(&tieout_sql::quote_text(&value.to_lowercase())))
                        })
                    })
                };
                aggregates.iter().filter_map(|aggregate| aggregate.condition).any(barred)
            };
            if values.into_iter().any(leaves_out) {
                return Err(super::Stuck(filter.written.clone()));
            }
        }
        Ok(())
    }
}
