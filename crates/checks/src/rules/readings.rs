//! Links between a word and the query that code can neither confirm nor contradict. They are the model's reading.

use tieout_messages::say;
use tieout_sql::function::AggregateFunction::Count;
use tieout_types::DateRange;

use super::{Remark, Review};
use crate::query::{Days, Field, Filter, Force, Measure, Term, Test};
use crate::question::{Cue, Name, Phrase, Word, stem};

impl Review<'_> {
    /// For a condition that no word is known to ask for.
    pub fn read_condition(&self, filter: &Filter) -> Option<Remark> {
        let condition = self.say.filter(filter);
        if filter.force == Force::Label {
            let is_guard = filter.test == Test::Missing || filter.numbers() == [0.0];
            let mut defined = self.defined.dimensions.iter().flat_map(|dimension| &dimension.labels);
            let is_in_metric =
                self.named_metrics().flat_map(|it| it.term.parts()).any(|it| it.is_like(&filter.subject));
            return (!is_guard && !is_in_metric && !defined.any(|label| label.is_like(filter)))
                .then(|| Remark::Doubt(say!(self.language, "checks.chosen_label", condition)));
        }
        if self.is_strict || self.is_contradicted(filter) {
            return Some(Remark::Fault(say!(self.language, "checks.query_keeps_only_rows", condition)));
        }
        Some(match self.word_for_condition(filter) {
            Some(written) => Remark::Reading(say!(self.language, "checks.read_as_condition", written, condition)),
            None => Remark::Doubt(say!(self.language, "checks.chosen_condition", condition)),
        })
    }

    /// For a split that no word is known to ask for. It narrows nothing, and the result shows it.
    pub fn read_group(&self, term: &Term, unasked: usize) -> Remark {
        let group = self.say.term(term);
        let asks_for_rows =
            self.hints(&[Cue::Split, Cue::Which, Cue::Change]) || self.hints(&super::ranking::SUPERLATIVES);
        let loose = self.loose_words();
        let follows_cue =
            |at: &&usize| self.question.word_before(**at).is_some_and(|it| it.has(&[Cue::Split, Cue::Which]));
        match loose.iter().find(follows_cue).or(loose.first()) {
            _ if self.is_strict => {}
            Some(at) if asks_for_rows && unasked == 1 => {
                let written = self.run_from(*at, &loose);
                return Remark::Reading(say!(self.language, "checks.read_as", written, meaning = group));
            }
            None if !self.hints(&[Cue::Split]) && self.query.cuts.is_empty() => {}
            _ => return Remark::Doubt(say!(self.language, "checks.chosen_group", group)),
        }
        Remark::Fault(say!(self.language, "checks.query_splits_result_which", group))
    }

    /// What the figures are made of, where the question calls them something else.
    pub fn read_figures(&self) -> Vec<Remark> {
        if self.is_strict {
            return Vec::new();
        }
        let (words, loose) = (&self.question.words, self.loose_words());
        let charge = loose.iter().find(|at| words[**at].has(&[Cue::Charge]));
        let read = |term: &Term| {
            let fields = crate::distinct(term.fields().filter(|it| it.data_type.is_numeric()).map(|it| &it.column));
            let names: Vec<Name> =
                fields.iter().map(|column| Name::new(column)).filter(|it| !it.is_identity()).collect();
            let meaning = self.say.term(term);
            // Tax or profit is in no column of another name.
            if let (Some(at), [_], false) = (charge, &names[..], self.question.words.iter().any(Word::is_number)) {
                let written = self.run_from(*at, &loose);
                return Some(Remark::Doubt(say!(self.language, "checks.no_such_figure", written, meaning)));
            }
            let is_named = names.iter().all(|name| self.question.free_words().any(|word| name.suggests(word)));
            if let Some(word) = self.question.free_words().find(|word| !is_named && self.names_unread_figure(word)) {
                return Some(Remark::Doubt(say!(
                    self.language,
                    "checks.no_such_figure",
                    written = &word.written,
                    meaning
                )));
            }
            let kindred =
                self.question.free_words().find(|it| !it.is_small() && names.iter().any(|name| name.evokes(it)));
            let written = kindred.map(|word| word.written.clone()).or_else(|| match loose[..] {
                [at] if self.query.groups.iter().all(|group| self.names(group)) => Some(words[at].written.clone()),
                _ => None,
            });
            written
                .filter(|_| !is_named)
                .map(|written| Remark::Reading(say!(self.language, "checks.read_as", written, meaning)))
        };
        let figures = self.query.outputs.iter().map(|(_, term)| term).filter(|term| term.is_measured());
        figures
            .filter_map(read)
            .chain(self.query.measures.iter().filter_map(|it| self.counts_filled_cells(it)))
            .collect()
    }

    fn names_unread_figure(&self, word: &Word) -> bool {
        let tables = self.query.scans.iter().filter_map(|scan| self.defined.catalog.schema.table(&scan.table));
        let mut figures = tables.flat_map(|table| &table.columns).filter(|column| column.data_type.is_numeric());
        !self.is_column_word(word) && figures.any(|column| stem(&column.name.to_lowercase()) == word.stem)
    }

    /// `count(reason)` passes over the rows that have none.
    fn counts_filled_cells(&self, measure: &Measure) -> Option<Remark> {
        let field = measure.arguments.first()?.as_field().filter(|_| measure.function == Count && !measure.distinct)?;
        let first = self.defined.catalog.schema.table(&field.table)?.columns.first()?;
        let is_id = first.name == field.column || self.query.is_joined_on(field) || self.query.keeps_unmatched;
        let is_tested = measure.filters.iter().any(|filter| filter.subject.as_field() == Some(field));
        let condition = self.say.filter(&Filter::new(&measure.arguments[0], Test::Missing, true));
        (!is_id && !is_tested && !self.names_column(field))
            .then(|| Remark::Doubt(say!(self.language, "checks.chosen_condition", condition)))
    }

    /// "On 30 June", of rows that have a start and an end: one date is up to that day, and another is after it.
    pub fn is_as_at(&self, phrase: &Phrase) -> bool {
        let Some(day) = self.range(phrase).and_then(|range| range.last).filter(|_| !self.is_strict) else {
            return false;
        };
        let next = day.succ_opt();
        let starts = self.query.periods.iter().find(|days| days.ranges == [DateRange { first: None, last: Some(day) }]);
        let ends = |days: &Days| {
            matches!(days.ranges[..], [DateRange { first, last: None }] if first == Some(day) || first == next)
                && starts.is_some_and(|starts| starts.subject != days.subject)
        };
        self.query.periods.iter().any(ends)
    }

    /// The question names the column and says otherwise, or has no word left that could stand for a typed value.
    fn is_contradicted(&self, filter: &Filter) -> bool {
        let loose = self.loose_words();
        let has_word = !loose.is_empty() && loose.iter().all(|at| !self.question.words[*at].stands_out);
        match &filter.test {
            Test::Holds if filter.subject.as_field().is_some() => self.names(&filter.subject),
            Test::Against(_, other) => other.as_value().is_some(),
            Test::Missing | Test::Holds => false,
            Test::PartAmong(..) | Test::During(_) => true,
            _ if filter.texts().iter().any(|text| !self.spelled(text).is_empty()) => true,
            _ => !has_word && !is_flag(filter),
        }
    }

    fn word_for_condition(&self, filter: &Filter) -> Option<String> {
        let (words, field) = (&self.question.words, filter.subject.as_field()?);
        if filter.test == Test::Missing && !filter.negated {
            let as_at = self.question.phrases.iter().find(|phrase| self.is_as_at(phrase));
            let goes_on =
                |word: &Word| word.has(&[Cue::Unfinished]) && word.text != "top" && field.data_type.is_temporal();
            let lacks = words.iter().find(|word| goes_on(word) || word.has(&[Cue::Negation, Cue::Absence, Cue::Lack]));
            return as_at.map(|phrase| &phrase.written).or(lacks.map(|word| &word.written)).cloned();
        }
        self.spelled_out(field).filter(|_| is_flag(filter) && !self.hints(&[Cue::Negation]))
    }

    /// "Personal trainer", for a column with `PT` in its name.
    pub fn spelled_out(&self, field: &Field) -> Option<String> {
        let words = &self.question.words;
        let starts = |initials: &str, at: usize| {
            let run = words.get(at..at + initials.len())?;
            let fits = run
                .iter()
                .zip(initials.chars())
                .all(|(word, letter)| word.text.len() > 2 && word.text.starts_with(letter));
            fits.then(|| self.question.written(at..at + initials.len()))
        };
        let names = tieout_headers::words(&field.column);
        let mut short = names.iter().filter(|name| (2..=4).contains(&name.len()));
        short.find_map(|initials| (0..words.len()).find_map(|at| starts(initials, at)))
    }

    /// The loose word with those that follow it.
    fn run_from(&self, start: usize, loose: &[usize]) -> String {
        self.question.written(start..start + (start..).take_while(|at| loose.contains(at)).count())
    }
}

fn is_flag(filter: &Filter) -> bool {
    let is_yes_or_no = |text: &&str| super::values::FLAGS.contains(&text.to_lowercase().as_str());
    filter.texts().iter().all(is_yes_or_no) && filter.numbers().iter().all(|number| [0.0, 1.0].contains(number))
}
