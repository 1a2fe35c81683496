//! A count, total, average, median, share or comparison that the question asks for is computed, over all of its rows.

use tieout_messages::say;
use tieout_sql::function::AggregateFunction::{Count, Quantile, Sum};
use tieout_sql::function::ScalarFunction;
use tieout_types::names::phrase;

use super::ranking::SUPERLATIVES;
use super::{Remark, Review};
use crate::defined::Metric;
use crate::query::{Field, Filter, Force, Measure, Op, Term, Test};
use crate::question::{Cue, Name, Phrase, Word};

impl Review<'_> {
    pub fn dropped_calculations(&self) -> Vec<String> {
        let fault = |cue: Cue| {
            let is_asking = |word: &Word| {
                word.has(&[cue]) && {
                    !word.text.ends_with("ing")
                        && !self.is_column_word(word)
                        && !word.pairs.iter().any(|pair| pair == "哪几")
                }
            };
            let (at, _) =
                self.question.demanding_words().find(|(_, word)| is_asking(word)).filter(|_| !self.computes(cue))?;
            let length = self.question.words[at..].iter().take_while(|word| word.has(&[cue])).count();
            Some(self.not_computed(&self.question.written(at..at + length)))
        };
        [Cue::Count, Cue::Total, Cue::Average, Cue::Median, Cue::Ratio, Cue::Change]
            .into_iter()
            .filter_map(fault)
            .collect()
    }

    /// A ratio where no word asks for one, or totals where the question asks only for a list.
    pub fn added_calculations(&self) -> Vec<Remark> {
        let words = || self.question.words.iter();
        let asks_ratio = self.is_derived() || self.loose_words().len() == 1 || words().any(|word| word.text == "率");
        let asks_only_list = self.hints(&[Cue::List])
            && !self.hints(&[Cue::Count, Cue::Total, Cue::Split, Cue::Several])
            && !self.hints(&SUPERLATIVES)
            && !self.is_derived()
            && !words().any(Word::is_number);
        let is_ratio = |part: &Term| matches!(part, Term::Call(Op::Scalar(ScalarFunction::Divide), sides) if sides[1].as_value().is_none());
        let is_unasked =
            |term: &&Term| !asks_ratio && term.parts().any(is_ratio) || asks_only_list && term.is_measured();
        let unasked = self.query.outputs.iter().map(|(_, term)| term).filter(|_| !self.is_strict).filter(is_unasked);
        unasked
            .map(|term| Remark::Doubt(say!(self.language, "checks.chosen_figure", meaning = self.say.term(term))))
            .collect()
    }

    pub fn not_computed(&self, written: &str) -> String {
        say!(self.language, "checks.said_but_query_does", written)
    }

    fn computes(&self, cue: Cue) -> bool {
        let query = self.query;
        let adds_up = query.aggregates(|function| matches!(function, Count | Sum));
        match cue {
            // "How many seats" may be a column.
            Cue::Count => {
                let mut fields = query.terms().flat_map(Term::fields);
                adds_up
                    || fields.any(|field| field.data_type.is_numeric() && !Name::new(&field.column).is_identity())
                    || query.uses(|op| matches!(op, Op::Scalar(_) | Op::Rank { .. }))
            }
            Cue::Total if self.counts_an_amount() => false,
            Cue::Total => {
                adds_up
                    || query.measures.is_empty()
                    || self.hints(&[Cue::Average, Cue::Median, Cue::Ratio, Cue::High, Cue::Low, Cue::Late])
            }
            Cue::Average => query.averages(),
            Cue::Median => query.aggregates(|function| matches!(function, Quantile { .. })),
            Cue::Ratio => {
                query.uses(|op| *op == Op::Scalar(ScalarFunction::Divide))
                    || query.averages() && !self.hints(&[Cue::Average])
            }
            _ => {
                let has_two_figures = query.periods.len() > 1 || !query.groups.is_empty() || query.outputs.len() > 1;
                !self.is_strict
                    || has_two_figures
                    || query.filters.iter().any(|filter| matches!(filter.test, Test::Against(..)))
                    || query.uses(|op| matches!(op, Op::Window(_) | Op::Either | Op::Scalar(_)))
            }
        }
    }

    /// `count(quantity)` for "total quantity".
    fn counts_an_amount(&self) -> bool {
        let is_totalled = |field: &Field| {
            let name = Name::new(&field.column);
            field.data_type.is_numeric()
                && !name.is_identity()
                && self.question.words.windows(2).any(|pair| pair[0].has(&[Cue::Total]) && name.is(&pair[1]))
        };
        let mut counted = self.query.measures.iter().flat_map(|measure| &measure.arguments).filter_map(Term::as_field);
        !self.query.aggregates(|function| function != Count) && counted.any(is_totalled)
    }

    /// A value or period that confines only some of the rows, or only one part of a formula.
    pub fn unevenly_applied(&self) -> Vec<String> {
        if self.query.is_metric_plan || self.query.has_exclusion || self.hints(&[Cue::Ratio, Cue::Change]) {
            return Vec::new();
        }
        let mut faults = Vec::new();
        for metric in self.named_metrics() {
            let measures: Vec<&Measure> = self.computations(metric).into_iter().flat_map(Term::measures).collect();
            let period = self.uneven_period(&measures).filter(|_| !metric.times.is_empty() && !metric.is_level);
            let is_uneven = |filter: &&Filter| {
                let is_everywhere =
                    measures.iter().all(|measure| measure.filters.iter().any(|own| own.is_like(filter)));
                !filter.texts().is_empty()
                    && !is_everywhere
                    && !self.is_defined(filter)
                    && self.computations(metric).len() == 1
            };
            let value = measures
                .iter()
                .flat_map(|measure| &measure.filters)
                .find(is_uneven)
                .or_else(|| self.value_of_others_only(metric))
                .map(|filter| filter.texts().join(", "));
            let name = phrase(metric.name);
            faults.extend(period.or(value).map(|written| say!(self.language, "checks.not_all_limited", name, written)));
        }
        faults.extend(self.unbracketed_or());
        faults
    }

    /// "Revenue and units for tents", where only the units are those of tents.
    fn value_of_others_only(&self, metric: &Metric) -> Option<&Filter> {
        let [computation] = self.computations(metric)[..] else { return None };
        let (relations, end) = (&self.defined.relations, self.metrics.last()?.phrase.words.end);
        let escapes = |measure: &Measure, filter: &Filter, field: &Field| {
            // Totals for each id may be joined to a table that is filtered afterwards.
            let is_id =
                |key: &Field| relations.identified_table(key).is_some_and(|own| relations.leads_to(&own, &field.table));
            relations.leads_to(&measure.counted.thing, &field.table)
                && !measure.filters.iter().any(|own| own.is_like(filter))
                && !measure.keys.iter().filter_map(Term::as_field).any(is_id)
        };
        self.query.restrictions().filter(|filter| self.say.is_partial(filter) && !self.is_defined(filter)).find(
            |filter| {
                let mut places = filter.texts().into_iter().flat_map(|text| self.places_of(text, &filter.subject));
                let field = filter.subject.as_field();
                places.any(|place| place.start >= end)
                    && field.is_some_and(|field| computation.measures().any(|own| escapes(own, filter, field)))
            },
        )
    }

    fn uneven_period(&self, measures: &[&Measure]) -> Option<String> {
        let periods: Vec<&Phrase> =
            self.question.demanding_phrases().filter(|phrase| phrase.period().is_some()).collect();
        let is_dated =
            |measure: &&Measure| !measure.periods.is_empty() || measure.keys.iter().any(|key| key.grain().is_some());
        let is_applied = self.query.filters.iter().any(|filter| matches!(filter.test, Test::During(_)));
        (periods.len() == 1 && is_applied && !measures.iter().all(is_dated)).then(|| periods[0].written.clone())
    }

    /// `a OR b AND c`, where the question's "or" was not about `c`.
    fn unbracketed_or(&self) -> Option<String> {
        let is_loose = |filter: &&Filter| {
            let is_apart = |text: &&str| {
                !self.places_of(text, &filter.subject).iter().any(|place| self.question.is_beside_or(place))
            };
            filter.force == Force::Alternative && filter.texts().iter().any(is_apart) && !self.is_defined(filter)
        };
        self.query.filters.iter().filter(|_| self.is_strict).find(is_loose).map(|filter| self.only_some_meet(filter))
    }

    pub fn only_some_meet(&self, filter: &Filter) -> String {
        let condition = self.say.filter(filter);
        say!(self.language, "checks.only_some_rows_required", condition)
    }
}
