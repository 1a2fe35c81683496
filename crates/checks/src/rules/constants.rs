//! Every number that a query computes with or prints comes from the question, the definitions or an identity.

use chrono::Datelike;
use tieout_messages::say;
use tieout_sql::function::AggregateFunction::Quantile;
use tieout_sql::function::ScalarFunction::{
    Add, BoundariesBetween, Coalesce, Concat, ConcatSeparated, Divide, Extract, Greatest, IntegerDivide, Least,
    Multiply, Power, Remainder, Round, RoundDecimal, RoundEven, Subtract, Truncate, WholePartsBetween,
};
use tieout_sql::function::WindowFunction::{Lag, Lead};
use tieout_types::Value;

use super::{Remark, Review};
use crate::query::{Filter, Op, Term};
use crate::question::{Cue, Phrase, Word};

/// Each unit of time in days, with the words for it.
const UNITS: [(f64, &str); 8] = [
    (1.0 / 86_400.0, "second sec epoch 秒"),
    (1.0 / 1_440.0, "minute min 分"),
    (1.0 / 24.0, "hour hourly hr 时"),
    (1.0, "day daily 天 日"),
    (7.0, "week weekly wk 周"),
    (30.4, "month monthly mrr pm 月"),
    (91.3, "quarter quarterly 季"),
    (365.25, "year yearly annual annually annualised annualized arr yr 年"),
];
const SCALES: [(&str, f64); 6] =
    [("thousand", 1e3), ("k", 1e3), ("million", 1e6), ("billion", 1e9), ("万", 1e4), ("亿", 1e8)];
/// Added to a divisor so that it is never zero.
const NEGLIGIBLE: f64 = 1e-6;

impl Review<'_> {
    pub fn added_constants(&self) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for root in self.query.terms().chain(&self.query.splits).filter(|_| !self.query.is_metric_plan) {
            for parent in root.parts() {
                let operands = parent.operands().iter().enumerate();
                let numbers = operands.filter_map(|(at, operand)| Some((at, operand.as_number()?)));
                let invented = numbers.filter(|(at, number)| !self.is_identity(parent, *at, *number));
                let invented = invented.map(|(_, number)| number).chain(self.unasked_percentile(parent));
                remarks.extend(invented.filter(|number| !self.is_supplied(*number)).map(|it| self.invented(it, root)));
            }
        }
        remarks
    }

    /// A figure in a heading or a label would be read as one from the data.
    pub fn added_labels(&self) -> Vec<Remark> {
        let headings = self.query.outputs.iter().map(|(heading, _)| heading.as_str()).filter(|it| !is_sql(it));
        let labels = self.query.outputs.iter().flat_map(|(_, term)| labels(term));
        let is_invented = |text: &&str| {
            !self.query.columns().any(|column| column == text)
                && figures(text).any(|figure| !self.may_print(figure, text))
        };
        let invented = headings.chain(labels).filter(is_invented);
        invented.map(|label| Remark::Fault(say!(self.language, "checks.invented_label", label))).collect()
    }

    fn invented(&self, number: f64, root: &Term) -> Remark {
        // Somebody has to choose how wide the bands of "by age group" are.
        match !root.is_measured() && self.query.splits.iter().any(|split| root.parts().any(|part| part == split)) {
            true => Remark::Doubt(say!(self.language, "checks.chosen_bands", number)),
            false => Remark::Fault(say!(self.language, "checks.invented_number", number)),
        }
    }

    /// Whether the number, as this operand, says nothing about the business.
    fn is_identity(&self, parent: &Term, at: usize, number: f64) -> bool {
        let is_indicator = [0.0, 1.0].contains(&number.abs()) || number == 100.0 && self.is_percentage(parent);
        let Term::Call(op, operands) = parent else { return is_indicator };
        let other = &operands[if at == 0 { operands.len() - 1 } else { 0 }];
        match op {
            Op::Scalar(Multiply | Divide | IntegerDivide | Remainder) => {
                number != 0.0 && is_indicator || self.converts(number, other)
            }
            Op::Scalar(Add | Subtract) => {
                let is_complement = at == 0 && *op == Op::Scalar(Subtract) && is_indicator;
                let is_summed = self.query.measures.iter().any(|measure| measure.arguments.first() == Some(parent));
                let is_amount = other.as_measure().is_some() || other.as_field().is_some() && is_summed;
                number.abs() <= NEGLIGIBLE
                    || is_complement
                    || is_indicator && (!is_amount || other.is_temporal())
                    || number.abs() <= 7.0 && other.grain().is_some()
                    || self.is_band_edge(number, other)
            }
            Op::Scalar(Greatest | Least) => {
                is_indicator && other.as_field().is_none() || number == 0.0 && is_time(other)
            }
            Op::Scalar(Round | RoundDecimal | RoundEven | Truncate) => number >= 0.0,
            Op::Scalar(Power) => [0.5, 2.0].contains(&number),
            Op::Scalar(Coalesce) => number == 0.0 || is_indicator && other.as_measure().is_none(),
            Op::Window(Lag | Lead) => at == 1 || number == 0.0,
            // A small whole number may stand for a band, or put labels in order.
            Op::Case | Op::Either => {
                let is_shown = |term: &Term| term.parts().any(|part| part == parent);
                let is_in_figure = self.query.measures.iter().flat_map(|measure| &measure.arguments).any(is_shown);
                is_indicator || number.fract() == 0.0 && number.abs() <= 12.0 && !is_in_figure && !parent.is_measured()
            }
            // Conditions are judged as such, and the other functions take places in a text, a date or a window.
            _ => true,
        }
    }

    fn is_percentage(&self, term: &Term) -> bool {
        self.hints(&[Cue::Ratio, Cue::Percent, Cue::Change])
            || self.question.words.iter().any(|word| ["rate", "率", "cent"].contains(&word.stem.as_str()))
            || self.query.uses(|op| *op == Op::Scalar(Divide)) && term.as_measure().is_none() && self.divides_columns()
            || term.fields().any(|field| tieout_headers::has(&field.column, &[tieout_headers::Sense::Rate]))
    }

    fn divides_columns(&self) -> bool {
        self.query
            .parts()
            .any(|part| matches!(part, Term::Call(Op::Scalar(Divide), sides) if sides[1].as_value().is_none()))
    }

    fn converts(&self, factor: f64, other: &Term) -> bool {
        let is_scale = |word: &Word| SCALES.contains(&(word.stem.as_str(), factor));
        let is_midpoint =
            factor == 2.0 && matches!(other, Term::Call(Op::Scalar(Add), _)) && self.hints(&[Cue::Average]);
        self.converts_time(factor, other) || self.question.words.iter().any(is_scale) || is_midpoint
    }

    /// From one unit that the question or the term has to another, give or take the lengths of months.
    fn converts_time(&self, factor: f64, term: &Term) -> bool {
        let words = self.question.words.iter().filter(|word| word.period().is_none());
        let mut units: Vec<f64> = words.filter_map(|word| unit(&word.text)).collect();
        // An age or a tenure is in whatever unit suits it.
        if units.is_empty() && is_time(term) {
            units.extend(UNITS.map(|(days, _)| days));
        }
        let parts = term.parts().filter_map(|part| match part {
            Term::Call(Op::Scalar(Extract(part) | BoundariesBetween(part) | WholePartsBetween(part)), _) => {
                unit(&format!("{part:?}").to_lowercase())
            }
            _ => None,
        });
        let in_names =
            term.fields().flat_map(|field| tieout_headers::words(&field.column)).filter_map(|word| unit(&word));
        let ranges = self.question.phrases.iter().filter_map(|phrase| self.range(phrase));
        let lengths = ranges.filter_map(|range| Some((range.last? - range.first?).num_days() as f64 + 1.0));
        let asked = units.clone();
        units.extend(parts.chain(in_names).chain(lengths).chain(is_time(term).then_some(1.0)));
        // Seconds may become hours by way of minutes.
        let is_step = is_time(term) && [24.0, 60.0].contains(&factor) && units.iter().any(|unit| *unit < 1.0);
        let is_ratio =
            |a: &f64, b: &f64| [a / b, b / a].iter().any(|ratio| a != b && (ratio / factor - 1.0).abs() < 0.03);
        is_step || asked.iter().any(|a| units.iter().any(|b| is_ratio(a, b)))
    }

    /// The 9 of `floor(age / 10) * 10 + 9`.
    fn is_band_edge(&self, number: f64, other: &Term) -> bool {
        !other.is_measured() && other.parts().filter_map(Term::as_number).any(|width| width == number + 1.0)
    }

    fn unasked_percentile(&self, term: &Term) -> Option<f64> {
        let Term::Measure(measure) = term else { return None };
        let Quantile { fraction, .. } = measure.function else { return None };
        let is_quartile = [0.25, 0.75].contains(&fraction) && self.hints(&[Cue::Derived]);
        let is_given = [fraction, 1.0 - fraction].iter().any(|fraction| self.gives(fraction * 100.0));
        (fraction != 0.5 && !is_quartile && !is_given).then_some(fraction)
    }

    /// By the question, where it is not already a limit, or by the definitions. A rise of 5% may be written 1.05.
    fn is_supplied(&self, number: f64) -> bool {
        let mentions = self.question.phrases.iter().filter(|phrase| phrase.number() == Some(number)).count();
        let is_limit = self.query.restrictions().any(|filter| filter.numbers().contains(&number))
            || self.query.cuts.iter().any(|cut| cut.count as f64 == number);
        let forms = [number, 1.0 - number, number - 1.0];
        let definitions = &self.defined.catalog.definitions;
        let descriptions = definitions
            .tables
            .iter()
            .flat_map(|all| all.values())
            .flat_map(|table| table.columns.values().chain(&table.description));
        let in_prose = descriptions.chain(&definitions.notes).flat_map(|text| figures(text));
        let terms = self.named_metrics().map(|metric| &metric.term);
        let terms = terms.chain(self.defined.dimensions.iter().map(|dimension| &dimension.term));
        let terms = terms.chain(self.defined.filters.iter().flat_map(|(_, own)| own).flat_map(Filter::terms));
        let defined: Vec<f64> = in_prose
            .flat_map(|it| [it, it / 100.0])
            .chain(terms.flat_map(Term::parts).filter_map(Term::as_number))
            .collect();
        self.gives(number) && !(is_limit && mentions == 1)
            || number.fract() != 0.0 && forms.iter().any(|form| self.gives(*form))
            || defined.iter().any(|known| {
                forms.iter().take(if number.fract() == 0.0 { 1 } else { 3 }).any(|it| is_close(*known, *it))
            })
    }

    fn may_print(&self, figure: f64, text: &str) -> bool {
        let periods = self.question.phrases.iter().filter_map(|phrase| self.range(phrase));
        let covered = self.query.periods.iter().flat_map(|days| days.ranges.iter().copied());
        let days = periods.chain(covered).flat_map(|range| [range.first, range.last]).flatten();
        let in_dates = days.flat_map(|day| [day.year(), day.month() as i32, day.day() as i32]).map(f64::from);
        let in_texts =
            self.query.filters.iter().flat_map(Filter::texts).chain(self.query.columns().map(String::as_str));
        let known =
            self.query.filters.iter().flat_map(Filter::numbers).chain(in_dates).chain(in_texts.flat_map(figures));
        let mut known = known.chain(self.question.phrases.iter().filter_map(Phrase::number));
        figure < 10.0 && figure.fract() == 0.0 && !text.contains('%')
            || self.is_supplied(figure)
            || known.any(|known| [known, known / 1e3, known * 100.0].iter().any(|it| (it.abs() - figure).abs() <= 1.0))
    }
}

fn unit(word: &str) -> Option<f64> {
    UNITS.iter().find(|(_, words)| tieout_headers::listed(words, word.trim_end_matches('s'))).map(|(days, _)| *days)
}

fn is_time(term: &Term) -> bool {
    term.fields().any(|field| field.data_type.is_temporal())
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs()
}

/// A column without an alias is headed by its own SQL, whose numbers are judged where they are used.
fn is_sql(heading: &str) -> bool {
    let is_call = heading.split_once('(').is_some_and(|(before, _)| !before.ends_with(' '));
    is_call
        || heading.starts_with("CASE ")
        || [" * ", " / ", " // ", " + ", " - ", " > ", " < "].iter().any(|sign| heading.contains(sign))
}

/// The texts that the term can put in a cell.
fn labels(term: &Term) -> Vec<&str> {
    match term {
        Term::Value(Value::Text(text)) => vec![text],
        Term::Call(Op::Case | Op::Either | Op::Scalar(Coalesce | Concat | ConcatSeparated), operands) => {
            operands.iter().flat_map(labels).collect()
        }
        _ => Vec::new(),
    }
}

fn figures(text: &str) -> impl Iterator<Item = f64> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && !matches!(c, ',' | '.'));
    runs.filter_map(|run| run.replace(',', "").trim_matches('.').parse().ok())
}
