//! A number that the question sets beside one column or metric is not a limit on another.

use tieout_language::Meaning;
use tieout_messages::say;
use tieout_types::Column;

use super::Review;
use crate::query::{Field, Filter, Term, Test};
use crate::question::{Cue, Name, Phrase, Word};

/// How many words before a number may say what it limits.
const REACH: usize = 6;

impl Review<'_> {
    pub fn misplaced_limit(&self, phrase: &Phrase) -> Option<String> {
        let number = phrase.number()?;
        let limits: Vec<&Filter> = self.query.restrictions().filter(|filter| filter.numbers() == [number]).collect();
        let [limit] = limits[..] else { return None };
        let is_misplaced = match limit.subject.as_field() {
            _ if self.is_defined(limit) => false,
            // "The price on order 27" picks a row, whatever columns the words before it name.
            Some(field) if matches!(limit.test, Test::Among(_)) && Name::new(&field.column).is_identity() => false,
            Some(field) if self.spelled_out(field).is_some() => false,
            Some(field) => self.names_another_column(phrase, field),
            None => limit.subject.is_measured() && self.names_another_metric(phrase, &limit.subject),
        };
        let (written, condition) = (&phrase.written, self.say.filter(limit));
        is_misplaced.then(|| say!(self.language, "checks.query_keeps_rows_where", condition, written))
    }

    /// Another column has all the nearby words that the field has, and more: "guest cost" against `member_cost`.
    fn names_another_column(&self, number: &Phrase, field: &Field) -> bool {
        let before = self.question.words_before(number, REACH).iter().rev().skip_while(|word| is_bound(word));
        let before = before.take_while(|word| !word.is_number() && !word.has(&[Cue::And]) && word.text != "or");
        let after = self.question.words[number.words.end..].iter().take(2).take_while(|word| !word.has(&[Cue::And]));
        let is_name =
            |word: &&Word| word.is_text() && (word.text.len() > 3 || !word.has(&[Cue::English])) && !is_bound(word);
        let near: Vec<&Word> = before.chain(after).filter(is_name).collect();
        let own = Name::new(&field.column);
        let fits_better = |table: &str, column: &Column| {
            let (whole, name) = (Name::new(&column.name), Name::of_column(&column.name, table));
            // A word such as "number" or "amount" is too common to tell on its own.
            let tells = |word: &&Word| {
                !own.suggests(word)
                    && word.table().is_none()
                    && name.suggests(word)
                    && (!word.is_small() || name.has(word) && !own.evokes(word) && !word.has(&[Cue::Count]))
            };
            column.data_type.is_numeric()
                && !whole.is_identity()
                && near.iter().any(tells)
                && near.iter().all(|word| !own.suggests(word) || whole.suggests(word) || word.table().is_some())
        };
        let mut tables = self.query.scans.iter().filter_map(|scan| self.defined.catalog.schema.table(&scan.table));
        tables.any(|table| table.columns.iter().any(|column| fits_better(&table.name, column)))
    }

    /// "Revenue over 100" or "more than 100 units", as a limit on some other figure.
    fn names_another_metric(&self, number: &Phrase, subject: &Term) -> bool {
        let before = self.question.words[..number.words.start]
            .iter()
            .rposition(|word| word.is_claimed() || !word.is_small() && !is_bound(word));
        let is_beside = |phrase: &Phrase| {
            phrase.words.start == number.words.end || before.is_some_and(|at| phrase.words.contains(&at))
        };
        let beside = self.metrics.iter().filter(|named| is_beside(named.phrase));
        let mut metrics = beside.flat_map(|named| &named.metrics).peekable();
        let is_other = |part: &Term| self.named_metrics().any(|metric| self.is_metric(part, metric));
        metrics.peek().is_some()
            && is_other(subject)
            && !metrics.any(|metric| subject.parts().any(|part| self.is_metric(part, metric)))
    }
}

fn is_bound(word: &Word) -> bool {
    word.has(&[Cue::Above, Cue::AtLeast, Cue::Below, Cue::AtMost]) || matches!(word.meanings[..], [Meaning::Bound(_)])
}
