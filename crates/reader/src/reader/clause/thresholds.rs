//! Bounds on a group's figure: "with revenue over 1 million". A bound on single rows is beyond the reader, so the
//! words must make plain that it is the groups that are tested.

use tieout_language::lexicon::{Cue, Hint, WORDS, is_plural};
use tieout_semantic::model::expression::Additivity;
use tieout_types::DataType;
use tieout_types::definitions::Format;
use tieout_types::plan::{Bound, Threshold};

use super::{Clause, Step};

/// What may stand between the groups and the bound that they are tested by.
const LINKS: [Cue; 8] = [Cue::With, Cue::Verb, Cue::Trade, Cue::Which, Cue::Who, Cue::Preposition, Cue::Total, Cue::Of];

type Bounds = Vec<(Bound, Amount)>;

/// A number with its sign or unit, and the items that it takes.
struct Amount {
    value: f64,
    unit: Option<Cue>,
    first: usize,
    last: usize,
}

impl<'a> Clause<'a> {
    pub(super) fn thresholds(&mut self) -> Step {
        let mut tested: Option<(usize, String)> = None;
        for place in self.unclaimed(|index| self.number_at(index).is_some()) {
            let Some((bounds, first, last)) = self.bounds_at(place).filter(|_| !self.claimed[place]) else { continue };
            self.require(!self.bounds_something_else(first, last), first)?;
            // "Above 10 and below 20"
            let continues =
                tested.clone().filter(|(end, _)| *end + 2 == first && self.is(end + 1, &[Cue::And, Cue::But]));
            let named = self.tested_metric(first, last)?;
            let metric = named.or(continues.as_ref().map(|(_, metric)| metric.clone()));
            let metric = metric.map_or_else(|| self.implied_metric(first), Ok)?;
            for (is, amount) in bounds {
                let value = self.raw_value(&amount, &metric)?;
                self.draft.plan.thresholds.push(Threshold { metric: metric.clone(), is, value });
            }
            if let Some((end, _)) = tested {
                self.claim(
                    self.unclaimed(|index| index > end && index < first && self.is(index, &[Cue::And, Cue::But])),
                );
            }
            self.claim(first..=last);
            tested = Some((last, metric));
        }
        if tested.is_some() {
            self.take(&[Cue::Those]);
            return Ok(());
        }
        self.nothing_at_all();
        Ok(())
    }

    /// "Over 90 days" counts days, and "tier 2 or higher" bounds the tier.
    fn bounds_something_else(&self, first: usize, last: usize) -> bool {
        let counts_groups = self.subject == Some(last + 1)
            && self.items[last + 1].is_adjacent
            && !self.is(last, &[Cue::Money, Cue::Percent, Cue::OrMore, Cue::OrLess]);
        let column = self.dimension_at(first.checked_sub(1)).and_then(|name| self.model.attribute(name).ok()?.column);
        let is_number = column.is_some_and(|column| {
            matches!(column.data_type, DataType::Integer | DataType::Number) && !is_plural(&self.items[first - 1].key)
        });
        counts_groups || is_number
    }

    /// "Products with no sales", "with zero units sold"
    fn nothing_at_all(&mut self) {
        let Some(subject) = self.subject.filter(|&subject| self.groups == [subject] && self.draft.plan.grain.is_none())
        else {
            return;
        };
        let link = |index| self.is(index, &[Cue::With, Cue::Verb, Cue::Trade, Cue::Which, Cue::Who]);
        let place = self
            .after(subject, link)
            .filter(|&place| place > subject + 1 && (self.is(place, &[Cue::No]) || self.number_at(place) == Some(0.0)));
        let Some((place, metric)) = place.and_then(|place| Some((place, self.metric_at(place + 1)?))) else { return };
        let is_alone = self.unclaimed(|index| self.metric_at(index).is_some()).len() == 1;
        if is_alone
            && self
                .model
                .measure(metric)
                .is_ok_and(|measure| measure.as_aggregate().is_some() && measure.nature == Additivity::Additive)
        {
            self.draft.plan.thresholds.push(Threshold { metric: metric.clone(), is: Bound::Exactly, value: 0.0 });
            self.claim([place]);
        }
    }

    fn amount_at(&self, place: usize) -> Option<Amount> {
        let value = self.number_at(place)?;
        let first = place.checked_sub(1).filter(|&index| self.is(index, &[Cue::Money])).unwrap_or(place);
        let last = place + usize::from(self.is(place + 1, &[Cue::Money, Cue::Percent, Cue::MeasureWord]));
        let unit = [first, last].into_iter().filter_map(|index| self.cue(index)).find(|cue| *cue != Cue::MeasureWord);
        Some(Amount {
            value: if self.items[first].after_minus || self.items[place].after_minus { -value } else { value },
            unit,
            first,
            last,
        })
    }

    /// The bounds around the number, with the first and last item that they take.
    fn bounds_at(&self, place: usize) -> Option<(Bounds, usize, usize)> {
        let amount = self.amount_at(place)?;
        let (first, last) = (amount.first, amount.last);
        let before = first.checked_sub(1).and_then(|index| self.cue(index));
        let has_opener = matches!(before, Some(Cue::Between | Cue::From));
        let is_range = self.is(last + 1, &[Cue::To]) || before == Some(Cue::Between) && self.is(last + 1, &[Cue::And]);
        if is_range && before.is_none_or(|cue| cue.bound().is_none()) {
            let mut upper = self.amount_at(self.after(last + 1, |index| self.is(index, &[Cue::Money]))?)?;
            upper.unit = upper.unit.or(amount.unit);
            // In "between 1 and 2 million", the 1 is not one.
            let is_whole = upper.value < 1000.0 * amount.value.max(1.0) && amount.value <= upper.value;
            let (end, lower) = (upper.last, Amount { unit: upper.unit, ..amount });
            return is_whole.then(|| {
                (vec![(Bound::AtLeast, lower), (Bound::AtMost, upper)], first - usize::from(has_opener), end)
            });
        }
        let after = self.cue(last + 1).filter(|cue| matches!(cue, Cue::OrMore | Cue::OrLess));
        match (
            before.filter(|cue| !matches!(cue, Cue::OrMore | Cue::OrLess)).and_then(Cue::bound),
            after.and_then(Cue::bound),
        ) {
            (Some(bound), None) => Some((vec![(bound, amount)], first - 1, last)),
            (None, Some(bound)) => Some((vec![(bound, amount)], first, last + 1)),
            _ => None,
        }
    }

    /// The metric beside the bound. It is claimed if another metric is what the question asks for.
    fn tested_metric(&mut self, first: usize, last: usize) -> Step<Option<String>> {
        let after = self
            .after(last, |index| self.is_condition(index) || self.is(index, &[Cue::Of, Cue::Preposition, Cue::Total]));
        let before = self.before(first, |index| {
            self.is(index, &[Cue::Of, Cue::Verb, Cue::Preposition, Cue::CountAfter]) || self.is_period(index)
        });
        let is_free = |place: &usize| self.metric_at(*place).is_some() && !self.claimed[*place];
        let Some(place) =
            before.filter(is_free).filter(|_| after.is_none_or(|after| !is_free(&after))).or(after.filter(is_free))
        else {
            return Ok(None);
        };
        let name = self.metric_at(place).cloned().unwrap_or_default();
        let start = place.min(first);
        let others: Vec<_> = self.unclaimed(|index| index != place && self.metric_at(index).is_some());
        let lead = self.before(start, |index| {
            self.is(index, &LINKS)
                || self.is(index, &[Cue::Only, Cue::Comma, Cue::HowMany, Cue::And, Cue::But])
                || self.is_period(index)
                || self.claimed[index] && !self.groups.contains(&index)
        });
        let is_of_groups = lead.is_some_and(|lead| self.groups.contains(&lead))
            || self.is(lead, &[Cue::Those])
            || !self.draft.plan.thresholds.is_empty();
        let is_subject = self.subject.is_some_and(|subject| subject < start || subject == last + 1);
        let is_fragment = self.last.is_some() && others.is_empty() && self.groups.is_empty() && self.has(&[Cue::Those]);
        self.require(is_of_groups || is_subject || is_fragment, first)?;
        if place < first {
            // "Orders over 100" and, in a draft, "amount over 100" may speak of single rows.
            let says_count = WORDS.hints(Hint::Counting, self.items[place].written)
                || self.is(place.checked_sub(1), &[Cue::HowMany])
                || self.is(place + 1, &[Cue::CountAfter]);
            self.require(!self.counts(&name) || says_count, first)?;
            let is_object =
                self.is(place.checked_sub(1), &[Cue::Preposition, Cue::From, Cue::Of]) && !self.is(lead, &[Cue::Those]);
            // A draft's other names start with "total", "average" or the like.
            let first_word = self.items[place].key.split(' ').next().unwrap_or_default();
            let is_column = self.catalog.drafted && !says_count && WORDS.cues.get(first_word).is_empty();
            self.require(!is_object && !is_column, first)?;
        }
        // In "members with bookings of over 3 slots", it is each booking that has them.
        let stands_between = |&other: &usize| {
            other < start
                && self.subject.is_some_and(|subject| subject < other)
                && self.metric_at(other).is_some_and(|metric| self.counts(metric))
                && (other + 1..start).all(|index| self.is(index, &LINKS))
        };
        self.require(!others.iter().any(stands_between), first)?;
        if !others.is_empty() {
            // In "customers by region with more than 10 orders", it may be the customers who have them.
            let asks_for_count = others
                .iter()
                .filter_map(|&other| self.metric_at(other))
                .any(|other| *other != name && self.counts(other));
            self.require(!asks_for_count || is_subject || self.has(&[Cue::Those]), first)?;
            self.claim([place]);
        }
        Ok(Some(name))
    }

    /// The question's one metric, for "only those above 17 million". Failing that, the one of the plan before.
    fn implied_metric(&self, first: usize) -> Step<String> {
        let named: Vec<_> = (0..self.items.len()).filter_map(|index| self.metric_at(index)).collect();
        let metrics = if named.is_empty() { self.last.iter().flat_map(|last| &last.metrics).collect() } else { named };
        let [metric] = metrics.as_slice() else { return Err(self.stuck(first)) };
        let lead = self.before(first, |index| self.is(index, &LINKS) || self.is_period(index));
        let is_repeated = lead.is_some_and(|lead| {
            self.groups.len() > 1 && self.groups.last() == Some(&lead) && self.draft.plan.by.len() == 1
        });
        let is_plain = self.is(lead, &[Cue::Those])
            || is_repeated
            || !self.counts(metric)
                && (lead.is_none_or(|lead| self.groups.contains(&lead)) || self.is(lead, &[Cue::Only, Cue::Comma]));
        self.require(is_plain, first).map(|()| (*metric).clone())
    }

    /// Nothing is converted, so a sum in euros bounds no figure in dollars.
    fn is_foreign_money(&self, index: usize) -> bool {
        let Some(code) = &self.catalog.definitions.currency else { return false };
        let is = |hint| WORDS.is(hint, &self.items[index].key);
        is(Hint::Dollar) && !code.ends_with('D')
            || is(Hint::Euro) && code != "EUR"
            || is(Hint::Pound) && !code.ends_with('P')
    }

    fn raw_value(&self, amount: &Amount, metric: &str) -> Step<f64> {
        for index in amount.first..=amount.last {
            self.require(!self.is_foreign_money(index), index)?;
        }
        match (amount.unit, self.format_of(metric)) {
            (Some(Cue::Percent), Some(Format::Percent)) => Ok((amount.value * 1e8).round() / 1e10),
            (None, Some(Format::Percent)) if amount.value.abs() < 1.0 => Ok(amount.value),
            (Some(Cue::Percent), _) | (_, Some(Format::Percent)) | (Some(Cue::Money), Some(Format::Integer)) => {
                Err(self.stuck(amount.last))
            }
            _ => Ok(amount.value),
        }
    }
}
