//! Which metrics the question asks for, and which terms of the query they are.

use tieout_language::Meaning;
use tieout_sql::function::AggregateFunction;
use tieout_types::definitions::Format;
use tieout_types::names::unquote;

use super::Review;
use super::ranking::SUPERLATIVES;
use crate::defined::{Defined, Metric};
use crate::distinct;
use crate::fingerprint::Yardstick;
use crate::query::{Measure, Op, Query, Term};
use crate::question::{Cue, Name, Phrase, Question, Standing, Word};

pub(super) struct NamedMetric<'a> {
    pub phrase: &'a Phrase,
    /// All that the phrase can mean.
    pub metrics: Vec<&'a Metric<'a>>,
}

/// A follow-up that names none keeps those of the question before it.
pub(super) fn named_in<'a>(question: &'a Question, query: &Query, defined: &'a Defined<'a>) -> Vec<NamedMetric<'a>> {
    let in_turn = |turn: Standing| -> Vec<NamedMetric> {
        let phrases: Vec<&Phrase> =
            question.phrases.iter().filter(|phrase| phrase.standing == turn && !phrase.metrics().is_empty()).collect();
        let asked = phrases
            .iter()
            .filter(|phrase| is_only_metric(phrase) || is_meant_as_metric(phrase, &phrases, question, query));
        let named = asked.map(|phrase| NamedMetric {
            phrase,
            metrics: phrase.metrics().into_iter().filter_map(|name| defined.metric(name)).collect(),
        });
        // In "revenue from online buyers" a plain count's name only says whose revenue.
        let says_whose = |named: &NamedMetric| {
            let is_plain_count = |metric: &&Metric| {
                metric.conditions().next().is_none()
                    && metric.term.as_measure().is_some_and(|measure| measure.function == AggregateFunction::Count)
            };
            let follows = |word: &Word| word.text == "from" || matches!(word.meanings[..], [Meaning::Value { .. }, ..]);
            phrases[0].words != named.phrase.words
                && is_only_metric(phrases[0])
                && named.metrics.iter().all(is_plain_count)
                && question.words_before(named.phrase, 1).iter().any(follows)
                && !question.words_before(named.phrase, 2).iter().any(|word| word.has(&[Cue::And]))
        };
        named
            .filter(|named| !named.metrics.is_empty() && !says_whose(named) && !is_mere_noun(named, question))
            .collect()
    };
    let own = in_turn(Standing::Demand);
    let names_figure = |word: &Word| {
        let mut fields = query.measures.iter().flat_map(|measure| &measure.arguments).flat_map(Term::fields);
        word.is_free() && fields.any(|field| Name::of_column(&field.column, &field.table).has(word))
    };
    let stands_alone = question.demands(&[Cue::FollowUp, Cue::Also, Cue::Opener, Cue::Pronoun]).is_none()
        && question.demands(&[Cue::Which]).is_some();
    let starts_afresh = |word: &Word| {
        names_figure(word)
            || stands_alone && word.is_unknown() && !word.stands_out
            || word.has(&[Cue::Count, Cue::Average])
            || word.text == "list"
            || word.table().is_some() && !word.is_claimed()
    };
    if !own.is_empty() || query.measures.is_empty() || question.demanding_words().any(|(_, word)| starts_afresh(word)) {
        return own;
    }
    let turns = distinct(question.phrases.iter().rev().map(|phrase| phrase.standing));
    turns
        .into_iter()
        .filter(|turn| matches!(turn, Standing::Earlier(_)))
        .map(in_turn)
        .find(|named| !named.is_empty())
        .unwrap_or_default()
}

/// A count's name asks for no count in "customers who placed an order", "with no orders" or "signup date".
fn is_mere_noun(named: &NamedMetric, question: &Question) -> bool {
    let (words, span) = (&question.words, &named.phrase.words);
    let is_count =
        |metric: &&Metric| metric.term.as_measure().is_some_and(|measure| measure.function == AggregateFunction::Count);
    let is_indefinite = |word: &Word| ["a", "an"].contains(&word.text.as_str());
    let lead = words[..span.start].iter().rfind(|word| !matches!(word.meanings[..], [Meaning::Value { .. }, ..]));
    let is_any = matches!(&words[..span.start], [.., least, one] if least.text == "least" && one.text == "one")
        || lead.is_some_and(|word| ["no", "any", "without"].contains(&word.text.as_str()));
    let is_one = (is_any || words[span.clone()].iter().chain(lead).any(is_indefinite))
        && !words[span.clone()].iter().any(|word| ["count", "number", "total"].contains(&word.text.as_str()));
    let is_date = words.get(span.end).is_some_and(|next| next.stem == "date");
    // "How many customers placed orders" counts customers.
    let is_what_they_did =
        question.counted_word().is_some_and(|at| {
            at < span.start
                && words[at].table().is_some()
                && named.phrase.standing == Standing::Demand
                && !words[at..span.start]
                    .iter()
                    .any(|word| word.has(&[Cue::And, Cue::Count, Cue::Relative, Cue::Above, Cue::Below, Cue::AtLeast]))
                && named.metrics.iter().flat_map(|metric| metric.term.measures()).all(|own| {
                    words[at].table().is_some_and(|table| unquote(table).to_lowercase() != own.counted.thing)
                })
                && named.metrics.iter().all(|metric| metric.conditions().next().is_none())
        });
    // Nor does any metric's in "including those with no sales".
    question.words_before(named.phrase, 1).iter().any(|word| word.has(&[Cue::Unmatched]) && word.text == "no")
        || named.metrics.iter().all(is_count) && (is_one || is_date || is_what_they_did)
}

fn is_only_metric(phrase: &Phrase) -> bool {
    phrase.meanings.len() == phrase.metrics().len()
}

/// "Orders" is a table too. It is a metric where it is counted, is listed with a metric, or is all that is asked for.
fn is_meant_as_metric(phrase: &Phrase, phrases: &[&Phrase], question: &Question, query: &Query) -> bool {
    let words = &question.words;
    let adjoins = |a: &Phrase, b: &Phrase| {
        a.words.end < b.words.start
            && words[a.words.end..b.words.start].iter().all(|word| word.has(&[Cue::And, Cue::Article, Cue::Total]))
    };
    let mut others = phrases.iter().filter(|other| is_only_metric(other));
    let is_alone = others.clone().next().is_none() && !query.measures.is_empty();
    let is_listed = others.any(|other| adjoins(other, phrase) || adjoins(phrase, other));

    let mut before = words[..phrase.words.start].iter().rev().take_while(|word| word.standing == phrase.standing);
    let is_lead = |word: &&Word| {
        word.has(&[Cue::Count, Cue::Split, Cue::Place, Cue::High, Cue::Low])
            || word.table().is_some()
            || word.names_dimension()
    };
    let lead = before.clone().take(4).find(is_lead);
    let is_counted = lead.is_some_and(|word| word.has(&[Cue::Count]));
    let only_counts = query.measures.iter().all(|measure| measure.function == AggregateFunction::Count);
    let ranks = only_counts
        && lead.is_some_and(|word| word.has(&[Cue::Split, Cue::High, Cue::Low]))
        && phrase.dimensions().is_empty();
    let ends_subject = |next: &Word| next.has(&[Cue::Split, Cue::Place]) || next.is_claimed() || !next.is_text();
    let is_subject = before.all(|word| word.has(&[Cue::Filler]) || word.is_claimed() || !word.is_text())
        && words.get(phrase.words.end).is_none_or(ends_subject);
    is_listed || is_counted || is_alone && (is_subject || ranks)
}

impl<'a> Review<'a> {
    pub fn named_metrics(&self) -> impl Iterator<Item = &'a Metric<'a>> {
        self.metrics.iter().flat_map(|named| named.metrics.iter().copied())
    }

    /// For a plan. SQL that lacks a metric is told so by Definitions, along with how to compute it.
    pub fn dropped_metrics(&self) -> Vec<String> {
        let is_planned = |metric: &&Metric| self.query.terms().any(|term| self.is_metric(term, metric));
        let dropped =
            self.metrics.iter().filter(|named| self.query.is_metric_plan && !named.metrics.iter().any(is_planned));
        dropped.map(|named| self.lacks(&named.phrase.written)).collect()
    }

    pub fn is_metric(&self, term: &Term, metric: &Metric) -> bool {
        if self.query.is_metric_plan {
            return matches!(term, Term::Call(Op::Metric(name), _) if name == metric.name);
        }
        let tables = self.named_tables();
        let yardstick = Yardstick::new(&metric.term, &tables);
        let is_percent = metric.definition.format == Some(Format::Percent);
        term.is_measured() && (yardstick.fits(term) || is_percent && yardstick.fits_scaled(term, 100.0))
    }

    /// The terms of the query that are the metric.
    pub fn computations(&self, metric: &Metric) -> Vec<&'a Term> {
        let may_be_inside = self.is_derived() || self.hints(&SUPERLATIVES) && self.query.groups.is_empty();
        let candidates =
            self.query.terms().flat_map(|term| term.parts().take(if may_be_inside { usize::MAX } else { 1 }));
        candidates.filter(|term| self.is_metric(term, metric)).collect()
    }

    /// The terms that are made of the metric or of what it adds up: its average, say, or its value on one row.
    pub fn ingredients(&self, metric: &Metric) -> Vec<&'a Term> {
        let sum = metric.term.as_measure().filter(|measure| measure.function == AggregateFunction::Sum);
        let is_met = |condition| self.query.filters.iter().any(|filter| filter.implies(condition));
        let per_row = sum.filter(|_| metric.conditions().all(is_met)).map(|sum| Yardstick::new(&sum.arguments[0], &[]));
        let is_per_row = |term: &Term| per_row.as_ref().is_some_and(|per_row| per_row.fits(term));
        let asks_average = self.hints(&[Cue::Average, Cue::Derived]) && !self.hints(&[Cue::Median]);
        let is_summary = |measure: &Measure| match measure.function {
            AggregateFunction::Count => false,
            AggregateFunction::Average if !asks_average => false,
            _ => measure.arguments.first().is_some_and(is_per_row),
        };
        let is_made_of = |term: &&Term| {
            is_per_row(term) || term.measures().any(is_summary) || term.parts().any(|part| self.is_metric(part, metric))
        };
        self.query.terms().filter(is_made_of).collect()
    }

    /// The question asks for something worked out from a metric, so the metric itself need not be shown.
    pub fn is_derived(&self) -> bool {
        let words = &self.question.words;
        let is_rate = |pair: &[Word]| {
            pair[0].text == "per"
                && (pair[1].table().is_some() || !pair[1].names_dimension() && !pair[1].has(&[Cue::TimeUnit]))
        };
        self.hints(&[Cue::Average, Cue::Median, Cue::Ratio, Cue::Change])
            || words.iter().any(|word| word.has(&[Cue::Derived]) && !word.has(&[Cue::Split]))
            || words.windows(2).any(is_rate)
    }

    pub fn named_tables(&self) -> Vec<String> {
        self.question.phrases.iter().filter_map(Phrase::table).map(|table| unquote(table).to_lowercase()).collect()
    }
}
