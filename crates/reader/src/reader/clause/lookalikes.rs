//! Questions in which every word has a place, and which may still ask for something that the plan does not say.

use tieout_language::lexicon::{Cue, Hint, Sense, WORDS, forms, key};
use tieout_semantic::model::expression::Additivity;
use tieout_semantic::model::{BaseMetric, goes_down};
use tieout_sql::quote_text;
use tieout_types::names::split_column;
use tieout_types::period::Year;
use tieout_types::plan::Comparison;
use tieout_types::words::tokenize;
use tieout_types::{Grain, Period, Table, same_name};

use super::{Clause, OpenFilter, Step, Stuck, fits_one};

impl Clause<'_> {
    pub(super) fn rule_out_lookalikes(&self, aggregates: &[&BaseMetric]) -> Step {
        let plan = &self.draft.plan;
        // "December by year" wants every December.
        if let (Some(Period::Part(_, Year::Unsaid)), Some(Grain::Year)) = (&plan.period, plan.grain) {
            return Err(self.stuck(self.groups[0]));
        }
        // "Suppliers per country" wants a count.
        if let Some(subject) = self.subject.filter(|_| aggregates.is_empty()) {
            self.require(plan.by.len() <= 1, subject)?;
        }
        self.rule_out_ranks_of_one()?;
        self.rule_out_undated_conditions(aggregates)?;
        // What a balance gained "this year" is measured from the year's start, and not from the same day last year.
        if let Some(period) = (0..self.items.len()).find(|&index| self.is_period(index)) {
            let is_within = self.movement.is_some()
                && plan.grain.is_none()
                && matches!(plan.period, Some(Period::This(Grain::Quarter | Grain::Year)))
                && plan.compare == Some(Comparison::PreviousPeriod)
                && !self.has(&[Cue::Compare, Cue::PreviousPeriod]);
            self.require(!(is_within && aggregates.iter().any(|aggregate| aggregate.is_level)), period)?;
        }
        // Balances "in May and June together" would be June's alone.
        if let Some(second) = (0..self.items.len()).filter(|&index| self.is_period(index)).nth(1) {
            let is_merged = plan.grain.is_none() && plan.compare.is_none() && self.draft.open_period.is_none();
            self.require(!(is_merged && aggregates.iter().any(|aggregate| aggregate.is_level)), second)?;
        }
        let counts_members =
            aggregates.iter().any(|aggregate| aggregate.is_count() && aggregate.nature == Additivity::Tally);
        let all_add_up = aggregates.iter().all(|aggregate| aggregate.nature >= Additivity::Tally);
        for index in 0..self.items.len() {
            // A customer "without urgent orders", or "with only urgent orders", is judged on all of their rows.
            let follows_link = self.is(index.checked_sub(1), &[Cue::With, Cue::Verb, Cue::Trade, Cue::Who]);
            let denies_deed = self.is(index, &[Cue::Not]) && self.is(index + 1, &[Cue::Verb, Cue::Trade, Cue::With]);
            let is_sole_way = self.is(index, &[Cue::Only])
                && counts_members
                && self.metric_at(index.checked_sub(1)).is_some()
                && self.is(index + 1, &[Cue::Preposition, Cue::By])
                && self.is_condition(index + 2);
            if self.is(index, &[Cue::Without])
                || denies_deed
                || is_sole_way
                || self.is(index, &[Cue::Only, Cue::All]) && follows_link
            {
                self.require(!counts_members && self.subject.is_none(), index)?;
            }
            // "How many members did we have in March" does not ask how many joined then.
            if let Some(metric) =
                self.metric_at(index).filter(|_| plan.period.is_some() && self.is_dated_by_joining(aggregates))
            {
                let is_own_name = self
                    .metric_names(metric)
                    .iter()
                    .any(|name| forms(&key(&tokenize(name))).contains(&self.items[index].key));
                self.require(is_own_name || self.has(&[Cue::Joined]) || !self.is_table_name(index), index)?;
                self.require(!self.may_mean_all_on_roll(aggregates), index)?;
            }
            self.require(!self.may_date_its_noun(index, aggregates), index)?;
            // In a draft, "average amount per month" may be the average of the months' totals.
            // So may "average quantity per order" be that of the orders' totals.
            let is_part = self.passes(index + 1, |cue| matches!(cue, Cue::Unit(_))) || self.is_bare_id(index + 1);
            if self.is(index, &[Cue::Per]) && is_part {
                self.require(!self.catalog.drafted || all_add_up, index)?;
            }
        }
        let is_doubtful = |filter: &&OpenFilter| {
            let is_merged = filter.options.iter().all(|option| !option.exclude && !plan.by.contains(&option.dimension));
            // Those who "bought online and by phone" may have done both.
            let is_done = filter.options.iter().all(|option| {
                let table = self.model.attribute(&option.dimension).map(|attribute| attribute.table);
                table.is_ok_and(|table| aggregates.iter().any(|aggregate| aggregate.table == table))
            });
            filter.says_and
                && is_merged
                && counts_members
                && (is_done && self.has(&[Cue::Verb, Cue::With]) || self.has(&[Cue::Trade]))
                || aggregates
                    .iter()
                    .any(|aggregate| self.may_mean_every_line(filter, aggregate) || leaves_out(aggregate, filter))
        };
        self.draft.filters.iter().find(is_doubtful).map_or(Ok(()), |filter| Err(Stuck(filter.written.clone())))
    }

    /// "Is Ford the top make?" and "Was May our best month?" do not ask to rank one thing against itself.
    fn rule_out_ranks_of_one(&self) -> Step {
        let plan = &self.draft.plan;
        let (Some(rank), Some(&group)) = (&plan.rank, self.groups.first()) else { return Ok(()) };
        let is_pinned = |filter: &OpenFilter| {
            filter
                .options
                .iter()
                .any(|option| !option.exclude && option.values.len() == 1 && plan.by.contains(&option.dimension))
        };
        let range = plan.period.as_ref().and_then(|period| period.resolve(self.catalog.calendar()).ok());
        let is_one_step =
            plan.by.is_empty() && range.zip(plan.grain).is_some_and(|(range, grain)| fits_one(range, grain));
        // "The top rep in May vs June" may want each month's own.
        let wants_two =
            rank.count == Some(1) && plan.rank_change.is_none() && matches!(plan.compare, Some(Comparison::With(_)));
        self.require(
            !(is_one_step || wants_two || plan.by.len() == 1 && self.draft.filters.iter().any(is_pinned)),
            group,
        )
    }

    /// A condition on the many side holds if it ever did. So loans "past due in March" would be those made in March,
    /// and borrowers who "are past due" would be those who once were.
    fn rule_out_undated_conditions(&self, aggregates: &[&BaseMetric]) -> Step {
        let definitions = &self.catalog.definitions;
        let is_timed = self.draft.plan.period.is_some() || self.draft.plan.grain.is_some();
        let has_own_dates = |table: &Table| {
            let time = definitions.table(&table.name).and_then(|own| own.time.as_deref());
            let is_dated =
                time.is_some_and(|time| split_column(time).0.is_none_or(|owner| same_name(&owner, &table.name)));
            let measures = definitions.metrics.keys().filter_map(|name| self.model.measure(name).ok());
            let mut levels = measures.filter_map(|measure| {
                measure
                    .as_aggregate()
                    .filter(|aggregate| aggregate.is_level)
                    .map(|aggregate| aggregate.table.name.clone())
            });
            is_dated && (is_timed || levels.any(|name| name == table.name))
        };
        let is_undated = |table: &Table| {
            aggregates.iter().any(|aggregate| {
                let route = self.model.route(&aggregate.table.name, &table.name, &[]);
                route.is_ok_and(|route| route.is_some_and(|route| goes_down(&route)))
            }) && has_own_dates(table)
        };
        for index in 0..self.items.len() {
            let is_doubtful = match self.sense(index) {
                Some(Sense::Filter(name)) => self
                    .model
                    .filter(name)
                    .and_then(|(_, filter)| self.model.filter_table(filter))
                    .is_ok_and(is_undated),
                Some(Sense::Values(found)) => found
                    .iter()
                    .all(|found| self.model.attribute(&found.dimension).is_ok_and(|own| is_undated(own.table))),
                _ => false,
            };
            self.require(!is_doubtful, index)?;
        }
        Ok(())
    }

    /// A draft dates customers by the day that each signed up, which "customers in March" does not ask about.
    fn may_mean_all_on_roll(&self, aggregates: &[&BaseMetric]) -> bool {
        let is_roll = |aggregate: &&BaseMetric| {
            aggregate.time.is_some_and(|time| WORDS.hints_within(Hint::Enlisting, time))
                && !WORDS.hints_within(Hint::Enlisting, &aggregate.table.name)
        };
        let says_joining = self.has(&[Cue::Joined]) || self.items.iter().any(|item| WORDS.is(Hint::Gaining, &item.key));
        self.catalog.drafted && self.draft.plan.grain.is_none() && !says_joining && aggregates.iter().all(is_roll)
    }

    /// A dimension that has only an id to show for each member.
    fn is_bare_id(&self, index: usize) -> bool {
        let column = self.dimension_at(index).and_then(|name| self.model.attribute(name).ok()?.column);
        column
            .is_some_and(|column| tokenize(&column.name.replace('_', " ")).last().is_some_and(|word| word.text == "id"))
    }

    fn is_table_name(&self, index: usize) -> bool {
        self.catalog.schema.tables.iter().any(|table| self.spells(index, table))
    }

    fn spells(&self, index: usize, table: &Table) -> bool {
        forms(&key(&tokenize(&table.name))).contains(&self.items[index].key)
    }

    /// "2022 cars" may be of that model year, and "July members" may have joined in July.
    fn may_date_its_noun(&self, period: usize, aggregates: &[&BaseMetric]) -> bool {
        let noun = period + 1;
        if !self.is_period(period) || noun == self.items.len() || !self.items[noun].follows_word {
            return false;
        }
        let definitions = &self.catalog.definitions;
        let is_about = |table: &Table| {
            self.spells(noun, table)
                || self
                    .candidates(noun)
                    .iter()
                    .any(|found| self.model.attribute(&found.dimension).is_ok_and(|own| own.table.name == table.name))
        };
        let mut years = definitions.dimensions.keys().filter(|name| self.is_year(name));
        let has_own_year = self.items[period].key.parse::<u16>().is_ok()
            && years.any(|name| self.model.attribute(name).is_ok_and(|year| is_about(year.table)));
        let has_own_time = |table: &Table| {
            definitions.table(&table.name).is_some_and(|own| own.time.is_some())
                && aggregates.iter().any(|aggregate| aggregate.table.name != table.name)
        };
        let mut named = self.catalog.schema.tables.iter().filter(|table| self.spells(noun, table));
        has_own_year || self.is_condition(noun) && named.any(has_own_time)
    }

    fn is_year(&self, dimension: &str) -> bool {
        self.dimension_names(dimension).iter().any(|name| WORDS.hints(Hint::Vintage, name))
    }

    /// An order has many lines, so "with air and rail" or "only by air" may speak of all of them together.
    fn may_mean_every_line(&self, filter: &OpenFilter, aggregate: &BaseMetric) -> bool {
        let is_on_many_side = filter.options.iter().all(|option| {
            !self.draft.plan.by.contains(&option.dimension) && !self.describes(&option.dimension, &aggregate.table.name)
        });
        aggregate.is_count() && is_on_many_side && (filter.says_and || self.has(&[Cue::Only, Cue::All]))
    }
}

/// A metric that leaves out cancelled orders is no way to count them.
fn leaves_out(aggregate: &BaseMetric, filter: &OpenFilter) -> bool {
    let condition = aggregate.condition.unwrap_or_default().to_lowercase();
    let barred: Vec<_> =
        condition.split(" and ").filter(|test| ["<>", "!=", "not in"].iter().any(|sign| test.contains(sign))).collect();
    let mut wanted = filter.options.iter().filter(|option| !option.exclude).flat_map(|option| &option.values);
    wanted.any(|value| barred.iter().any(|test| test.contains(&quote_text(&value.to_lowercase()))))
}
