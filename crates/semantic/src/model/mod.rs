//! The definitions with their names resolved against the schema.

pub mod expression;
mod measure;
mod routes;
mod source;

pub use measure::{Aggregate, Form, Measure};
pub use routes::{Route, Step, goes_down};
pub use source::Source;
use tieout_messages::say;
use tieout_sql::quote_name;
use tieout_types::definitions::{Dimension, Metric, NamedFilter};
use tieout_types::names::{split_column, unknown_name, unquote};
use tieout_types::{Catalog, Column, Definitions, Language, Schema, Table};

use crate::error::{PlanErrorKind, Result};
use routes::Link;

pub struct Model<'a> {
    pub definitions: &'a Definitions,
    pub schema: &'a Schema,
    /// For messages.
    pub language: Language,
    links: Vec<Link>,
}

/// A dimension, whichever way it was written.
pub struct Attribute<'a> {
    pub name: &'a str,
    pub definition: &'a Dimension,
    pub table: &'a Table,
    pub sql: String,
    /// Absent when `sql` is computed.
    pub column: Option<&'a Column>,
    pub key: Option<&'a Column>,
}

impl<'a> Model<'a> {
    pub fn of(catalog: &'a Catalog, language: Language) -> Self {
        Self::new(&catalog.definitions, &catalog.schema, language)
    }

    pub fn new(definitions: &'a Definitions, schema: &'a Schema, language: Language) -> Self {
        Self { definitions, schema, language, links: definitions.relationships.iter().filter_map(Link::of).collect() }
    }

    pub fn table(&self, name: &str) -> Result<&'a Table> {
        self.schema.table(name).ok_or_else(|| match self.definitions.table(name) {
            Some(_) => PlanErrorKind::NotLoaded.because(say!(self.language, "semantic.needs_table_which_not", name)),
            None => {
                let loaded = self.schema.tables.iter().map(|table| &table.name);
                PlanErrorKind::Definitions.because(unknown_name("table", name, loaded))
            }
        })
    }

    pub fn metric(&self, name: &str) -> Result<(&'a str, &'a Metric)> {
        let unknown = || unknown_name("metric", name, self.definitions.metrics.keys());
        self.definitions.metric(name).ok_or_else(|| PlanErrorKind::UnknownName.because(unknown()))
    }

    pub fn filter(&self, name: &str) -> Result<(&'a str, &'a NamedFilter)> {
        let unknown = || unknown_name("named filter", name, self.definitions.filters.keys());
        self.definitions.filter(name).ok_or_else(|| PlanErrorKind::UnknownName.because(unknown()))
    }

    pub fn filter_table(&self, filter: &NamedFilter) -> Result<&'a Table> {
        self.table(&unquote(&filter.table))
    }

    pub fn attribute(&self, name: &str) -> Result<Attribute<'a>> {
        let unknown = || unknown_name("dimension", name, self.definitions.dimensions.keys());
        let (name, definition) =
            self.definitions.dimension(name).ok_or_else(|| PlanErrorKind::UnknownName.because(unknown()))?;
        let (owner, written) = definition.column.as_deref().map(split_column).unzip();
        let table = self.table(&owner.flatten().or(definition.table.as_deref().map(unquote)).unwrap_or_default())?;
        let plain = written.map(|name| column(table, &name)).transpose()?;
        let key = definition.key.as_deref().map(|key| column(table, &split_column(key).1)).transpose()?;
        let sql = plain
            .map_or_else(|| definition.sql.clone().unwrap_or_default(), |column| quote_name(&column.name).to_string());
        Ok(Attribute { name, definition, table, sql, column: plain, key })
    }
}

pub fn column<'a>(table: &'a Table, name: &str) -> Result<&'a Column> {
    table.column(name).ok_or_else(|| {
        let kind = format!("allowed column of {}", table.name);
        PlanErrorKind::Definitions.because(unknown_name(&kind, name, table.columns.iter().map(|column| &column.name)))
    })
}
