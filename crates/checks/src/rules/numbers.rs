//! Numbers: each limit in the query was given, and each number in the question is used, on the side that it says.

use chrono::Datelike;
use tieout_headers::Sense;
use tieout_messages::say;
use tieout_sql::function::{AggregateFunction, ScalarFunction};
use tieout_types::plan::Bound;
use tieout_types::{Value, same_name};

use super::times::{hour_of, is_same_hour};
use super::{Remark, Review};
use crate::query::{Field, Filter, Op, Term};
use crate::question::{Cue, Phrase, Polarity, Word};

impl Review<'_> {
    /// Whether the conversation gives this number, perhaps as a percentage. Without definitions the digits of a date
    /// count too, since a table may keep its month or day as a number.
    pub fn gives(&self, number: f64) -> bool {
        let digits =
            self.question.words.iter().filter(|word| !self.is_strict || !word.is_claimed()).filter_map(Word::as_number);
        digits
            .chain(self.question.phrases.iter().filter_map(Phrase::number))
            .any(|given| self.is_same_amount(given, number))
    }

    pub fn is_exact_number_asked(&self, number: f64, subject: &Term) -> bool {
        let is_implied = match subject.is_measured() {
            true => self.hints(&[Cue::Several, Cue::Only, Cue::Negation, Cue::Absence]),
            false => {
                (number == 0.0 || number == 1.0) && self.names_as_condition(subject)
                    || number == 0.0 && self.opposes(subject)
            }
        };
        is_implied || self.gives(number) || self.is_named_year(number)
    }

    pub fn is_bound_asked(&self, filter: &Filter) -> bool {
        let subject = &filter.subject;
        let is_time_of_day = subject.grain().is_none() && subject.fields().any(|field| field.data_type.is_temporal());
        let is_asked = |(bound, number): (Bound, f64)| {
            self.gives(number) && self.may_limit(subject)
                || self.is_named_year(number)
                || number == 0.0 && self.is_sign_asked(bound, subject)
                || (bound, number) == (Bound::Above, 1.0) && subject.is_measured() && self.hints(&[Cue::Several])
        };
        filter.bounds().into_iter().any(is_asked) || is_time_of_day && self.hints(&[Cue::Clock])
    }

    /// A limit at a number that the question gives with no word for which side of it.
    pub fn unsaid_bounds(&self) -> Vec<Remark> {
        let sides = [Cue::Relative, Cue::More, Cue::Less, Cue::Several, Cue::Clock, Cue::Sign];
        let is_unsaid = |filter: &&Filter| {
            let is_it =
                |phrase: &&Phrase| phrase.number().is_some_and(|it| filter.bounds().iter().any(|(_, own)| *own == it));
            let mut phrases = self.question.phrases.iter().filter(is_it).peekable();
            phrases.peek().is_some()
                && phrases.all(|phrase| self.question.bound_of(phrase).is_none())
                && !self.hints(&sides)
                && !self.is_defined(filter)
                && self.question.phrases.iter().filter_map(Phrase::number).count() == 1
                && filter.subject.as_field().is_some()
        };
        let doubt =
            |filter| Remark::Doubt(say!(self.language, "checks.chosen_condition", condition = self.say.filter(filter)));
        self.query.restrictions().filter(is_unsaid).map(doubt).collect()
    }

    /// A word that only names the figure to add up asks for no condition on it.
    fn names_as_condition(&self, subject: &Term) -> bool {
        let is_figure = subject.is_measured() && !self.is_strict
            || self.query.measures.iter().any(|measure| {
                measure.function != AggregateFunction::Count
                    && measure.arguments.first().is_some_and(|it| it.is_like(subject))
            });
        let has_side = |word: &Word| {
            word.has(&[Cue::Sign, Cue::Absence])
                || word.is_negation()
                || subject.is_measured() && word.has(&[Cue::AtLeast])
                || word.text.len() > 3
                    && [Sense::MoneyIn, Sense::MoneyOut].iter().any(|it| it.covers(&word.text) || it.covers(&word.stem))
        };
        self.names(subject) && (!is_figure || self.question.words.iter().any(has_side))
    }

    pub fn dropped_number(&self, phrase: &Phrase) -> Option<String> {
        let number =
            phrase.number().filter(|number| phrase.meanings.len() == 1 && !self.ranking_counts().contains(number))?;
        let has_it = |filter: &&Filter| {
            filter
                .bounds()
                .into_iter()
                .map(|(_, used)| used)
                .chain(filter.numbers())
                .any(|used| self.is_same_amount(number, used))
        };
        let (limits, written): (Vec<&Filter>, _) =
            (self.query.restrictions().filter(has_it).collect(), &phrase.written);
        let Some(first) = limits.first() else {
            return (!self.uses_number(number, phrase)).then(|| self.lacks(written));
        };

        let asked =
            self.question.bound_of(phrase).filter(|bound| *bound != Bound::Exactly || !first.bounds().is_empty())?;
        let may_be_reversed = self.query.has_exclusion || self.question.polarity(&phrase.words) != Polarity::Plain;
        let agrees = |(bound, used): (Bound, f64)| {
            self.is_same_amount(number, used) && (bound == asked || may_be_reversed && bound == opposite(asked))
        };
        let condition = self.say.filter(first);
        (!limits.iter().flat_map(|filter| filter.bounds()).any(agrees))
            .then(|| say!(self.language, "checks.query_keeps_rows_where_which", condition, written))
    }

    /// Anywhere but as the limit of a filter.
    fn uses_number(&self, number: f64, phrase: &Phrase) -> bool {
        let written = phrase.written.as_str();
        let in_text = |text: &str| {
            text.contains(written) || self.spelled(text).iter().any(|place| place.contains(&phrase.words.start))
        };
        let next = self.question.words.get(phrase.words.end);
        let counts_time = next.is_some_and(|unit| unit.has(&[Cue::Clock, Cue::TimeUnit]) || unit.text == ":");
        let in_literal = |literal: &Value| match (literal, literal.as_f64()) {
            (Value::Text(text), _) => in_text(text) || hour_of(text).is_some_and(|hour| is_same_hour(number, hour)),
            // A rise of 5% may be written 1.05, and a fall 0.95.
            (_, Some(used)) => [used, 1.0 - used, used + 1.0].into_iter().any(|used| self.is_same_amount(number, used)),
            _ => counts_time,
        };
        // "One of" and "the two tables", but not "Room 1".
        let ends_name = written == "1" && self.question.words_before(phrase, 1).iter().any(|word| word.stands_out);
        let is_idiom = number <= 1.0 && !ends_name || number == 2.0 && written != "2" && self.query.cuts.is_empty();
        let is_percentile = |function| {
            matches!(function, AggregateFunction::Quantile { fraction, .. }
            if [fraction, 1.0 - fraction].iter().any(|own| (own * 100.0 - number).abs() < 1e-9))
        };
        is_idiom
            || self.query.aggregates(is_percentile)
            || self.query.literals.iter().any(in_literal)
            || self.query.filters.iter().flat_map(Filter::texts).any(in_text)
            || self.query.columns().any(|column| column.contains(written))
            || self.query.cuts.iter().any(|cut| [cut.count, cut.skipped.saturating_add(1)].contains(&(number as u64)))
            || counts_time && self.query.uses(|op| matches!(op, Op::Window(_)))
    }

    /// For a year that is kept as a number.
    fn is_named_year(&self, number: f64) -> bool {
        let ranges = self.question.phrases.iter().filter_map(|phrase| self.range(phrase));
        ranges.flat_map(|range| [range.first, range.last]).flatten().any(|day| f64::from(day.year()) == number)
    }

    /// Beside a metric a limit is on the metric, unless the question names the column or the rows that it is on.
    fn may_limit(&self, subject: &Term) -> bool {
        let names_rows = |field: &Field| {
            let counts = self.named_metrics().filter_map(|metric| metric.term.as_measure());
            let counted =
                counts.filter(|own| own.function == AggregateFunction::Count).map(|own| own.counted.thing.as_str());
            self.question
                .words
                .iter()
                .filter_map(Word::table)
                .chain(counted)
                .any(|table| same_name(table, &field.table))
        };
        !self.is_strict || self.names(subject) || subject.fields().any(names_rows)
    }

    /// `> 0` or `< 0`.
    fn is_sign_asked(&self, bound: Bound, subject: &Term) -> bool {
        let (own, other) = match bound {
            Bound::Above | Bound::AtLeast => (Cue::Positive, Cue::Negative),
            _ => (Cue::Negative, Cue::Positive),
        };
        let is_other_side = self.hints(&[other]) && !self.hints(&[own, Cue::Negation]);
        let divides_by_it = |part: &Term| match part {
            Term::Call(Op::Scalar(ScalarFunction::Divide), operands) => {
                operands.last().is_some_and(|divisor| divisor.is_like(subject))
            }
            _ => false,
        };
        !is_other_side && (self.names_as_condition(subject) || self.query.parts().any(divides_by_it))
    }

    /// `given` is the question's number, which a percent sign lets the query write as a fraction.
    fn is_same_amount(&self, given: f64, used: f64) -> bool {
        let fraction = self.hints(&[Cue::Percent, Cue::Ratio]).then_some(given / 100.0);
        fraction.into_iter().chain([given]).any(|given| (given - used.abs()).abs() <= 1e-9 * given)
    }
}

fn opposite(bound: Bound) -> Bound {
    match bound {
        Bound::Above => Bound::AtMost,
        Bound::AtLeast => Bound::Below,
        Bound::Below => Bound::AtLeast,
        Bound::AtMost => Bound::Above,
        Bound::Exactly => Bound::Exactly,
    }
}
