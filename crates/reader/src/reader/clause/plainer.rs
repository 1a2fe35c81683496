//! Turns roundabout wording into the plain wording that the later passes know. Nothing is claimed yet.

use tieout_language::lexicon::{Cue, Hint, Sense, WORDS, is_plural};
use tieout_types::definitions::Format;

use super::Clause;

const BY: &Sense = &Sense::Cue(Cue::By);
const COMPARE: &Sense = &Sense::Cue(Cue::Compare);
const SEPARATELY: &Sense = &Sense::Cue(Cue::Separately);

impl Clause<'_> {
    pub(super) fn put_plainly(&mut self) {
        for index in (0..self.items.len()).rev() {
            if index >= self.items.len() {
                continue;
            }
            if self.is_spare(index) {
                self.remove(index);
            } else {
                self.drop_repeat(index);
                self.drop_count_of_values(index);
            }
        }
        (0..self.items.len()).rev().for_each(|index| self.reword(index));
    }

    pub(super) fn remove(&mut self, index: usize) {
        self.items.remove(index);
        self.claimed.remove(index);
        self.groups.iter_mut().filter(|place| **place > index).for_each(|place| *place -= 1);
    }

    fn is_spare(&self, index: usize) -> bool {
        let previous = index.checked_sub(1);
        let follows = |test: &dyn Fn(usize) -> bool| (0..index).any(test);
        match self.sense(index) {
            // A kind of channel is a channel, but a kind of customer is no customer.
            Some(Sense::Cue(Cue::Kind)) => self
                .dimension_at(index + 1)
                .is_some_and(|name| self.dimension_names(name).iter().any(|name| WORDS.hints(Hint::Classifying, name))),
            Some(Sense::Cue(Cue::Suffix)) => previous.is_some_and(|previous| !self.candidates(previous).is_empty()),
            Some(Sense::Cue(Cue::They)) => follows(&|index| self.dimension_at(index).is_some()),
            // "Revenue in May, and how does it compare with April?"
            Some(Sense::Cue(Cue::It)) => {
                follows(&|index| self.metric_at(index).is_some())
                    && (self.is(index + 1, &[Cue::Compare]) || self.is(previous, &[Cue::Compare, Cue::Sorted]))
            }
            // "Which channel led, and by how much" asks for a gap, which "and how much" does not.
            Some(Sense::Cue(Cue::And)) => {
                index + 2 == self.items.len()
                    && self.is(index + 1, &[Cue::HowMuch, Cue::HowMany])
                    && self.items[index + 1].key.split(' ').count() == 2
            }
            None | Some(Sense::LikelyMetric(_)) => self.only_pads_metric(index),
            _ => false,
        }
    }

    /// "The value of refunds", "order volume", "sales performance"
    fn only_pads_metric(&self, index: usize) -> bool {
        let named = |place: Option<usize>| match self.sense(place?)? {
            Sense::Metric(name) => Some(name),
            _ => None,
        };
        let before = named(index.checked_sub(1));
        let beside = before.or(named(Some(index + 2).filter(|_| self.is(index + 1, &[Cue::Of]))));
        let is = |hint| WORDS.is(hint, &self.items[index].key);
        // "Order value" is no count, and "sales volume" is no sum of money.
        is(Hint::Worth) && beside.is_some_and(|name| self.format_of(name) == Some(Format::Currency))
            || is(Hint::Volume) && beside.is_some_and(|name| self.counts(name))
            || is(Hint::Result) && before.is_some_and(|name| !self.counts(name))
    }

    /// "Web orders vs phone orders", "May revenue vs June revenue", "web revenue as a share of total revenue"
    fn drop_repeat(&mut self, second: usize) {
        let is_noun = matches!(self.sense(second), Some(Sense::Metric(_) | Sense::Table(_) | Sense::Dimension(_)));
        let Some(first) = (0..second).rfind(|&index| is_noun && self.sense(index) == self.sense(second)) else {
            return;
        };
        let is_metric = self.metric_at(second).is_some();
        let is_value = |index: usize| !self.candidates(index).is_empty();
        if second == first + 3 && first > 0 && is_value(first - 1) && is_value(first + 2) {
            if self.is(first + 1, &[Cue::Compare, Cue::Or, Cue::And]) && self.dimension_at(first).is_none() {
                // Each value has the metric's name to itself, and so a figure to itself.
                if is_metric && self.is(first + 1, &[Cue::And]) && !self.has(&[Cue::Total, Cue::Overall]) {
                    self.items[first + 1].sense = Some(COMPARE);
                }
                self.remove(first);
            }
            return;
        }
        let Some(link) = (first..second).find(|&index| self.is(index, &[Cue::Compare, Cue::Share, Cue::ShareOfTotal]))
        else {
            return;
        };
        let count = |range: std::ops::Range<usize>| range.filter(|&index| self.is_condition(index)).count();
        let (before, after) = (count(0..link), count(link..self.items.len()));
        let periods = (0..self.items.len()).filter(|&index| self.is_period(index)).count();
        // A condition on one side alone would be lost, or would spread to the other.
        let is_alike = if self.is(link, &[Cue::Compare]) {
            before + after == 0 || before == 1 && after == 1 && periods <= 1
        } else {
            after == 0 && (link + 1..second).all(|index| self.is(index, &[Cue::Total, Cue::Overall, Cue::All]))
        };
        if is_metric && is_alike {
            self.remove(second);
        }
    }

    /// 杭州、上海两个城市
    fn drop_count_of_values(&mut self, index: usize) {
        let is_counted =
            self.is(index + 1, &[Cue::MeasureWord]) && index > 0 && self.has_value_of(index - 1, index + 2);
        let listed = (0..index).rev().filter(|&index| !self.passes(index, Cue::is_conjunction));
        let count = listed.take_while(|&value| self.has_value_of(value, index + 2)).count();
        if is_counted && self.number_at(index) == Some(count as f64) {
            self.remove(index + 1);
            self.remove(index);
        }
    }

    /// Other ways to say "by", "separately" and "at least".
    fn reword(&mut self, index: usize) {
        let next = index + 1;
        let is_split = self.has(&[Cue::Breakdown]);
        match self.cue(index) {
            // "Split between channels", "break it into quarters"
            Some(Cue::Between | Cue::To | Cue::Preposition)
                if is_split
                    && self.is_group(next)
                    && is_plural(&self.items[next].key)
                    && (self.cue(index) != Some(Cue::Preposition)
                        || self.is(index.checked_sub(1), &[Cue::Breakdown]))
                    && !self.is_condition(next + 2) =>
            {
                self.items[index].sense = Some(BY);
            }
            Some(Cue::Between)
                if self.is_condition(next)
                    && (is_split || self.has(&[Cue::Compare]) || index == 0 && self.has(&[Cue::More, Cue::Less])) =>
            {
                self.items[index].sense = Some(SEPARATELY);
            }
            // "For all channels, listed separately"
            Some(Cue::All) if self.is_group(next) && self.has(&[Cue::Separately]) => self.items[index].sense = Some(BY),
            // "3 orders or more"
            Some(Cue::OrMore | Cue::OrLess)
                if index > 1 && self.metric_at(index - 1).is_some() && self.number_at(index - 2).is_some() =>
            {
                self.items.swap(index - 1, index);
            }
            // "For web and phone each", "and the revenue of each"
            Some(Cue::Each) if next == self.items.len() && index > 0 => {
                self.items[index].sense = Some(SEPARATELY);
                if self.is(index - 1, &[Cue::Of, Cue::Preposition]) {
                    self.remove(index - 1);
                    if let Some(metric) = index.checked_sub(2).filter(|&place| self.metric_at(place).is_some()) {
                        self.items[metric].is_owned = true;
                    }
                }
            }
            Some(Cue::Each)
                if self.is_period(next) && self.is(next + 1, &[Cue::And, Cue::Comma]) && self.is_period(next + 2) =>
            {
                self.items[index].sense = Some(SEPARATELY);
            }
            _ => {}
        }
    }
}
