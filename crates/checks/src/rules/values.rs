//! Filters on text: each value was asked for, and each value that was asked for is there.

use tieout_language::Meaning;
use tieout_messages::say;
use tieout_types::names::unquote;
use tieout_types::{Column, Value, same_name};

use super::Review;
use super::times::hour_of;
use crate::defined::Dimension;
use crate::query::{Filter, Term};
use crate::question::{Cue, Name, Phrase, Polarity, Standing};
use crate::wording::spoken;

/// What a yes-or-no column holds.
pub const FLAGS: [&str; 8] = ["yes", "no", "y", "n", "true", "false", "是", "否"];

impl Review<'_> {
    pub fn are_values_asked(&self, values: &[Value], filter: &Filter) -> bool {
        let is_asked = |value: &Value| match (value, value.as_f64()) {
            (Value::Text(text), _) if let Some(hour) = hour_of(text) => {
                self.is_hour_asked(hour) && (!filter.negated || self.hints(&[Cue::Negation]))
            }
            (Value::Text(text), _) => {
                self.is_text_asked(text, filter)
                    || self.is_named_flag(text, &filter.subject)
                    || self.is_day_of_named_class(text)
            }
            (_, Some(number)) => self.is_exact_number_asked(number, &filter.subject),
            _ => self.names(&filter.subject),
        };
        // "The meeting rooms" may be all of "Meeting Room 1" and "Meeting Room 2", but not just one.
        let is_one_of_many = |text: &str| {
            let places = self.places_of(text, &filter.subject);
            let mut ends = places.iter().map(|place| &self.question.words[place.end - 1]);
            text.ends_with(|c: char| c.is_ascii_digit())
                && !places.is_empty()
                && ends.all(|last| last.text.ends_with('s') && !last.is_claimed())
        };
        let alike = self.query.restrictions().filter(|other| other.subject.is_like(&filter.subject));
        if matches!(crate::distinct(alike.flat_map(Filter::texts))[..], [only] if is_one_of_many(only)) {
            return false;
        }
        self.is_complement(filter) || values.iter().all(is_asked) && self.is_role_asked(&filter.subject)
    }

    pub fn is_pattern_asked(&self, pieces: &[String], filter: &Filter) -> bool {
        // "Starts with Mc", "ends in ez".
        let is_fragment = |piece: &str| {
            let piece = piece.trim().to_lowercase();
            self.question
                .free_words()
                .any(|word| word.text == piece || piece.len() >= 3 && word.text.starts_with(&piece))
        };
        match pieces {
            [] => self.names(&filter.subject),
            _ => pieces.iter().all(|piece| self.is_text_asked(piece, filter) || is_fragment(piece)),
        }
    }

    pub fn dropped_value(&self, phrase: &Phrase) -> Option<String> {
        let is_kept = |meaning: &Meaning| {
            // "High" and "open" are ordinary words too, so one with another meaning demands nothing.
            let Meaning::Value { dimension, value } = meaning else { return true };
            let has_value = |filter: &Filter| {
                let is_it = |text: &&str| same_name(text, value) || self.spelled(text).contains(&phrase.words);
                self.is_dimension(&filter.subject, dimension)
                    && (filter.texts().iter().any(is_it) || self.is_complement(filter))
            };
            // "Web versus store" is answered by a split.
            let is_shown = (self.hints(&[Cue::Change, Cue::Ratio]) || phrase.standing != Standing::Demand)
                && self.query.groups.iter().any(|group| self.is_dimension(group, dimension));
            is_shown
                || self.query.all_filters().any(has_value)
                || self.defined.dimension(dimension).is_some_and(|own| self.tests_labels_of(own))
        };
        (!phrase.meanings.iter().any(is_kept)).then(|| self.lacks(&phrase.written))
    }

    /// "Customers who bought both tents and bags", listed as those who bought either.
    pub fn either_for_both(&self) -> Option<String> {
        let words = &self.question.words;
        let (at, both) = self.question.demanding_words().find(|(at, word)| {
            word.text == "both" && words[..*at].last().is_some_and(|before| !before.has(&[Cue::Place]))
        })?;
        let is_either = |filter: &Filter| {
            let follows_both = |text: &&str| self.places_of(text, &filter.subject).iter().any(|place| place.start > at);
            let is_only_test =
                self.query.restrictions().filter(|other| other.subject.is_like(&filter.subject)).count() == 1;
            !filter.negated && is_only_test && filter.texts().into_iter().filter(follows_both).count() == 2
        };
        let written = &both.written;
        (self.query.measures.is_empty()
            && !self.query.shown().any(|term| self.query.restrictions().any(|filter| filter.subject.is_like(term)))
            && self.query.restrictions().any(is_either))
        .then(|| say!(self.language, "checks.said_but_query_content", written))
    }

    /// "Patients in Ohio", held against the doctor's state where patients have a state of their own.
    pub fn of_another_table(&self) -> Option<String> {
        self.query.restrictions().find_map(|filter| {
            let field = filter.subject.as_field().filter(|field| !Name::new(&field.column).is_identity())?;
            let text = *filter.texts().first()?;
            let [place] = &crate::distinct(self.places_of(text, &filter.subject))[..] else { return None };
            let [.., owner, link] = &self.question.words[..place.start] else { return None };
            let table = self.defined.catalog.schema.table(&unquote(owner.table()?))?;
            let is_alike = |column: &Column| Name::new(&column.name).ends_like(&Name::new(&field.column));
            let is_its_own = |other: &Filter| {
                other.texts().contains(&text) && other.subject.fields().any(|own| own.table == table.name)
            };
            let is_misplaced = ["in", "from"].contains(&link.text.as_str())
                && !self.defined.relations.leads_to(&table.name, &field.table)
                && table.columns.iter().any(is_alike)
                && !self.query.restrictions().any(is_its_own);
            let (written, used) = (&owner.written, spoken(&field.table));
            is_misplaced.then(|| say!(self.language, "checks.said_but_query_looks", text, written, used))
        })
    }

    /// The query has a condition on what a computed dimension's labels depend on.
    pub fn tests_labels_of(&self, dimension: &Dimension) -> bool {
        dimension
            .labels
            .iter()
            .any(|label| self.query.filters.iter().any(|filter| filter.subject.is_like(&label.subject)))
    }

    /// A yes or no in a column that the question names.
    pub fn is_named_flag(&self, text: &str, subject: &Term) -> bool {
        FLAGS.contains(&text.to_lowercase().as_str())
            && !self.has_listed_values(subject)
            && subject.fields().any(|field| self.names_column(field))
    }

    pub fn has_listed_values(&self, subject: &Term) -> bool {
        self.dimensions(subject).iter().any(|dimension| !dimension.definition.values.is_empty())
    }

    /// "Not cancelled" written as the list of the other statuses.
    pub fn is_complement(&self, filter: &Filter) -> bool {
        let negated =
            self.question.phrases.iter().filter(|phrase| self.question.polarity(&phrase.words) != Polarity::Plain);
        self.lists_all_but(filter, &negated.flat_map(Phrase::values).collect::<Vec<&str>>())
    }

    pub fn lists_all_but(&self, filter: &Filter, barred: &[&str]) -> bool {
        let among = |texts: &[&str], value: &str| texts.iter().any(|text| same_name(text, value));
        let is_rest_of = |dimension: &&Dimension| {
            let mut values = dimension.definition.values.keys();
            values.clone().any(|value| among(barred, value))
                && values.all(|value| among(barred, value) != among(&filter.texts(), value))
        };
        !filter.negated && self.dimensions(&filter.subject).iter().any(is_rest_of)
    }

    fn is_text_asked(&self, text: &str, filter: &Filter) -> bool {
        let needs_negation = filter.negated && !self.query.has_exclusion && !self.has_twin(filter, text);
        self.places_of(text, &filter.subject)
            .iter()
            .any(|place| !needs_negation || self.question.polarity(place) != Polarity::Plain)
    }

    /// Where one column is two dimensions, as a customer's and a supplier's country are, the plain word means one.
    fn is_role_asked(&self, subject: &Term) -> bool {
        let own = self.dimensions(subject);
        let is_named = |dimension: &Dimension| {
            self.question.phrases.iter().any(|phrase| phrase.dimensions().contains(&dimension.name))
                || dimension.definition.via.iter().any(|step| self.names_table(step))
        };

        let is_meant_instead = |other: &Dimension| {
            other.is_plainly_named() && self.is_in_reach(other) && own.iter().any(|own| own.term.is_like(&other.term))
        };
        own.iter().any(|own| own.is_plainly_named() || is_named(own))
            || !self.defined.dimensions.iter().any(is_meant_instead)
    }
}
