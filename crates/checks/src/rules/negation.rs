//! A "not" in the question must leave something out, and the right thing.

use tieout_messages::say;
use tieout_sql::function::ScalarFunction;
use tieout_types::DataType;

use super::{Remark, Review};
use crate::query::{Days, Filter, Op, Term, Test};
use crate::question::{Cue, Name, Polarity, Standing, Word};

impl Review<'_> {
    pub fn dropped_negation(&self) -> Option<Remark> {
        let positive = self.query.restrictions().filter(|filter| !self.query.has_exclusion && !self.excludes(filter));
        if let Some(text) = positive
            .into_iter()
            .find_map(|filter| filter.texts().into_iter().find(|text| self.was_negated(text, filter)))
        {
            return Some(Remark::Fault(say!(self.language, "checks.asked_leave_out_but", text)));
        }
        // Later sentences of a loose question are as often about the layout: "There should be no duplicates."
        let first_sentence = self.question.demanding_words().next()?.1.sentence;
        let is_binding = |word: &&Word| {
            word.is_negation() && !word.has(&[Cue::OwnPeriod]) && (self.is_strict || word.sentence == first_sentence)
        };
        let spelled = self.spelled_words();
        let words = self.question.demanding_words().filter(|(at, _)| !spelled.iter().any(|place| place.contains(at)));
        let written = &words.map(|(_, word)| word).find(is_binding)?.written;
        // "Not paid" may be a status of its own, and "without tax" a column.
        let may_be_met = self.query.subqueries.is_empty() && !self.loose_words().is_empty();
        (!self.may_leave_out())
            .then(|| self.fault_unless(may_be_met, say!(self.language, "checks.said_but_query_leaves", written)))
    }

    /// Both sides of a share or a comparison need the value, one of them negated.
    pub fn has_twin(&self, filter: &Filter, text: &str) -> bool {
        let is_twin = |other: &Filter| other.negated != filter.negated && other.texts().contains(&text);
        self.query.measures.len() > 1 && self.query.filters.iter().any(is_twin)
    }

    fn was_negated(&self, text: &str, filter: &Filter) -> bool {
        let mut places = self.places_of(text, &filter.subject);
        places.retain(|place| self.question.words[place.start].standing == Standing::Demand);
        !places.is_empty()
            && places.iter().all(|place| self.question.polarity(place) == Polarity::Negated)
            && !self.has_twin(filter, text)
    }

    fn excludes(&self, filter: &Filter) -> bool {
        filter.negated || filter.test == Test::Missing || self.is_complement(filter)
    }

    /// Whether anything in the query could be what a "not" became.
    fn may_leave_out(&self) -> bool {
        let is_negative = |filter: &Filter| {
            let says_no = |text: &&str| self.is_named_flag(text, &filter.subject) || Name::new(text).has_negation();
            self.excludes(filter)
                || matches!(filter.test, Test::Bounded(..) | Test::Against(..) | Test::PartAmong(..))
                || filter.numbers() == [0.0]
                || filter.texts().iter().any(says_no)
        };
        let has_gap = |days: &Days| {
            days.ranges.len() > 1
                || days.ranges.iter().any(|range| range.first.is_none())
                || self.hints(&[Cue::OwnPeriod])
        };
        let shows_both = |group: &Term| {
            group.as_field().is_some_and(|field| {
                field.data_type == DataType::Boolean || !self.is_strict && self.hints(&[Cue::Change])
            })
        };
        self.query.has_exclusion
            || self.query.all_filters().any(is_negative)
            || self.query.periods.iter().any(has_gap)
            || self.query.groups.iter().any(shows_both)
            || self.query.uses(|op| *op == Op::Scalar(ScalarFunction::Subtract))
    }
}
