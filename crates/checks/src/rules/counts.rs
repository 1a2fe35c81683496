//! "How many customers" counts each customer once, and a share is the part over the whole.

use tieout_messages::say;
use tieout_sql::function::{AggregateFunction, ScalarFunction};
use tieout_types::names::unquote;
use tieout_types::{Column, DataType, same_name};

use super::Review;
use crate::query::{Field, Measure, Op, Term, Test};
use crate::question::{Cue, Name, Word};
use crate::relations::ColumnPair;
use crate::wording::spoken;

impl Review<'_> {
    pub fn miscounted(&self) -> Option<String> {
        let at = self.question.counted_word().filter(|_| !self.query.is_metric_plan && !self.query.has_exclusion)?;
        let (word, measures) = (&self.question.words[at], &self.query.measures);
        let is_metric = self.metrics.iter().any(|named| named.phrase.words.contains(&at));
        let (written, rows) = (&word.written, spoken(&measures.first()?.counted.thing));
        (!is_metric && measures.iter().all(|measure| self.repeats(measure, word)))
            .then(|| say!(self.language, "checks.asked_how_many_but", written, rows))
    }

    pub fn wrong_share(&self) -> Option<String> {
        let (_, word) = self.question.demanding_words().find(|(_, word)| word.has(&[Cue::Ratio]))?;
        let is_narrower =
            |a: &Measure, b: &Measure| a.filters.iter().any(|own| !b.filters.iter().any(|other| other.is_like(own)));
        let is_wrong = |term: &Term| {
            let Term::Call(Op::Scalar(ScalarFunction::Divide), sides) = term else { return false };
            let (above, below): (Vec<&Measure>, Vec<&Measure>) =
                (sides[0].measures().collect(), sides[1].measures().collect());
            let ([part], [whole]) = (&above[..], &below[..]) else { return false };
            let is_alike = (part.function, part.distinct, &part.counted.thing)
                == (whole.function, whole.distinct, &whole.counted.thing)
                && part.arguments.len() == whole.arguments.len()
                && part.arguments.iter().zip(&whole.arguments).all(|(a, b)| a.is_like(b));
            let is_pinned = |key: &Term| {
                part.filters.iter().any(|filter| {
                    filter.subject == *key
                        && !filter.negated
                        && matches!(&filter.test, Test::Among(values) if values.len() == 1)
                })
            };
            let is_itself = part == whole && part.keys.iter().all(is_pinned);
            is_alike && (is_itself || is_narrower(whole, part) && !is_narrower(part, whole) && part.keys == whole.keys)
        };
        let is_share = word.text != "ratio" && !self.query.is_metric_plan && !self.hints(&[Cue::Change]);
        (is_share && self.query.parts().any(is_wrong)).then(|| say!(self.language, "checks.asked_share_but_query"))
    }

    /// "Average units per order", as an average over order lines.
    pub fn averaged_over_another(&self) -> Option<String> {
        let (words, relations) = (&self.question.words, &self.defined.relations);
        let (at, _) = self.question.demanding_words().find(|(_, word)| word.text == "per" && !word.is_claimed())?;
        let unit = words.get(at + 1).filter(|_| !self.query.is_metric_plan)?;
        let table = unquote(unit.table()?);
        let is_unit = |field: &Field| {
            same_name(&field.table, &table) && !field.data_type.is_temporal() && Name::new(&field.column).is_identity()
                || relations.identified_table(field).is_some_and(|own| same_name(&own, &table))
        };
        let divisors = self.query.parts().flat_map(|part| match part {
            Term::Call(Op::Scalar(ScalarFunction::Divide), sides) => sides[1].measures().collect(),
            Term::Measure(measure) if measure.function == AggregateFunction::Average => vec![&**measure],
            _ => Vec::new(),
        });
        let divisors: Vec<&Measure> = divisors.collect();
        let is_finer = |measure: &&Measure| {
            let rows = &measure.counted.thing;
            measure.function != AggregateFunction::Sum && !same_name(rows, &table) && relations.leads_to(rows, &table)
        };
        let rows = spoken(&divisors.first()?.counted.thing);
        let written = &unit.written;
        (divisors.iter().all(is_finer) && !self.query.splits.iter().flat_map(Term::fields).any(is_unit))
            .then(|| say!(self.language, "checks.asked_figure_per_but", written, rows))
    }

    /// It counts the rows of a table that only refers to the things that the word names.
    fn repeats(&self, measure: &Measure, word: &Word) -> bool {
        let (relations, rows) = (&self.defined.relations, &measure.counted.thing);
        let Some(table) = self.defined.catalog.schema.table(rows) else { return false };
        if measure.function != AggregateFunction::Count {
            return false;
        }
        if let Some(asked) = word.table().map(unquote).filter(|asked| relations.knows(asked)) {
            let is_one_to_one = |link: &ColumnPair| {
                same_name(&link.child.table, rows)
                    && relations.key(&table.name).iter().map(|key| key.to_lowercase()).eq([link.child.column.clone()])
            };
            return !same_name(&asked, rows)
                && relations.leads_to(rows, &asked)
                && !relations.links.iter().any(is_one_to_one);
        }
        // A table's own id comes first.
        let refers_to_it = |column: &Column| {
            let name = Name::new(&column.name);
            name.has(word) && (name.is_identity() || name.is(word) && column.data_type == DataType::Text)
        };
        self.query.scans.len() == 1
            && !Name::new(rows).evokes(word)
            && table.columns.iter().position(refers_to_it).is_some_and(|place| place > 0)
    }
}
