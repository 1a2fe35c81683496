//! Verbs. One is idle where it names what made the rows, and changes the question where it picks some of them or
//! dates them otherwise.

use tieout_language::lexicon::{Cue, Hint, Sense, WORDS, is_plural};
use tieout_semantic::model::expression::Additivity;
use tieout_semantic::model::{BaseMetric, BoundMetric, MetricForm};
use tieout_types::definitions::Format;
use tieout_types::names::split_column;
use tieout_types::words::tokenize;
use tieout_types::{Column, same_name};

use super::{Clause, Item, Step, Stuck};

const VERB: &Sense = &Sense::Cue(Cue::Verb);

/// The past forms that come after the metric's noun: "loans that defaulted", and not "defaulted loans".
pub fn events<'a>(items: &[Item<'a>]) -> Vec<Item<'a>> {
    let after_metric = items.iter().skip_while(|item| !matches!(item.sense, Some(Sense::Metric(_)))).skip(1);
    let followers = after_metric.clone().skip(1).map(|item| item.sense).chain([None]);
    let is_event = |(item, next): &(&Item, Option<&Sense>)| {
        matches!(item.sense, Some(Sense::Values(_) | Sense::Filter(_) | Sense::Cue(Cue::Stop)))
            && WORDS.is_past(&item.key)
            && !matches!(next, Some(Sense::Metric(_) | Sense::Table(_) | Sense::Dimension(_) | Sense::Cue(Cue::Those)))
    };
    after_metric.zip(followers).filter(is_event).map(|(item, _)| item.clone()).collect()
}

impl Clause<'_> {
    /// Gives the sense of a verb to each word that could also be a noun or a value, where it stands as a verb does.
    pub(super) fn mark_verbs(&mut self) {
        for index in (1..self.items.len()).rev() {
            if self.is(index, &[Cue::Add])
                && !self.passes(index - 1, |cue| cue.is_conjunction() || matches!(cue, Cue::Also | Cue::Now))
            {
                self.items[index].sense = Some(const { &Sense::Cue(Cue::Joined) });
            }
            let key = &self.items[index].key;
            let is_one = |hint| WORDS.is_verb(hint, key);
            if !matches!(self.sense(index), None | Some(Sense::Cue(Cue::Edit))) || !self.stands_as_verb(index) {
                continue;
            }
            let has_as = self.items.get(index + 1).is_some_and(|next| next.key == "as");
            let value = self.after(index + usize::from(has_as), |index| self.dimension_at(index).is_some());
            if is_one(Hint::Labelling) && self.is_condition(value) {
                self.items[index].sense = Some(const { &Sense::Cue(Cue::With) });
                if has_as {
                    self.remove(index + 1);
                }
            } else if is_one(Hint::Doing) || is_one(Hint::Amassing) || is_one(Hint::Starting) {
                self.items[index].sense = Some(VERB);
            }
        }
    }

    fn stands_as_verb(&self, index: usize) -> bool {
        let key = &self.items[index].key;
        let has_actor = (0..index).any(|index| {
            self.metric_at(index).is_some() || self.dimension_at(index).is_some() || self.is(index, &[Cue::HowMuch])
        });
        let is_governed = self.passes(index - 1, |cue| {
            cue.is_preposition()
                || cue.is_negation()
                || cue.is_conjunction()
                || matches!(cue, Cue::Only | Cue::By | Cue::Most | Cue::Least)
        });
        // "Did we have order issues" has its verb already.
        let is_only_verb = !self.has(&[Cue::Verb, Cue::Trade, Cue::Joined]);
        let is_inflected = if is_plural(key) {
            self.dimension_at(index - 1).is_some() && self.is(index + 1, &[Cue::Most, Cue::Least]) && is_only_verb
        } else {
            WORDS.is_past(key) || self.has_auxiliary && is_only_verb && !key.ends_with("ing")
        };
        // In "which rep has the most secured loans" it narrows the noun.
        let is_adjective = WORDS.is_past(key)
            && self.metric_at(index + 1).is_some()
            && self.is(index - 1, &[Cue::Verb, Cue::HowMany, Cue::HowMuch, Cue::Total]);
        has_actor && !is_governed && is_inflected && !is_adjective
    }

    pub(super) fn is_idle_verb(&self, index: usize, measures: &[BoundMetric]) -> bool {
        let aggregates: Vec<_> = measures.iter().flat_map(BoundMetric::aggregates).collect();
        let is_known = self.is(index, &[Cue::Verb]) && WORDS.cues.get(&self.items[index].key).contains(VERB);
        if is_known {
            return !self.names_another_column(index, &aggregates) && !self.names_another_figure(index, measures);
        }
        self.is(index, &[Cue::Verb]) && self.makes_the_rows(index, &aggregates)
            || self.echoes(index, measures)
            || self.leads_to_its_value(index, &aggregates)
            || self.is_usual_verb(index, measures)
    }

    /// The seats that we "got in May" are not May's seats, and revenue "collected" may be the cash.
    fn names_another_figure(&self, index: usize, measures: &[BoundMetric]) -> bool {
        let verb = &self.items[index].key;
        let is_timed = self.draft.plan.period.is_some() || self.draft.plan.grain.is_some();
        let has_level = measures.iter().flat_map(BoundMetric::aggregates).any(|aggregate| aggregate.is_level);
        let is_cash = |metric: &str| self.metric_names(metric).iter().any(|name| WORDS.hints(Hint::Cash, name));
        let is_money = |metric: &str| self.format_of(metric) == Some(Format::Currency);
        let has_cash = self.catalog.definitions.metrics.keys().any(|metric| is_money(metric) && is_cash(metric));
        is_timed && has_level && WORDS.hints(Hint::Flowing, verb)
            || has_cash
                && WORDS.is(Hint::Cashing, verb)
                && measures.iter().any(|measure| is_money(measure.name) && !is_cash(measure.name))
    }

    /// "How many loans did we issue", where nothing else in the table goes by that word.
    fn makes_the_rows(&self, index: usize, aggregates: &[&BaseMetric]) -> bool {
        let word = &self.items[index].key;
        let stem = WORDS.stem(word);
        let is_timed = self.draft.plan.period.is_some() || self.draft.plan.grain.is_some();
        let is_starting = WORDS.is_verb(Hint::Starting, word);
        let fits = |aggregate: &&BaseMetric| {
            let own_time =
                self.catalog.definitions.table(&aggregate.table.name).and_then(|table| table.time.as_deref());
            let is_dated_as_made = aggregate.time.is_some()
                && !aggregate.is_level
                && own_time.is_none_or(|own| Some(own) == aggregate.time);
            let is_rival = |column: &Column| {
                column.name.to_lowercase().contains(&stem) || is_starting && column.data_type.is_temporal()
            };
            let may_pick_rows =
                WORDS.is_verb(Hint::Amassing, word) && aggregate.is_count() && aggregate.nature == Additivity::Additive;
            is_dated_as_made && !may_pick_rows && !other_columns(aggregate).any(is_rival)
        };
        !aggregates.is_empty()
            && (!is_starting || is_timed && aggregates.iter().all(|aggregate| aggregate.is_count()))
            && aggregates.iter().all(fits)
    }

    /// "Loans that defaulted in May" are not May's loans that have defaulted since.
    pub(super) fn rule_out_other_dates(&self, aggregates: &[&BaseMetric]) -> Step {
        let is_timed = self.draft.plan.period.is_some() || self.draft.plan.grain.is_some();
        let has_own_date = |event: &&Item| {
            let stem = WORDS.stem(&event.key);
            let is_its_date = |name: &str| name.to_lowercase().contains(&stem);
            let is_stage = matches!(event.sense, Some(Sense::Values(_))) && WORDS.is(Hint::Stage, &event.key);
            aggregates.iter().any(|aggregate| {
                let has_other =
                    other_columns(aggregate).any(|column| column.data_type.is_temporal() && is_its_date(&column.name));
                !aggregate.time.is_some_and(is_its_date) && (has_other || is_stage)
            })
        };
        self.events
            .iter()
            .filter(|_| is_timed)
            .find(has_own_date)
            .map_or(Ok(()), |event| Err(Stuck(event.written.into())))
    }

    /// The verb says which of several counts a bare noun is: customers who "signed up", or who "placed orders".
    pub(super) fn says_which_count(&self, measures: &[BoundMetric]) -> bool {
        let [measure] = measures else { return false };
        let Some(aggregate) = measure.as_aggregate().filter(|aggregate| aggregate.is_count()) else { return false };
        let condition = aggregate.condition.unwrap_or_default().to_lowercase();
        let only_leaves_out =
            condition.is_empty() || condition.split(" and ").all(|test| test.contains("<>") || test.contains("!="));
        let has_own_rows = (0..self.items.len()).any(|index| {
            self.is(index, &[Cue::Verb])
                && matches!(self.sense(index + 1), Some(Sense::Table(table)) if same_name(table, &aggregate.table.name))
        });
        let counts_actors = aggregate.nature == Additivity::Tally && matches!(aggregate.form, MetricForm::Rows(_));
        // "Accounts that cancelled" are those with a date of cancelling.
        let is_by_date = aggregate.time.is_some_and(|time| {
            let says_it = |item: &Item| {
                item.sense.is_none() && WORDS.is_past(&item.key) && time.to_lowercase().contains(&WORDS.stem(&item.key))
            };
            condition == format!("{} is not null", time.to_lowercase()) && self.items.iter().any(says_it)
        });
        is_by_date && aggregate.nature == Additivity::Additive
            || only_leaves_out
                && (self.has(&[Cue::Joined]) && aggregate.nature == Additivity::Additive
                    || counts_actors && (has_own_rows || self.has(&[Cue::Trade])))
    }

    /// "Units received" are not the units sold where the table has a receipt date.
    fn names_another_column(&self, index: usize, aggregates: &[&BaseMetric]) -> bool {
        let verb = &self.items[index].key;
        verb.len() > 5
            && verb.is_ascii()
            && aggregates.iter().any(|aggregate| {
                let mut dates = other_columns(aggregate).filter(|column| column.data_type.is_temporal());
                dates.any(|column| column.name.to_lowercase().contains(&verb[..5]))
            })
    }

    pub(super) fn is_of_trade(&self, measure: &BoundMetric) -> bool {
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

    pub(super) fn is_dated_by_joining(&self, aggregates: &[&BaseMetric]) -> bool {
        let is_joining = |time: &str| WORDS.hints_within(Hint::Joining, &split_column(time).1);
        !aggregates.is_empty()
            && aggregates.iter().all(|aggregate| aggregate.is_count() && aggregate.time.is_some_and(is_joining))
    }

    /// A verb that the definition already says: "how many slots were booked", "members who joined in 2012".
    fn echoes(&self, index: usize, measures: &[BoundMetric]) -> bool {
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
    fn is_usual_verb(&self, index: usize, measures: &[BoundMetric]) -> bool {
        let word = &self.items[index].key;
        let aggregates: Vec<_> = measures.iter().flat_map(BoundMetric::aggregates).collect();
        let are_all = |hint| {
            measures.iter().all(|measure| self.metric_names(measure.name).iter().any(|name| WORDS.hints(hint, name)))
        };
        // Where rows have a status or a date of payment, the verb may pick some of them.
        let stem = WORDS.stem(word);
        let may_pick_rows = aggregates.iter().any(|aggregate| {
            other_columns(aggregate).map(|column| column.name.to_lowercase()).any(|name| {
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

    /// A verb that only says which dimension the value is of: "paid by card", where that is a payment method.
    fn leads_to_its_value(&self, index: usize, aggregates: &[&BaseMetric]) -> bool {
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

/// The columns of the aggregate's table, but for the one that it is dated by.
fn other_columns<'a>(aggregate: &BaseMetric<'a>) -> impl Iterator<Item = &'a Column> {
    let time = aggregate.time.map(|time| split_column(time).1).unwrap_or_default();
    aggregate.table.columns.iter().filter(move |column| !same_name(&column.name, &time))
}
