//! Links between a word and the query that code can neither confirm nor contradict. They are the model's reading.

use tieout_headers::Sense;
use tieout_messages::say;
use tieout_sql::function::AggregateFunction::Count;
use tieout_types::{DataType, DateRange};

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

    /// Without definitions, a word that the query does not visibly follow may still be met in a way that code cannot see.
    pub fn fault_unless(&self, may_be_met: bool, words: String) -> Remark {
        if may_be_met && !self.is_strict { Remark::Doubt(words) } else { Remark::Fault(words) }
    }

    /// What the figures are made of, where the question calls them something else.
    pub fn read_figures(&self) -> Vec<Remark> {
        if self.is_strict {
            return Vec::new();
        }
        let loose = self.loose_words();
        let figures = self.query.outputs.iter().map(|(_, term)| term).chain(self.query.orders.iter().map(|it| &it.key));
        let read = figures.filter(|term| term.is_measured()).filter_map(|term| self.read_figure(term, &loose));
        read.chain(self.query.measures.iter().filter_map(|measure| self.counts_filled_cells(measure))).collect()
    }

    fn read_figure(&self, term: &Term, loose: &[usize]) -> Option<Remark> {
        let words = &self.question.words;
        let columns = term.fields().filter(|it| is_figure(&it.column, it.data_type)).map(|field| field.column.as_str());
        let columns = crate::distinct(columns);
        let meaning = self.say.term(term);
        let doubt = |written: &str| Some(Remark::Doubt(say!(self.language, "checks.no_such_figure", written, meaning)));
        // Tax or profit is in no column of another name.
        if let Some(at) = loose.iter().find(|at| words[**at].has(&[Cue::Charge]))
            && columns.len() == 1
            && term.parts().all(|part| part.as_number().is_none_or(|number| !self.gives(number)))
        {
            return doubt(&self.run_from(*at, loose));
        }
        let is_named = |name: &Name| self.question.free_words().any(|word| name.suggests(word));
        let unnamed: Vec<Name> = columns.iter().map(|column| Name::new(column)).filter(|it| !is_named(it)).collect();
        unnamed.first()?;

        let kindred = self.question.free_words().find(|word| unnamed.iter().any(|name| name.evokes(word)));
        let tables = self.query.scans.iter().filter_map(|scan| self.defined.catalog.schema.table(&scan.table));
        let others = tables.flat_map(|table| &table.columns).filter(|it| is_figure(&it.name, it.data_type));
        let others: Vec<&str> =
            others.map(|it| it.name.as_str()).filter(|it| !self.query.columns().any(|own| own == it)).collect();
        let names_another = |(at, word): &(usize, &Word)| {
            let is_likely = kindred.is_none() && word.is_unknown() && !self.is_in_names(word) && !self.names_rows(*at);
            let is_it =
                |other: &&str| stem(&other.to_lowercase()) == word.stem || is_likely && Name::new(other).spells(word);
            word.is_free() && !self.is_column_word(word) && others.iter().any(is_it)
        };
        if let Some((_, word)) = self.question.demanding_words().find(names_another) {
            return doubt(&word.written);
        }
        let money = self.question.free_words().find(|word| word.is_money());
        let is_money = columns.iter().any(|column| names_money(column));
        let written = match (kindred, money, loose) {
            (Some(word), ..) => word.written.clone(),
            (_, Some(word), _) if !is_money && others.iter().any(|it| names_money(it)) => return doubt(&word.written),
            (_, Some(word), _) => word.written.clone(),
            (.., [first, ..]) => self.run_from(*first, loose),
            _ if is_money || self.hints(&[Cue::Count]) => return None,
            _ => return Some(Remark::Doubt(say!(self.language, "checks.chosen_figure", meaning))),
        };
        Some(Remark::Reading(say!(self.language, "checks.read_as", written, meaning)))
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

fn is_figure(column: &str, data_type: DataType) -> bool {
    data_type.is_numeric() && !Name::new(column).is_identity()
}

fn names_money(column: &str) -> bool {
    tieout_headers::has(&tieout_headers::spell_out(column), &[Sense::Money, Sense::MoneyIfFigure])
}

fn is_flag(filter: &Filter) -> bool {
    let is_yes_or_no = |text: &&str| super::values::FLAGS.contains(&text.to_lowercase().as_str());
    filter.texts().iter().all(is_yes_or_no) && filter.numbers().iter().all(|number| [0.0, 1.0].contains(number))
}
