//! Words that the definitions do not know. One that looks like a value, or names a table or column, must show in the
//! query. A question made only of such words cannot be checked at all.

use std::ops::Range;

use tieout_language::Meaning;
use tieout_messages::label;
use tieout_types::words::TokenKind;
use tieout_types::{Column, Grain, Language, Value, same_name};

use super::{Remark, Review};
use crate::distinct;
use crate::query::{Filter, Force, Term, Test};
use crate::question::{Cue, Name, Word, stem};

impl Review<'_> {
    /// The reason, if the checks against the question cannot be run.
    pub fn why_unreadable(&self) -> Option<&'static str> {
        let Review { question, language, .. } = *self;
        if question.is_cut {
            return Some(label!(language, "checks.question_too_long_held"));
        }
        let spelled = self.spelled_words();
        let is_used =
            |at: usize, word: &Word| spelled.iter().any(|place| place.contains(&at)) || self.is_in_names(word);
        let words = || question.demanding_words().filter(|(_, word)| word.is_text());
        let stray: Vec<&Word> =
            words().filter(|(at, word)| !word.stands_out && !is_used(*at, word)).map(|(_, word)| word).collect();
        let english = words().filter(|(_, word)| word.has(&[Cue::English]) && word.text.len() > 1).count();
        let foreign = stray
            .iter()
            .filter(|word| word.has(&[Cue::Foreign]) || word.kind == TokenKind::Word && !word.text.is_ascii());
        let is_strange = english == 0
            && language == Language::English
            && stray.iter().filter(|word| word.is_unknown()).count() > 2
            && !self.hints(&[Cue::Change]);
        if foreign.count() > english || is_strange || question.demanding_words().next().is_none() {
            return Some("The question could not be held against the query: only English and Chinese can be.");
        }
        let is_understood =
            |(at, word): (usize, &Word)| word.is_text() && (is_used(at, word) || word.meanings.iter().any(is_name));
        let has_chinese_names = self
            .query
            .scans
            .iter()
            .flat_map(|scan| scan.columns.iter().chain([&scan.table]))
            .any(|name| Language::of(name) == language);
        (language == Language::Chinese && !has_chinese_names && !question.words.iter().enumerate().any(is_understood))
            .then_some("问题中的词与表名、列名或定义都对不上，无法与查询核对。可以在定义中添加中文同义词。")
    }

    /// The words that nothing accounts for, any of which may stand for a part of the query.
    pub fn loose_words(&self) -> Vec<usize> {
        let spelled = self.spelled_words();
        let is_loose = |(at, word): &(usize, &Word)| {
            word.is_unknown() && !spelled.iter().any(|place| place.contains(at)) && !self.is_in_names(word)
        };
        self.question.demanding_words().filter(is_loose).map(|(at, _)| at).collect()
    }

    pub fn unused_words(&self) -> Vec<Remark> {
        let (words, spelled) = (&self.question.words, self.spelled_words());
        let content = self.question.demanding_words().filter(|(_, word)| word.is_unknown() || is_table(word));
        let (used, unused): (Vec<_>, Vec<_>) = content.partition(|(at, word)| {
            spelled.iter().any(|place| place.contains(at))
                || self.is_in_names(word) && !self.is_means(*at) && !self.is_swapped(*at)
        });
        let unread = unused.iter().filter(|(_, word)| self.names_unread_data(word) && !self.is_in_aliases(word));
        let is_far_off = unread.count() * 2 > used.len();

        let mut runs: Vec<Range<usize>> = Vec::new();
        for (at, _) in unused.into_iter().filter(|(at, _)| {
            self.is_missed(*at, is_far_off) && !self.is_glossed(*at, &spelled) && !self.names_rows(*at)
        }) {
            match runs.last_mut() {
                Some(run) if run.end == at => run.end += 1,
                _ => runs.push(at..at + 1),
            }
        }
        runs.retain(|run| run.len() > 1 || words[run.start].text.chars().count() > 1);
        runs.extend(self.unused_conditions().into_iter().map(|at| at..at + 1));
        let remark = |run: Range<usize>| match self.lacks(&self.question.written(run.clone())) {
            words if self.is_strict || run.into_iter().any(|at| self.is_plainly_unused(at)) => Remark::Fault(words),
            words => Remark::Doubt(words),
        };
        runs.into_iter().map(remark).collect()
    }

    /// It is a column's very name, or stands where only a value can. Any other word may be the user's own for something.
    fn is_plainly_unused(&self, at: usize) -> bool {
        let word = &self.question.words[at];
        let is_acronym = word.written.len() > 1 && word.written.chars().all(|c| c.is_ascii_uppercase());
        let mut columns = self.defined.catalog.schema.tables.iter().flat_map(|table| &table.columns);
        self.is_swapped(at)
            || word.stands_out && !is_acronym
            || self.stands_as_value(at)
                && word.table().is_none()
                && !self.query.restrictions().any(|it| !self.is_asked(it))
            || columns
                .any(|column| same_name(&tieout_headers::singular(&word.text), &tieout_headers::singular(&column.name)))
    }

    /// "Visits" or "sales", of a table that has a visit's id or a sale's date, are its rows.
    pub fn names_rows(&self, at: usize) -> bool {
        let word = &self.question.words[at];
        let is_group = self.question.word_before(at).is_some_and(|before| before.has(&[Cue::Split, Cue::Which]));
        let tables = self.query.scans.iter().filter_map(|scan| self.defined.catalog.schema.table(&scan.table));
        let mut columns = tables.flat_map(|table| table.columns.iter().enumerate());
        let says_so = |(place, column): (usize, &Column)| {
            let (name, parts) = (Name::new(&column.name), tieout_headers::words(&column.name));
            let is_its_own = place == 0 && (name.is_identity() || tieout_headers::is_identifier(&column.name));
            let is_noun = !word.text.ends_with("ed") && parts.len() == 2 && stem(&parts[0]) == word.stem;
            name.has(word) && is_its_own || is_noun && (column.data_type.is_temporal() || parts[1].starts_with("am"))
        };
        !self.is_strict && !is_group && word.table().is_none() && columns.any(says_so)
    }

    /// Whether it matters that the query has no trace of this word.
    fn is_missed(&self, at: usize, is_far_off: bool) -> bool {
        let word = &self.question.words[at];
        // A condition without text may be what a word such as "late" or "overdrawn" became.
        let is_textless = |filter: &Filter| {
            matches!(filter.test, Test::Against(..) | Test::Missing | Test::Holds) || filter.numbers() == [0.0]
        };
        let interprets = self.query.has_exclusion
            || self.query.filters.iter().any(|filter| is_textless(filter) && !self.is_defined(filter));
        if self.is_strict && word.is_unknown() {
            let has_own_word = self.question.demands(&[Cue::Relative, Cue::Same, Cue::Sign]).is_some();
            let is_absorbed = interprets && !(has_own_word && self.stands_as_value(at));
            return word.stands_out || !is_absorbed && !self.is_in_metric_description(word);
        }
        if self.names_unread_data(word) {
            let is_topic = self.question.word_before(at).is_some_and(|word| word.has(&[Cue::Split, Cue::Which]))
                && !self.is_modifier(at);
            return self.is_strict
                || self.is_swapped(at)
                || is_far_off
                || is_topic
                || word.stands_out
                || self.qualifies_table(at);
        }
        let is_name = word.stands_out && !self.is_explained_abbreviation(word);
        word.is_unknown() && !self.is_in_aliases(word) && (is_name || !interprets && self.stands_as_value(at))
    }

    /// Words such as "weekends" or "negative", when the query has no condition at all that they could have become.
    fn unused_conditions(&self) -> Vec<usize> {
        let is_bare = self.query.joins.iter().all(|(a, b)| self.defined.relations.is_declared(a, b))
            && self
                .query
                .restrictions()
                .all(|filter| matches!(filter.test, Test::During(_)) || self.is_defined(filter));
        let cues = [Cue::Weekday, Cue::Sign, Cue::Same, Cue::Relative, Cue::Absence, Cue::Several];
        let is_condition = |word: &Word| word.has(&cues) && word.meanings.is_empty() && !word.has(&[Cue::Filler]);
        let unused = self
            .question
            .demanding_words()
            .filter(|(_, word)| self.is_strict && is_bare && is_condition(word) && !self.is_shown_by_split(word));
        unused.map(|(at, _)| at).collect()
    }

    /// "Weekend or weekday" may be answered by a split or a label, with no filter.
    fn is_shown_by_split(&self, word: &Word) -> bool {
        self.is_in_names(word)
            || self.query.filters.iter().any(|filter| filter.force == Force::Label)
            || word.has(&[Cue::Weekday]) && self.query.splits.iter().any(|split| split.grain() == Some(Grain::Day))
    }

    /// "Population" in "population density", where the query reads the density.
    fn is_modifier(&self, at: usize) -> bool {
        self.question.words.get(at + 1).is_some_and(|next| next.is_text() && self.is_in_names(next))
    }

    /// The words that some text in the query stands for.
    pub fn spelled_words(&self) -> Vec<Range<usize>> {
        let of_filter = |filter: &Filter| -> Vec<Range<usize>> {
            filter.texts().into_iter().flat_map(|text| self.places_of(text, &filter.subject)).collect()
        };
        let dimensions = self.defined.dimensions.iter().filter(|dimension| self.tests_labels_of(dimension));
        let labels = dimensions.flat_map(|dimension| dimension.term.parts().filter_map(Term::as_text));
        let literals = self
            .query
            .literals
            .iter()
            .filter_map(|literal| if let Value::Text(text) = literal { Some(text.as_str()) } else { None });
        let others = distinct(literals.chain(labels)).into_iter().flat_map(|text| self.spelled(text));
        self.query.filters.iter().flat_map(of_filter).chain(others).collect()
    }

    pub fn is_in_names(&self, word: &Word) -> bool {
        let names = self.query.scans.iter().flat_map(|scan| scan.columns.iter().chain([&scan.table]));
        names
            .map(|name| Name::new(name))
            .any(|name| if self.is_strict { name.suggests(word) } else { name.evokes(word) })
    }

    /// "Ship" in "sent by ship" is a value, though the query reads `shipdate`.
    fn is_means(&self, at: usize) -> bool {
        let words = &self.question.words;
        let follows_by = self.question.word_before(at).is_some_and(|word| ["by", "via"].contains(&word.text.as_str()));
        let is_alone = words.get(at + 1).is_none_or(|next| !next.is_text() || next.has(&[Cue::English]));
        let is_split =
            self.query.splits.iter().flat_map(Term::fields).any(|field| Name::new(&field.column).suggests(&words[at]));
        self.is_strict
            && follows_by
            && is_alone
            && !is_split
            && !self.query.columns().any(|column| Name::new(column).has(&words[at]))
    }

    /// "Average price" where the table has a price, and the query reads only its cost.
    fn is_swapped(&self, at: usize) -> bool {
        let word = &self.question.words[at];
        let is_figure = self
            .question
            .word_before(at)
            .is_some_and(|word| word.has(&[Cue::Average, Cue::Median, Cue::Total, Cue::High, Cue::Low]));
        let tables = self.query.scans.iter().filter_map(|scan| self.defined.catalog.schema.table(&scan.table));
        let mut columns = tables.flat_map(|table| &table.columns);
        is_figure
            && self.question.words.get(at + 1).is_none_or(|next| next.text != "of")
            && !self.is_column_word(word)
            && !self.is_modifier(at)
            && columns.any(|column| column.data_type.is_numeric() && Name::new(&column.name).is(word))
    }

    fn is_in_aliases(&self, word: &Word) -> bool {
        self.query.outputs.iter().any(|(alias, _)| Name::new(alias).suggests(word))
    }

    fn is_in_metric_description(&self, word: &Word) -> bool {
        let mut descriptions = self.named_metrics().filter_map(|metric| metric.definition.description.as_deref());
        descriptions.any(|description| Name::new(description).has(word))
    }

    /// The word is the name of a table or column that the query does not read.
    fn names_unread_data(&self, word: &Word) -> bool {
        if let [Meaning::Table(table)] = &word.meanings[..] {
            return !self.is_reached(table);
        }
        self.defined.catalog.schema.tables.iter().any(|table| {
            let is_read = self.query.scans.iter().any(|scan| scan.table == table.name);
            let names_column = table.columns.iter().any(|column| {
                let name = Name::of_column(&column.name, &table.name);
                name.is(word) || is_read && name.has(word) && !self.is_in_aliases(word)
            });
            Name::new(&table.name).is(word) && !self.is_reached(&table.name) || names_column
        })
    }

    /// The query reads the table, or a column that holds its ids.
    fn is_reached(&self, table: &str) -> bool {
        let ids = self
            .defined
            .catalog
            .schema
            .table(table)
            .into_iter()
            .flat_map(|table| &table.columns)
            .filter(|column| column.name.to_lowercase().ends_with("id") && column.name.len() > 2);
        let is_used = |name: &str| self.query.columns().any(|column| same_name(column, name));
        self.reads_table(table)
            || ids.take(1).any(|id| is_used(&id.name))
            || self.query.scans.iter().any(|scan| self.is_strict && self.defined.relations.leads_to(&scan.table, table))
    }

    /// Alone after "in" or "from", or before the name of a table.
    fn stands_as_value(&self, at: usize) -> bool {
        let words = &self.question.words;
        let follows_place =
            self.question.word_before(at).is_some_and(|word| word.has(&[Cue::Place]) && word.text != "to");
        let ends_phrase =
            words.get(at + 1).is_none_or(|next| !next.is_text() || next.has(&[Cue::English]) || next.is_claimed());
        self.qualifies_table(at) || follows_place && ends_phrase && !words[at].text.ends_with("ing")
    }

    /// "Express" in "how many express orders".
    fn qualifies_table(&self, at: usize) -> bool {
        let words = &self.question.words;
        let names_table = |word: &Word| self.query.scans.iter().any(|scan| Name::new(&scan.table).is(word));
        let starts_phrase = words[..at].last().is_none_or(|before| {
            before.has(&[Cue::Count, Cue::Which, Cue::Place])
                || ["of", "on", "with", "all", "total"].contains(&before.text.as_str())
        });
        starts_phrase && words.get(at + 1).is_some_and(names_table) && !self.is_in_aliases(&words[at])
    }

    /// An abbreviation that the question goes on to explain.
    fn is_explained_abbreviation(&self, word: &Word) -> bool {
        let is_acronym = word.written.len() > 1 && word.written.chars().all(|c| c.is_ascii_uppercase());
        is_acronym && self.question.words.iter().filter(|other| other.written == word.written).count() > 1
    }

    /// "Chicago (ORD)": the name beside a code that the query uses.
    fn is_glossed(&self, at: usize, spelled: &[Range<usize>]) -> bool {
        let words = &self.question.words;
        let next = (at..words.len()).find(|next| !words[*next].stands_out || !words[*next].is_text());
        next.is_some_and(|next| words[next].text == "(" && spelled.iter().any(|place| place.start == next + 1))
    }
}

fn is_table(word: &Word) -> bool {
    matches!(word.meanings[..], [Meaning::Table(_)]) && !word.has(&[Cue::Filler])
}

fn is_name(meaning: &Meaning) -> bool {
    matches!(
        meaning,
        Meaning::Metric(_) | Meaning::Dimension(_) | Meaning::Value { .. } | Meaning::Filter(_) | Meaning::Table(_)
    )
}
