//! Words that add nothing beside certain metrics, and would change the question beside others.

use tieout_catalog::definitions::Format;
use tieout_catalog::names::split_column;
use tieout_catalog::period::Part;
use tieout_catalog::words::tokenize;
use tieout_catalog::{Grain, Period, same_name};

use super::{Clause, OpenPeriod, Step};
use crate::lexicon::{Cue, Hint, Sense, WORDS, is_plural};
use crate::model::expression::Nature;
use crate::model::{Aggregate, Measure};

pub const QUANTIFIERS: [Cue; 6] = [Cue::Quantity, Cue::HowMany, Cue::HowMuch, Cue::Total, Cue::Overall, Cue::Distinct];

impl Clause<'_> {
    pub(super) fn idle_words(&mut self) -> Step {
        let plan = &self.draft.plan;
        let inherited =
            self.last.filter(|_| plan.metrics.is_empty() && !self.draft.has_subject).map(|last| &last.metrics);
        let measures: Vec<_> =
            inherited.unwrap_or(&plan.metrics).iter().filter_map(|name| self.model.measure(name).ok()).collect();
        let aggregates: Vec<_> = measures.iter().flat_map(Measure::aggregates).collect();
        let is_grouped = !self.groups.is_empty() || plan.grain.is_some();
        for index in self.unclaimed(|_| true) {
            let is_idle = match self.sense(index) {
                Some(Sense::Cue(cue)) if QUANTIFIERS.contains(cue) || matches!(cue, Cue::CountAfter | Cue::Average) => {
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
                None => {
                    self.echoes(index, &measures)
                        || self.leads_to_its_value(index, &aggregates)
                        || self.is_usual_verb(index, &measures)
                        || self.is_spelled_out(index)
                }
                _ => false,
            };
            self.claimed[index] = is_idle;
        }
        self.rule_out_lookalikes(&aggregates)
    }

    /// "How many sales" is not the revenue, and "total price" is not the average one.
    fn quantifies(&self, index: usize, measures: &[Measure]) -> bool {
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
        let fits = |measure: &Measure| {
            let aggregate = measure.as_aggregate();
            let (counts, adds_up) =
                (aggregate.is_some_and(Aggregate::is_count), measure.nature >= Nature::Tally || aggregate.is_none());
            match self.cue(index) {
                // A draft does not know money from pieces, but pieces are whole.
                Some(Cue::HowMany | Cue::CountAfter) => {
                    is_near
                        && adds_up
                        && (measure.format() == Format::Integer
                            || measure.format() == Format::Number && !self.catalog.drafted)
                }
                Some(Cue::HowMuch) => !counts || is_singular || self.draft.plan.compare.is_some(),
                Some(Cue::Distinct) => counts && is_near,
                // "Order totals" are amounts.
                Some(Cue::Total) => {
                    adds_up
                        && !(counts
                            && is_singular
                            && place < Some(index)
                            && !WORDS.hints(Hint::Counting, self.items[index - 1].written))
                }
                Some(Cue::Average) => place == Some(index + 1) && aggregate.is_some_and(Aggregate::is_average),
                _ => true,
            }
        };
        let measures = own.as_ref().map_or(measures, std::slice::from_ref);
        !measures.is_empty() && measures.iter().all(fits)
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

    pub(super) fn is_dated_by_joining(&self, aggregates: &[&Aggregate]) -> bool {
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
        } else if is_free && !aggregates.is_empty() && aggregates.iter().all(|aggregate| aggregate.is_level) {
            // The table's last date may lie after `as_of`.
            self.draft.plan.period = Some(Period::Through(Period::This(Grain::Day).into()));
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
        // "Revenue over orders" is a quotient.
        let divides = index > 0 && self.items[index - 1].key == "over";
        !(is_narrowed && is_parent || divides)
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

    /// The verb that goes with a kind of metric: revenue is booked, fees are paid, members are gained.
    fn is_usual_verb(&self, index: usize, measures: &[Measure]) -> bool {
        let word = &self.items[index].key;
        let aggregates: Vec<_> = measures.iter().flat_map(Measure::aggregates).collect();
        let are_all = |hint| {
            measures.iter().all(|measure| self.metric_names(measure.name).iter().any(|name| WORDS.hints(hint, name)))
        };
        // Where rows have a status or a date of payment, the verb may pick some of them.
        let stem = WORDS.stem(word);
        let may_pick_rows = aggregates.iter().any(|aggregate| {
            let time = aggregate.time.map(|time| split_column(time).1).unwrap_or_default();
            let others = aggregate.table.columns.iter().filter(|column| !same_name(&column.name, &time));
            others.map(|column| column.name.to_lowercase()).any(|name| {
                name.contains("status") || name.contains("paid") || name.contains(&stem) && !name.ends_with("id")
            })
        });
        let is_of_money = !aggregates.iter().any(|aggregate| aggregate.is_count())
            && !may_pick_rows
            && (WORDS.hints(Hint::Booking, word) && are_all(Hint::Income)
                || WORDS.hints(Hint::Paying, word) && are_all(Hint::Charge));
        let is_of_joining = WORDS.hints(Hint::Gaining, word) && self.is_dated_by_joining(&aggregates);
        let is_verb = if WORDS.is_past(word) {
            (0..index).any(|index| self.metric_at(index).is_some())
        } else {
            self.has_auxiliary
        };
        let is_governed = self.passes(index.checked_sub(1), |cue| cue.is_preposition() || cue.is_negation());
        !measures.is_empty() && is_verb && !is_governed && (is_of_money || is_of_joining)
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
            .map(|aggregate| aggregate.table)
            .chain(found.iter().filter_map(|found| Some(self.model.attribute(&found.dimension).ok()?.table)))
            .flat_map(|table| &table.columns)
            .filter(|column| column.data_type.is_temporal());
        let is_timed = self.draft.plan.period.is_some() || self.draft.plan.grain.is_some();
        WORDS.is_past(word)
            && found.iter().any(|found| self.dimension_names(&found.dimension).iter().any(says))
            && !(is_timed && dates.any(|column| column.name.to_lowercase().contains(&stem)))
    }
}
