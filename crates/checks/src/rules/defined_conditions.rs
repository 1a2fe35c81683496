//! Conditions that come from the definitions: a metric's `where`, a named filter, a computed dimension, or the notes.

use std::ops::Range;

use tieout_language::Meaning;
use tieout_messages::say;
use tieout_types::plan::Bound;
use tieout_types::same_name;

use super::Review;
use crate::defined::Metric;
use crate::query::{Filter, Op, Term, Test};
use crate::question::{Phrase, Polarity};

/// What makes a sentence of the notes a rule for every query.
const RULE_WORDS: [&str; 9] = ["always", "never", "exclude", "ignore", "leave out", "only", "排除", "不计", "始终"];

/// A rule with one of these is no reason to keep only the value that it names.
const BARRING_WORDS: [&str; 8] = ["never", "exclude", "ignore", "leave out", "only whe", "only if", "排除", "不计"];

impl Review<'_> {
    /// The filter is part of something that the conversation names.
    pub fn is_defined(&self, filter: &Filter) -> bool {
        let is_own_or_opposite = |condition: &Filter| {
            condition.subject.is_like(&filter.subject)
                && (condition.numbers(), condition.texts()) == (filter.numbers(), filter.texts())
        };
        let in_metric =
            |name: &str| self.defined.metric(name).is_some_and(|metric| self.is_condition_of(metric, filter));
        let in_meaning = |meaning: &Meaning| match meaning {
            Meaning::Metric(name) => in_metric(name),
            Meaning::Filter(name) => self.defined.filter(name).iter().any(is_own_or_opposite),
            Meaning::Dimension(name) if self.metrics.is_empty() => self
                .defined
                .dimension(name)
                .and_then(|dimension| dimension.definition.rank_by.as_deref())
                .is_some_and(in_metric),
            _ => false,
        };
        self.question.meanings().any(in_meaning)
            || self.defined.dimensions.iter().any(|dimension| self.selects_named_label(filter, &dimension.term))
    }

    /// As it is written, or in pieces, or as the list of the values that it allows.
    pub fn is_condition_of(&self, metric: &Metric, filter: &Filter) -> bool {
        metric.conditions().any(|condition| {
            condition.is_like(filter)
                || filter.negated && condition.implies(filter)
                || condition.negated && filter.implies(condition) && self.lists_all_but(filter, &condition.texts())
        })
    }

    /// The filter takes a branch of a dimension's CASE, or passes over one, to reach a label that was asked for.
    fn selects_named_label(&self, filter: &Filter, dimension: &Term) -> bool {
        let Term::Call(Op::Case, operands) = dimension else { return false };
        let is_named = |labels: &[Term], unless: Polarity| {
            let mut places = labels.iter().filter_map(Term::as_text).flat_map(|text| self.places_of(text, dimension));
            // A note may name two labels in one sentence, which makes neither a word for the other.
            let is_rival = |place: &Range<usize>| {
                let others = operands.iter().filter(|other| !labels.contains(other)).filter_map(Term::as_text);
                others.flat_map(|text| self.spelled(text)).any(|other| other == *place)
            };
            places.any(|place| self.question.polarity(&place) != unless && !is_rival(&place))
        };
        (0..operands.len() - 1).step_by(2).any(|at| {
            let (own, later) = (&operands[at + 1..at + 2], &operands[at + 2..]);
            [(false, own, later), (true, later, own)].into_iter().any(|(negated, kept, left_out)| {
                Filter::all_in(&operands[at], negated).iter().any(|condition| condition.is_like(filter))
                    && (is_named(kept, Polarity::Negated) || is_named(left_out, Polarity::Plain))
            })
        })
    }

    /// A note such as "Always leave out orders with status test" stands behind the filter.
    pub fn is_house_rule(&self, filter: &Filter) -> bool {
        let notes = self.defined.catalog.definitions.notes.as_deref().unwrap_or_default().to_lowercase();
        let mut wanted = filter.texts();
        let keeps_value = !wanted.is_empty() && !filter.negated;
        if wanted.is_empty() {
            wanted.extend(filter.subject.fields().map(|field| field.column.as_str()));
        }
        let spaced = |text: &str| {
            format!(" {} ", text.to_lowercase().replace(|c: char| c.is_ascii_punctuation() && c != '_', " "))
        };
        let mut rules = notes
            .split(['.', ';', '\n', '。'])
            .filter(|sentence| RULE_WORDS.iter().any(|word| sentence.contains(word)))
            .filter(|sentence| !keeps_value || !BARRING_WORDS.iter().any(|word| sentence.contains(word)));
        !wanted.is_empty()
            && rules.any(|rule| wanted.iter().all(|text| text.len() > 1 && spaced(rule).contains(&spaced(text))))
    }

    pub fn is_named_filter_asked(&self, name: &str, negated: bool) -> bool {
        let is_it = |meaning: &Meaning| matches!(meaning, Meaning::Filter(own) if same_name(own, name));
        let mut phrases = self.question.phrases.iter().filter(|phrase| phrase.meanings.iter().any(is_it));
        phrases.any(|phrase| !negated || self.question.polarity(&phrase.words) != Polarity::Plain)
    }

    /// "Customers with a cancelled order" asks for no count, but still for the rows that the count's name stands for.
    pub fn dropped_count_condition(&self, phrase: &Phrase) -> Option<String> {
        let [Meaning::Metric(name)] = &phrase.meanings[..] else { return None };
        let is_judged = self.named_metrics().any(|metric| metric.name == name);
        let is_met = |condition: &Filter| self.query.all_filters().any(|filter| filter.implies(condition));
        (!is_judged && !self.defined.metric(name)?.conditions().all(is_met)).then(|| self.lacks(&phrase.written))
    }

    pub fn dropped_named_filter(&self, phrase: &Phrase) -> Option<String> {
        let [Meaning::Filter(name)] = &phrase.meanings[..] else { return None };
        let polarity = self.question.polarity(&phrase.words);
        let applies = |filter: &Filter, condition: &Filter| match polarity {
            Polarity::Plain => filter.implies(condition) || tightens(filter, condition),
            _ if !filter.terms().any(|term| term.is_like(&condition.subject)) => false,
            Polarity::Negated => self.query.has_exclusion || !filter.is_like(condition),
            Polarity::Unclear => true,
        };
        let is_named =
            |filter: &&Filter| matches!(&filter.subject, Term::Call(Op::NamedFilter(own), _) if same_name(own, name));
        let is_kept = match self.query.filters.iter().find(is_named) {
            Some(filter) => filter.negated || polarity != Polarity::Negated,
            None => self
                .defined
                .filter(name)
                .iter()
                .all(|condition| self.query.all_filters().any(|filter| applies(filter, condition))),
        };
        let written = &phrase.written;
        (!is_kept).then(|| say!(self.language, "checks.said_but_query_does_not", written))
    }
}

/// "More than 60 days overdue", where overdue is more than 0. Whether the 60 was asked for is judged with the numbers.
fn tightens(filter: &Filter, condition: &Filter) -> bool {
    use Bound::{Above, AtLeast, AtMost, Below};
    filter.subject.is_like(&condition.subject)
        && match (&filter.test, &condition.test) {
            (Test::Bounded(Above | AtLeast, own), Test::Bounded(Above | AtLeast, defined)) => own > defined,
            (Test::Bounded(Below | AtMost, own), Test::Bounded(Below | AtMost, defined)) => own < defined,
            _ => false,
        }
}
