//! Whether the conversation refers to a table or column, and whether the query reads one that it refers to.

use tieout_types::names::unquote;
use tieout_types::{Table, same_name};

use super::Review;
use crate::query::{Field, Op, Term};
use crate::question::{Name, Phrase, Word, stem};

impl Review<'_> {
    /// By one of its columns, or as a dimension. An aggregate needs no naming: "more than 5 orders" counts them.
    pub fn names(&self, term: &Term) -> bool {
        let mut dimensions = self.question.phrases.iter().flat_map(Phrase::dimensions);
        dimensions.any(|name| self.is_dimension(term, name))
            || term.parts().any(|part| matches!(part, Term::Call(Op::Metric(_), _) | Term::Measure(_)))
            || term.fields().any(|field| self.names_column(field))
    }

    /// "Unsubscribed" or "full price", of a column called `subscribed` or `discount`.
    pub fn opposes(&self, term: &Term) -> bool {
        term.fields().any(|field| self.question.free_words().any(|word| word.is_opposite_of(&field.column)))
    }

    pub fn names_column(&self, field: &Field) -> bool {
        let (name, table) = (Name::of_column(&field.column, &field.table), Name::new(&field.table));
        let description = Name::new(self.defined.description(field).unwrap_or_default());
        self.question.free_words().any(|word| {
            // Where the definitions account for most words, a chance likeness to a small word or to the table is none.
            if self.is_strict && (!word.is_unknown() || table.suggests(word)) {
                return name.has(word);
            }
            name.evokes(word) || word.is_unknown() && description.has(word)
        })
    }

    pub fn names_table(&self, table: &str) -> bool {
        self.question.words.iter().any(|word| self.is_table_word(word, table))
    }

    pub fn is_table_word(&self, word: &Word, table: &str) -> bool {
        let is_namesake = word.is_claimed() && word.stem == stem(&table.to_lowercase());
        word.table().is_some_and(|named| same_name(&unquote(named), table))
            || is_namesake && word.names_dimension()
            || word.is_free() && Name::new(table).evokes(word)
    }

    /// The tables whose ids the column may hold: by a relationship or, failing that, by having its name early on.
    pub fn referred_tables(&self, field: &Field) -> Vec<String> {
        let has_it = |table: &&Table| {
            table.name != field.table
                && table.columns.iter().take(3).any(|column| same_name(&column.name, &field.column))
        };
        match self.defined.relations.identified_table(field) {
            Some(table) => vec![table],
            None => self.defined.catalog.schema.tables.iter().filter(has_it).map(|table| table.name.clone()).collect(),
        }
    }

    /// The word is in the name of a column that the query reads, as "minimum" is in `minimum_stay`.
    pub fn is_column_word(&self, word: &Word) -> bool {
        self.query.columns().any(|column| Name::new(column).suggests(word))
    }

    /// The query reads the table or its ids.
    pub fn reads_table(&self, table: &str) -> bool {
        let relations = &self.defined.relations;
        let is_id = |field: &Field| relations.identified_table(field).is_some_and(|own| same_name(&own, table));
        let is_read = self.query.scans.iter().any(|scan| same_name(&scan.table, table));
        is_read || self.query.parts().filter_map(Term::as_field).any(is_id) || self.plan_passes_through(table)
    }

    /// A metric plan lists no joins: it goes through the tables of its dimensions' paths, and its metrics' parents.
    fn plan_passes_through(&self, table: &str) -> bool {
        let is_parent = self.query.scans.iter().any(|scan| self.defined.relations.is_parent(table, &scan.table));
        let tells_paths_apart = self.defined.dimensions.iter().any(|dimension| dimension.is_via(table));
        let is_on_path =
            self.query.parts().flat_map(|part| self.dimensions(part)).any(|dimension| dimension.is_via(table));
        self.query.is_metric_plan && (is_on_path || is_parent && !tells_paths_apart)
    }
}
