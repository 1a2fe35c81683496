//! Rows that have something against rows that lack it: an empty cell, or no match in another table.

use tieout_language::Meaning;
use tieout_messages::say;
use tieout_sql::function::{AggregateFunction, ScalarFunction};
use tieout_types::plan::Bound;

use super::Review;
use crate::query::{Field, Filter, Op, Term, Test};
use crate::question::{Cue, Name, Phrase, Word};

impl Review<'_> {
    /// `IS NULL` for "with a coupon", `IS NOT NULL` for "without one", or `discount > 0` for "undiscounted".
    pub fn reversed_presence(&self) -> Option<String> {
        let may_be_complement = self.query.uses(|op| *op == Op::Scalar(ScalarFunction::Subtract))
            || self.query.outputs.iter().filter(|(_, term)| term.is_measured()).count() > 1;
        let is_reversed = |filter: &&Filter| {
            let is_alone =
                self.query.restrictions().filter(|other| other.subject.is_like(&filter.subject)).count() == 1;
            let wanted = filter.subject.as_field().and_then(|field| self.wants_filled(field));
            self.keeps_filled(filter).zip(wanted).is_some_and(|(kept, wanted)| kept != wanted)
                && is_alone
                && !self.is_defined(filter)
                && !(self.say.is_partial(filter) && may_be_complement)
        };
        let condition =
            self.say.filter(self.query.restrictions().filter(|_| !self.query.has_exclusion).find(is_reversed)?);
        Some(say!(self.language, "checks.query_keeps_rows_where_but", condition))
    }

    /// "Orders that used a coupon", with no condition on the coupon.
    pub fn dropped_presence(&self, phrase: &Phrase) -> Option<String> {
        let [verb, article] = self.question.words_before(phrase, 2) else { return None };
        let is_it = |term: &Term| phrase.dimensions().iter().any(|name| self.is_dimension(term, name));
        let is_asked = ["a", "an", "any"].contains(&article.text.as_str())
            && ["use", "with", "have", "has", "had"].contains(&verb.stem.as_str())
            && !phrase.dimensions().is_empty()
            && phrase.table().is_none();
        let is_tested = self.query.all_filters().flat_map(Filter::terms).flat_map(Term::parts).any(is_it)
            || self.query.splits.iter().any(is_it)
            || self.query.measures.iter().flat_map(|measure| &measure.arguments).any(is_it);
        (is_asked && !is_tested).then(|| self.lacks(&phrase.written))
    }

    /// The question is about rows without a match, and an inner join has already dropped them.
    pub fn lost_unmatched(&self) -> Option<String> {
        let seeks_them = |filter: &Filter| match (&filter.subject, &filter.test) {
            _ if filter.negated => false,
            (Term::Field(field), Test::Missing) => self.query.is_joined_on(field),
            (Term::Measure(measure), Test::Among(_)) => {
                measure.function == AggregateFunction::Count
                    && !measure.keys.is_empty()
                    && measure.filters.is_empty()
                    && measure
                        .arguments
                        .iter()
                        .all(|own| own.as_field().is_some_and(|field| Name::new(&field.column).is_identity()))
                    && filter.numbers() == [0.0]
            }
            _ => false,
        };
        let is_one_total = self.query.groups.is_empty() && !self.query.measures.is_empty();
        let is_asked = self.question.demands(&[Cue::Unmatched]).is_some() && !is_one_total
            || self.query.restrictions().any(seeks_them);
        (is_asked && !self.query.joins.is_empty() && !self.query.keeps_unmatched)
            .then(|| say!(self.language, "checks.asked_about_rows_have"))
    }

    /// An amount of zero counts as an empty one, unless the question speaks of the figure itself.
    fn keeps_filled(&self, filter: &Filter) -> Option<bool> {
        match filter.test {
            Test::Missing => Some(filter.negated),
            _ if filter.numbers() != [0.0] || self.gives(0.0) || self.hints(&[Cue::Sign, Cue::Absence]) => None,
            _ if filter.subject.fields().any(|field| Name::new(&field.column).is_identity()) => None,
            Test::Among(_) => Some(filter.negated),
            Test::Bounded(Bound::Above, _) => Some(true),
            _ => None,
        }
    }

    /// `None` unless the question plainly says which.
    fn wants_filled(&self, field: &Field) -> Option<bool> {
        let (words, name) = (&self.question.words, Name::of_column(&field.column, &field.table));
        let subject = Term::Field(field.clone());
        let names_it = |at: usize| {
            let is_dimension = |phrase: &Phrase| {
                phrase.words.contains(&at) && phrase.dimensions().iter().any(|own| self.is_dimension(&subject, own))
            };
            name.suggests(&words[at]) && !words[at].is_small() || self.question.phrases.iter().any(is_dimension)
        };
        let own: Vec<usize> = self.question.demanding_words().map(|(at, _)| at).collect();
        let lacks = |word: &Word| word.is_negation() || word.has(&[Cue::Lack]) || word.is_opposite_of(&field.column);
        match own.iter().copied().filter(|at| lacks(&words[*at])).collect::<Vec<usize>>()[..] {
            [] => (own.iter().any(|at| names_it(*at)) && !self.hints(&[Cue::Unfinished, Cue::Negation, Cue::Lack]))
                .then_some(true),
            [lack] => {
                let is_full = |at: &usize| !words[*at].is_small() || words[*at].has(&[Cue::And]);
                let next = (lack + 1..words.len()).find(is_full);
                let previous = (0..lack).rfind(is_full).filter(|_| words[lack].has(&[Cue::Lack]));
                let is_said =
                    next.into_iter().chain(previous).any(names_it) || words[lack].is_opposite_of(&field.column);
                // "With a coupon, and not cancelled".
                let is_about_a_value =
                    next.is_some_and(|next| matches!(words[next].meanings[..], [Meaning::Value { .. }, ..]));
                if is_said {
                    Some(false)
                } else {
                    (is_about_a_value
                        && own.iter().any(|at| *at < lack && names_it(*at))
                        && !self.hints(&[Cue::Unfinished]))
                    .then_some(true)
                }
            }
            _ => None,
        }
    }
}
