//! Words that the definitions do not know. One that looks like a value, or names a table or column, must show in the
//! query. A question made only of such words cannot be checked at all.

use std::ops::Range;

use tieout_catalog::words::TokenKind;
use tieout_catalog::{Grain, Language, Value, same_name};
use tieout_metrics::Meaning;

use crate::Review;
use crate::query::{Field, Filter, Force, Term, Test};
use crate::question::{Cue, Name, Word};

/// The reason, if the checks against the question cannot be run.
pub(crate) fn why_unreadable(review: Review) -> Option<&'static str> {
    let Review { question, language, .. } = review;
    if question.is_cut {
        return Some(
            language.pick("The question is too long to be held against the query.", "问题太长，无法与查询核对。"),
        );
    }
    let spelled = review.spelled_words();
    let words: Vec<(usize, &Word)> = question.demanding_words().filter(|(_, word)| word.is_text()).collect();
    let is_used = |at: usize, word: &Word| spelled.iter().any(|place| place.contains(&at)) || review.is_in_names(word);
    let count = |is_counted: &dyn Fn(&Word) -> bool| {
        words.iter().filter(|(at, word)| is_counted(word) && !is_used(*at, word) && !word.stands_out).count()
    };
    let english = words.iter().filter(|(_, word)| word.has(&[Cue::English]) && word.text.len() > 1).count();
    let is_other_script = |word: &Word| word.kind == TokenKind::Word && !word.text.is_ascii();
    let is_foreign = count(&|word| word.has(&[Cue::Foreign]) || is_other_script(word)) > english
        || english == 0 && language == Language::English && count(&Word::is_unknown) > 2;
    if is_foreign || words.is_empty() && question.phrases.is_empty() {
        return Some("The question could not be held against the query: only English and Chinese can be.");
    }
    let is_understood = question
        .words
        .iter()
        .enumerate()
        .any(|(at, word)| word.is_text() && (is_used(at, word) || word.meanings.iter().any(is_name)));
    (language == Language::Chinese && !is_understood)
        .then_some("问题中的词与表名、列名或定义都对不上，无法与查询核对。可以在定义中添加中文同义词。")
}

impl Review<'_> {
    /// The question is in the catalogue's own words, so any other word in it is likely to be a condition.
    pub fn is_strict(&self) -> bool {
        self.query.is_metric_plan || !self.named_metrics().is_empty()
    }

    pub fn unused_words(&self) -> Vec<String> {
        let words = &self.question.words;
        let (spelled, is_strict) = (self.spelled_words(), self.is_strict());
        // A condition without text may be what a word such as "late" or "overdrawn" became.
        let is_textless = |filter: &Filter| {
            matches!(filter.test, Test::Against(..) | Test::Missing | Test::Holds) || filter.numbers() == [0.0]
        };
        let interprets = self.query.has_exclusion
            || self.query.filters.iter().any(|filter| is_textless(filter) && !self.is_defined(filter));
        let has_own_word = self.question.demands(&[Cue::Relative, Cue::Same, Cue::Sign]).is_some();
        let content = self.question.demanding_words().filter(|(_, word)| word.is_unknown() || is_table(word));
        let (used, unused): (Vec<_>, Vec<_>) =
            content.partition(|(at, word)| spelled.iter().any(|place| place.contains(at)) || self.is_in_names(word));
        let is_far_off =
            unused.iter().filter(|(_, word)| self.names_unread_data(word) && !self.is_in_aliases(word)).count() * 2
                > used.len();

        let mut runs: Vec<Range<usize>> = Vec::new();
        for (at, word) in unused {
            let is_wanted = if is_strict && word.is_unknown() {
                let is_absorbed = interprets && !(has_own_word && self.looks_like_value(at, false));
                word.stands_out || !is_absorbed && !self.is_in_metric_description(word)
            } else if self.names_unread_data(word) {
                let before = words[..at].iter().rev().find(|word| word.text != "the");
                is_strict
                    || is_far_off
                    || word.stands_out
                    || self.qualifies_table(at)
                    || before.is_some_and(|word| word.has(&[Cue::Split, Cue::Which])) && !self.is_modifier(at)
            } else {
                word.is_unknown()
                    && self.looks_like_value(at, interprets)
                    && !self.is_in_aliases(word)
                    && !self.is_glossed(at, &spelled)
            };
            match runs.last_mut() {
                Some(run) if is_wanted && run.end == at => run.end += 1,
                _ if is_wanted => runs.push(at..at + 1),
                _ => {}
            }
        }
        runs.retain(|run| run.len() > 1 || words[run.start].text.chars().count() > 1);
        let is_declared = |(a, b): &(Field, Field)| self.defined.relations.is_declared(a, b);
        let is_bare = self.query.joins.iter().all(is_declared)
            && self
                .query
                .restrictions()
                .all(|filter| matches!(filter.test, Test::During(_)) || self.is_defined(filter));
        let is_condition = |word: &Word| {
            word.has(&[Cue::Weekday, Cue::Sign, Cue::Same, Cue::Relative, Cue::Absence, Cue::Several])
                && word.meanings.is_empty()
                && !word.has(&[Cue::Filler])
        };
        let conditions = self
            .question
            .demanding_words()
            .filter(|(_, word)| is_strict && is_bare && is_condition(word) && !self.is_shown_by_split(word));
        runs.extend(conditions.map(|(at, _)| at..at + 1));
        runs.into_iter().map(|run| self.lacks(&self.question.written(run))).collect()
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
    fn spelled_words(&self) -> Vec<Range<usize>> {
        let filtered = self
            .query
            .filters
            .iter()
            .flat_map(|filter| filter.texts().into_iter().flat_map(|text| self.places_of(text, &filter.subject)));
        let used_dimensions = self.defined.dimensions.iter().filter(|dimension| {
            dimension
                .labels
                .iter()
                .any(|label| self.query.filters.iter().any(|filter| filter.subject.is_like(&label.subject)))
        });
        let labels = used_dimensions.flat_map(|dimension| dimension.term.parts().filter_map(Term::as_value));
        let texts = self
            .query
            .literals
            .iter()
            .chain(labels)
            .filter_map(|literal| if let Value::Text(text) = literal { Some(text) } else { None });
        filtered.chain(crate::distinct(texts).into_iter().flat_map(|text| self.spelled(text))).collect()
    }

    fn is_in_names(&self, word: &Word) -> bool {
        let names = self.query.scans.iter().flat_map(|scan| scan.columns.iter().chain([&scan.table]));
        names
            .map(|name| Name::new(name))
            .any(|name| if self.is_strict() { name.suggests(word) } else { name.evokes(word) })
    }

    fn is_in_aliases(&self, word: &Word) -> bool {
        self.query.outputs.iter().any(|(alias, _)| Name::new(alias).suggests(word))
    }

    fn is_in_metric_description(&self, word: &Word) -> bool {
        let descriptions = self
            .named_metrics()
            .into_iter()
            .flat_map(|(_, metrics)| metrics)
            .filter_map(|metric| metric.definition.description.as_deref());
        descriptions.map(Name::new).any(|description| description.has(word))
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
        let is_used =
            |name: &str| self.query.scans.iter().flat_map(|scan| &scan.columns).any(|column| same_name(column, name));
        self.reads_table(table)
            || ids.take(1).any(|id| is_used(&id.name))
            || self
                .query
                .scans
                .iter()
                .any(|scan| self.is_strict() && self.defined.relations.leads_to(&scan.table, table))
    }

    /// Capitalised, quoted, or alone after "in" or "from".
    fn looks_like_value(&self, at: usize, interprets: bool) -> bool {
        let words = &self.question.words;
        let word = &words[at];
        let before = words[..at].iter().rev().find(|word| word.text != "the");
        let ends_phrase = words
            .get(at + 1)
            .is_none_or(|next| next.kind == TokenKind::Mark || next.has(&[Cue::English]) || next.is_claimed());
        let is_acronym = word.written.len() > 1 && word.written.chars().all(|c| c.is_ascii_uppercase());
        let is_verb = word.text.ends_with("ing") || before.is_some_and(|word| word.text == "to");
        word.stands_out && !(is_acronym && self.is_defined_later(word))
            || !interprets && self.qualifies_table(at)
            || !interprets && !is_verb && ends_phrase && before.is_some_and(|word| word.has(&[Cue::Place]))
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
    fn is_defined_later(&self, word: &Word) -> bool {
        self.question.words.iter().filter(|other| other.written == word.written).count() > 1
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
