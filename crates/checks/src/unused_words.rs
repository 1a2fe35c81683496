//! Words that the definitions do not know. One that looks like a value, or names a table or column, must show in the
//! query. A question made only of such words cannot be checked at all.

use std::ops::Range;

use tieout_catalog::words::TokenKind;
use tieout_catalog::{Language, Value, same_name};
use tieout_metrics::Meaning;

use crate::Review;
use crate::query::{Term, Test};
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
        let spelled = self.spelled_words();
        // A condition without text may be what a word such as "late" or "overdrawn" became.
        let interprets = self.query.filters.iter().any(|filter| {
            matches!(filter.test, Test::Against(..) | Test::Missing | Test::Holds) || filter.numbers() == [0.0]
        }) || self.query.has_exclusion;
        let is_unused =
            |at: usize, word: &Word| !spelled.iter().any(|place| place.contains(&at)) && !self.is_in_names(word);
        let mut unused: Vec<Range<usize>> = Vec::new();
        for (at, word) in self.question.demanding_words().filter(|(at, word)| word.is_text() && is_unused(*at, word)) {
            let is_wanted = match word.is_unknown() {
                true if self.is_strict() => word.stands_out || !interprets && !self.is_in_metric_description(word),
                true => {
                    self.names_unread_data(word)
                        || self.looks_like_value(at, interprets)
                            && !self.is_in_aliases(word)
                            && !self.is_glossed(at, &spelled)
                }
                false => {
                    self.names_unread_table(word)
                        || word.has(&[Cue::Weekday, Cue::Sign])
                            && self.is_strict()
                            && self.query.restrictions().all(|filter| matches!(filter.test, Test::During(_)))
                            && !word.has(&[Cue::Filler])
                }
            };
            match unused.last_mut() {
                Some(run) if is_wanted && run.end == at => run.end += 1,
                _ if is_wanted => unused.push(at..at + 1),
                _ => {}
            }
        }
        unused.retain(|run| run.len() > 1 || words[run.start].text.chars().count() > 1);
        let written = |run: Range<usize>| {
            let separator = if words[run.start].kind == TokenKind::Han { "" } else { " " };
            words[run].iter().map(|word| word.written.as_str()).collect::<Vec<&str>>().join(separator)
        };
        unused.into_iter().map(|run| self.lacks(&written(run))).collect()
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

    fn names_unread_table(&self, word: &Word) -> bool {
        let [Meaning::Table(table)] = &word.meanings[..] else { return false };
        !word.has(&[Cue::Filler]) && !self.is_reached(table)
    }

    /// The word is the name of a table or column that the query does not read.
    fn names_unread_data(&self, word: &Word) -> bool {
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
            || !interprets && !is_verb && ends_phrase && before.is_some_and(|word| word.has(&[Cue::Place]))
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

fn is_name(meaning: &Meaning) -> bool {
    matches!(
        meaning,
        Meaning::Metric(_) | Meaning::Dimension(_) | Meaning::Value { .. } | Meaning::Filter(_) | Meaning::Table(_)
    )
}
