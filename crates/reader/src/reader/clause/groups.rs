//! What the answer is split by.

use tieout_language::lexicon::{Cue, Sense, forms, is_plural};
use tieout_semantic::model::goes_down;
use tieout_types::Grain;

use super::{Clause, Step};

impl<'a> Clause<'a> {
    /// In "product brand" and "customer name", two words name one dimension.
    pub(super) fn qualified_dimensions(&mut self) {
        for index in (1..self.items.len()).rev() {
            let owner = self.table_at(index - 1);
            let is_name = self.is(index, &[Cue::Name]) && self.dimension_at(index - 1).is_some();
            let is_owned =
                owner.zip(self.dimension_at(index)).is_some_and(|(table, dimension)| self.describes(dimension, table));
            let gone = if is_name { index } else { index - 1 };
            if is_name || is_owned && self.items[index].follows_word {
                self.remove(gone);
            }
        }
    }

    /// The table that a noun stands for.
    pub(super) fn table_at(&self, index: usize) -> Option<&'a str> {
        match self.sense(index)? {
            Sense::Table(table) => Some(table),
            Sense::Dimension(name) => {
                let attribute = self.model.attribute(name).ok()?;
                let is_table = self
                    .catalog
                    .schema
                    .tables
                    .iter()
                    .any(|table| forms(&table.name.to_lowercase()).contains(&name.to_lowercase()));
                (is_table
                    || attribute.key.is_some()
                    || attribute.column.is_some_and(|column| column.name.to_lowercase().contains("name")))
                .then_some(attribute.table.name.as_str())
            }
            _ => None,
        }
    }

    /// Whether each row of the table has one value of the dimension.
    pub(super) fn describes(&self, dimension: &str, table: &str) -> bool {
        let route = self
            .model
            .attribute(dimension)
            .and_then(|own| self.model.route(table, &own.table.name, &own.definition.via));
        route.is_ok_and(|route| route.is_some_and(|route| !goes_down(&route)))
    }

    /// Groups that a word such as "by" or "monthly" asks for.
    pub(super) fn cued_groups(&mut self) -> Step {
        for index in 0..self.items.len() {
            match self.cue(index).filter(|_| !self.claimed[index]) {
                Some(Cue::Every(_)) => self.group_by(index)?,
                Some(Cue::By | Cue::Each | Cue::Per) => self.group_list(index)?,
                Some(Cue::Breakdown) if index > 0 && !self.claimed[index - 1] && self.is_group(index - 1) => {
                    self.group_by(index - 1)?
                }
                _ => {}
            }
        }
        if self.take(&[Cue::OverTime]).is_some() && self.draft.plan.grain.is_none() {
            let range = self.draft.plan.period.as_ref().and_then(|period| period.resolve(self.catalog.calendar()).ok());
            let days = range.and_then(|range| Some((range.last? - range.first?).num_days()));
            self.draft.plan.grain = Some(if days.is_some_and(|days| days < 62) { Grain::Day } else { Grain::Month });
        }
        Ok(())
    }

    fn group_list(&mut self, cue: usize) -> Step {
        const LEAD_INS: [Cue; 5] = [Cue::Both, Cue::Each, Cue::All, Cue::Fiscal, Cue::MeasureWord];
        let mut start = cue;
        // "Each low stock product"
        while let Some(member) =
            self.after(start, |index| self.is(index, &LEAD_INS) || start == cue && self.is_adjective(index))
        {
            if self.claimed[member] || !self.is_group(member) {
                break;
            }
            // "Across all regions" is their total, and "by ship mode AIR" may only filter.
            if self.is(cue + 1, &[Cue::All]) && start == cue || self.is(cue, &[Cue::By]) && self.names_one_of(member) {
                break;
            }
            // "Placed by customers in Europe" says who placed them, and "orders by customers in Europe" may.
            if start == cue && self.is(cue, &[Cue::By]) && self.is_narrowed_plural(cue, member) {
                break;
            }
            self.group_by(member)?;
            self.claim((start..member).filter(|&index| !self.is_condition(index)).collect::<Vec<_>>());
            let Some(next) =
                self.after(member, |index| self.is(index, &[Cue::And, Cue::Comma])).filter(|&next| next > member + 1)
            else {
                break;
            };
            if self.names_value_of(next) {
                break;
            }
            start = next - 1;
        }
        if self.claimed[cue] && self.is(cue.checked_sub(1), &[Cue::And]) && self.groups.len() > 1 {
            self.claim([cue - 1]);
        }
        Ok(())
    }

    fn is_narrowed_plural(&self, cue: usize, noun: usize) -> bool {
        let next = self.after(noun, |index| {
            self.passes(index, |cue| cue.is_preposition() || cue.is_negation() || cue == Cue::Verb)
                || self.dimension_at(index).is_some()
        });
        is_plural(&self.items[noun].key) && self.table_at(noun).is_some() && (noun > cue + 1 || self.is_condition(next))
    }

    /// A value or named filter that stands before a dimension, and is not one of that dimension's values.
    fn is_adjective(&self, index: usize) -> bool {
        self.is_condition(index) && self.dimension_at(index + 1).is_some() && !self.has_value_of(index, index + 1)
    }

    fn names_value_of(&self, dimension: usize) -> bool {
        self.has_value_of(dimension + 1, dimension)
    }

    /// "By ship mode AIR or RAIL"
    fn names_one_of(&self, dimension: usize) -> bool {
        self.names_value_of(dimension) && self.is(dimension + 2, &[Cue::Or])
    }

    pub(super) fn has_value_of(&self, values: usize, dimension: usize) -> bool {
        matches!((self.sense(values), self.dimension_at(dimension)), (Some(Sense::Values(found)), Some(name)) if found.iter().any(|found| found.dimension == *name))
    }

    pub(super) fn is_group(&self, index: usize) -> bool {
        self.dimension_at(index).is_some() || self.passes(index, |cue| matches!(cue, Cue::Unit(_)))
    }

    fn group_by(&mut self, index: usize) -> Step {
        match (self.dimension_at(index), self.cue(index)) {
            (Some(dimension), _) if !self.draft.plan.by.contains(dimension) => {
                self.draft.plan.by.push(dimension.clone())
            }
            (_, Some(Cue::Unit(grain) | Cue::Every(grain)))
                if self.draft.plan.grain.is_none_or(|known| known == grain) =>
            {
                self.draft.plan.grain = Some(grain);
                if self.is(index.checked_sub(1), &[Cue::Fiscal]) {
                    self.draft.plan.fiscal = true;
                    self.claim([index - 1]);
                }
            }
            _ => return Err(self.stuck(index)),
        }
        self.groups.push(index);
        self.claim([index]);
        Ok(())
    }

    /// A dimension that no word asked to group by is what the question is about: "which region", "top 5 customers".
    pub(super) fn subject(&mut self) -> Step {
        // "Across all regions" and "all segments except machinery" ask for one total.
        let is_totalled = self.has(&[Cue::Total, Cue::Overall]) || !self.draft.filters.is_empty();
        for place in
            self.unclaimed(|index| index > 1 && self.dimension_at(index).is_some() && self.is(index - 1, &[Cue::All]))
        {
            if self.is(place - 2, &[Cue::By]) || is_totalled && self.passes(place - 2, Cue::is_preposition) {
                self.claim(place - 2..=place);
            }
        }
        // "By region, only regions above a million", "region by region"
        let is_grouped = |index| {
            self.dimension_at(index).is_some_and(|name| self.draft.plan.by.contains(name))
                || self.draft.plan.grain.is_some_and(|grain| self.is(index, &[Cue::Unit(grain)]))
        };
        let repeated = self.unclaimed(|index| {
            is_grouped(index) && self.groups.iter().any(|&group| group < index || group == index + 2)
        });
        self.groups.extend(&repeated);
        self.claim(repeated);
        let places = self.unclaimed(|index| self.is_group(index));
        let Some(&place) = places.first() else { return Ok(()) };
        let is_premodifier = |index| {
            self.is_condition(index)
                || self.number_at(index).is_some()
                || self.is_period(index)
                || self.is(index, &[Cue::MeasureWord, Cue::All, Cue::Fiscal, Cue::Trade, Cue::Verb])
        };
        let lead = self.before(place, is_premodifier);
        // In "revenue from customers with ten orders", the customers only narrow one total.
        let is_object = self.passes(lead, |cue| cue.is_preposition() || cue.is_negation())
            && !(self.is(lead, &[Cue::To]) && self.number_at(lead.and_then(|lead| lead.checked_sub(1))).is_some())
            && !self.is(lead.and_then(|lead| lead.checked_sub(1)), &[Cue::Name]);
        self.require(
            !is_object || self.is(lead, &[Cue::Of]) && !(0..place).any(|index| self.metric_at(index).is_some()),
            place,
        )?;
        self.group_by(place)?;
        self.subject = Some(place);
        self.draft.has_subject = true;
        self.claim(lead.filter(|&lead| self.is(lead, &[Cue::Which, Cue::WhichMany])));
        // "Customers who", "products which", "客户有哪些"
        let asking = self.unclaimed(|index| {
            self.is(index, &[Cue::Who, Cue::List, Cue::Name])
                || index > place && self.is(index, &[Cue::Which, Cue::WhichMany])
                || index == 0 && self.is(0, &[Cue::Which])
        });
        self.claim(asking);
        self.claim(place.checked_sub(1).filter(|&index| self.is(index, &[Cue::MeasureWord])));
        Ok(())
    }
}
