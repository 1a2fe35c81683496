//! The definitions with their names resolved against the schema. Make one for a catalog and keep it: each definition
//! is parsed when it is first asked for, and a fault in one stays with that one and what is built on it.

pub mod expression;
mod index;
mod measure;
mod routes;
mod row_rules;
mod source;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};

use index::NameIndex;
use indexmap::IndexMap;
pub use measure::{BaseMetric, BoundMetric, MetricForm};
pub use routes::{ForeignKey, Hop, JoinPath, goes_down};
pub use row_rules::BoundRule;
pub use source::FromClause;
use sqlparser::ast::Expr;
use sqlparser::dialect::DuckDbDialect;
use sqlparser::tokenizer::{Token, Tokenizer};
use tieout_sql::{CheckedPlan, Refusal, quote_name};
use tieout_types::definitions::{Dimension, Metric, NamedFilter, OverTime, Parent, lists};
use tieout_types::names::{nearest_names, split_column, unquote};
use tieout_types::profile::{ColumnProfile, TableProfile};
use tieout_types::{
    Argument, Calendar, Catalog, Column, Definitions, Language, Message, Schema, Table, message, same_name,
};

use crate::error::{PlanError, PlanErrorKind, Result};

type RouteEnds = (String, String, Vec<String>);

pub struct Model<'a> {
    pub definitions: &'a Definitions,
    pub schema: &'a Schema,
    pub calendar: Calendar,
    pub links: Vec<ForeignKey>,
    profiles: &'a [TableProfile],
    unlisted: Option<&'a IndexMap<String, Metric>>,
    unlisted_names: NameIndex,
    table_names: NameIndex,
    /// One for each table.
    column_names: Vec<NameIndex>,
    metric_names: NameIndex,
    dimension_names: NameIndex,
    filter_names: NameIndex,
    /// Each metric's formula, `having` or aggregate.
    parsed_metrics: Vec<OnceCell<Box<Result<Expr>>>>,
    routes: RefCell<HashMap<RouteEnds, Result<Option<JoinPath>>>>,
}

/// A dimension, whichever way it was written.
pub struct BoundDimension<'a> {
    pub name: &'a str,
    pub definition: &'a Dimension,
    pub table: &'a Table,
    pub sql: String,
    /// Absent when `sql` is computed.
    pub column: Option<&'a Column>,
    pub key: Option<&'a Column>,
}

impl<'a> Model<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let model = Self::new(&catalog.definitions, &catalog.schema, catalog.calendar());
        Self { profiles: &catalog.profiles, unlisted: Some(&catalog.unlisted), ..model }
    }

    pub fn new(definitions: &'a Definitions, schema: &'a Schema, calendar: Calendar) -> Self {
        Self {
            definitions,
            schema,
            calendar,
            links: ForeignKey::all(definitions),
            profiles: &[],
            unlisted: None,
            unlisted_names: NameIndex::default(),
            table_names: NameIndex::default(),
            column_names: schema.tables.iter().map(|_| NameIndex::default()).collect(),
            metric_names: NameIndex::default(),
            dimension_names: NameIndex::default(),
            filter_names: NameIndex::default(),
            parsed_metrics: vec![OnceCell::new(); definitions.metrics.len()],
            routes: RefCell::default(),
        }
    }

    pub fn table(&self, name: &str) -> Result<&'a Table> {
        let found = self.table_position(name).map(|position| &self.schema.tables[position]);
        found.ok_or_else(|| match self.definitions.table(name) {
            Some(_) => PlanErrorKind::NotLoaded.because(message!("semantic.needs_table_which_not", name)),
            None => {
                let loaded = self.schema.tables.iter().map(|table| &table.name);
                PlanErrorKind::Definitions.because(unknown_name(message!("model.table"), name, loaded))
            }
        })
    }

    pub fn column(&self, table: &'a Table, name: &str) -> Result<&'a Column> {
        self.column_position(table, name).map(|position| &table.columns[position]).ok_or_else(|| {
            let kind = message!("model.allowed_column", table = table.name);
            PlanErrorKind::Definitions.because(unknown_name(kind, name, table.columns.iter().map(|it| &it.name)))
        })
    }

    pub fn metric(&self, name: &str) -> Result<(&'a str, &'a Metric)> {
        let listed = entry(&self.metric_names, &self.definitions.metrics, name);
        listed.or_else(|| entry(&self.unlisted_names, self.unlisted?, name)).ok_or_else(|| self.unknown_metric(name))
    }

    /// A drafted metric's words in the language, where its name is in the other.
    pub fn translated_metric(&self, name: &str, language: Language) -> Option<&'a str> {
        let (name, metric) = self.metric(name).ok().filter(|_| self.definitions.unlisted_metrics)?;
        let mut synonyms = metric.synonyms.iter().filter(|_| Language::of(name) != language);
        synonyms.find(|synonym| Language::of(synonym) == language).map(String::as_str)
    }

    /// Its place among the definitions' metrics.
    pub fn metric_position(&self, name: &str) -> Option<usize> {
        position(&self.metric_names, &self.definitions.metrics, name)
    }

    pub fn filter(&self, name: &str) -> Result<(&'a str, &'a NamedFilter)> {
        let filters = &self.definitions.filters;
        let unknown = || unknown_name(message!("model.named_filter"), name, filters.keys());
        entry(&self.filter_names, filters, name).ok_or_else(|| PlanErrorKind::UnknownName.because(unknown()))
    }

    pub fn filter_table(&self, filter: &NamedFilter) -> Result<&'a Table> {
        self.table(&unquote(&filter.table))
    }

    pub fn attribute(&self, name: &str) -> Result<BoundDimension<'a>> {
        let dimensions = &self.definitions.dimensions;
        let unknown = || unknown_name(message!("model.dimension"), name, dimensions.keys());
        let (name, definition) = entry(&self.dimension_names, dimensions, name)
            .ok_or_else(|| PlanErrorKind::UnknownName.because(unknown()))?;
        let (owner, written) = definition.column.as_deref().map(split_column).unzip();
        let table = self.table(&owner.flatten().or(definition.table.as_deref().map(unquote)).unwrap_or_default())?;
        let column = written.map(|name| self.column(table, &name)).transpose()?;
        let key = definition.key.as_deref().map(|key| self.column(table, &split_column(key).1)).transpose()?;
        let sql = column.map_or_else(|| definition.sql.clone().unwrap_or_default(), |column| quote_name(&column.name));
        Ok(BoundDimension { name, definition, table, sql, column, key })
    }

    /// The date that periods filter the table's rows on.
    pub fn time(&self, table: &Table) -> Option<&'a str> {
        self.definitions.table(&table.name)?.time.as_deref()
    }

    pub fn parent(&self, table: &Table) -> Option<&'a Parent> {
        self.definitions.table(&table.name)?.parent.as_ref()
    }

    pub fn profile(&self, table: &Table) -> Option<&'a TableProfile> {
        self.profiles.iter().find(|profile| profile.table == table.name)
    }

    pub fn column_profile(&self, table: &Table, column: &str) -> Option<&'a ColumnProfile> {
        self.profile(table)?.columns.get(self.column_position(table, column)?)
    }

    /// The labels of the column that are taken as one, each with its other spellings.
    pub fn spellings(&self, table: &Table, column: &str) -> &'a [(String, Vec<String>)] {
        let is_merged = self.definitions.table(&table.name).is_some_and(|table| lists(&table.merge_labels, column));
        let merged =
            self.column_profile(table, column).filter(|_| is_merged && !self.is_key_column(&table.name, column));
        merged.map_or(&[], |column| &column.spellings)
    }

    /// The table's columns that a fragment of SQL names.
    pub fn columns_in(&self, table: &'a Table, sql: &str) -> Vec<&'a Column> {
        let positions: BTreeSet<usize> =
            words(sql).iter().filter_map(|word| self.column_position(table, word)).collect();
        positions.into_iter().map(|position| &table.columns[position]).collect()
    }

    /// Whether the definitions make the column part of a key or of a relationship, so that its numbers are names.
    pub fn is_key_column(&self, table: &str, column: &str) -> bool {
        let key = self.definitions.table(table).into_iter().flat_map(|table| &table.key);
        let sides = self.links.iter().flat_map(|it| [(&it.child, &it.child_columns), (&it.parent, &it.parent_columns)]);
        let linked = sides.filter(|(own, _)| same_name(own, table)).flat_map(|(_, columns)| columns);
        key.chain(linked).any(|own| same_name(&unquote(own), column))
    }

    /// The level that is taken of this column, if there is one. Nothing may then add the column over dates.
    pub fn level_of(&self, table: &Table, column: &str) -> Option<BaseMetric<'a>> {
        let levels = self.definitions.metrics.iter().filter(|(_, metric)| metric.over_time == Some(OverTime::Last));
        levels.filter_map(|(name, _)| self.measure(name).ok()?.as_aggregate().cloned()).find(|level| {
            let MetricForm::Rows(sql) = &level.form else { return false };
            let names_it = words(&sql.to_string()).iter().any(|word| same_name(word, column));
            level.table.name == table.name && !level.is_count() && names_it
        })
    }

    /// Puts a definition's SQL before the guard with only the columns that it names, so that checking every
    /// definition of a wide table takes no longer for its width.
    pub fn guard(&self, sql: &str) -> Result<CheckedPlan, Refusal> {
        let words = words(sql);
        let narrowed = |position: usize| {
            let table = &self.schema.tables[position];
            let named = words.iter().filter_map(|word| self.column_position(table, word));
            let named: BTreeSet<usize> = named.chain([0]).collect();
            let columns = named.into_iter().filter_map(|position| table.columns.get(position).cloned()).collect();
            Table { name: table.name.clone(), columns, has_denied_columns: table.has_denied_columns }
        };
        let tables: BTreeSet<usize> = words.iter().filter_map(|word| self.table_position(word)).collect();
        let schema = Schema { tables: tables.into_iter().map(narrowed).collect() };
        // A refusal lists the valid names, so it comes from the whole schema.
        let check = |schema| tieout_sql::check(sql, schema, self.calendar.as_of);
        check(&schema).or_else(|_| check(self.schema))
    }

    fn table_position(&self, name: &str) -> Option<usize> {
        self.table_names.position(name, self.schema.tables.iter().map(|table| &table.name))
    }

    fn column_position(&self, table: &Table, name: &str) -> Option<usize> {
        self.column_names[self.table_position(&table.name)?].position(name, table.columns.iter().map(|it| &it.name))
    }

    fn unknown_metric(&self, name: &str) -> PlanError {
        let defined = self.definitions.metrics.keys();
        PlanErrorKind::UnknownName.because(unknown_name(message!("model.metric"), name, defined))
    }

    fn parsed_metric(&self, name: &str) -> Result<Expr> {
        let metric = self.metric(name)?.1;
        let sql = metric.formula.as_ref().or(metric.per.as_ref().and(metric.having.as_ref())).or(metric.sql.as_ref());
        let parse = || expression::parse(sql.map_or("", String::as_str));
        let Some(position) = self.metric_position(name) else { return parse() };
        self.parsed_metrics[position].get_or_init(|| parse().into()).as_ref().clone()
    }
}

fn unknown_name<'a>(kind: Message, name: &str, valid: impl Iterator<Item = &'a String>) -> Message {
    match nearest_names(name, valid) {
        valid if valid.is_empty() => message!("model.none_defined", kind, name),
        valid => message!("model.unknown_name", kind, name, valid = Argument::list(valid)),
    }
}

fn position<T>(index: &NameIndex, map: &IndexMap<String, T>, name: &str) -> Option<usize> {
    index.position(&unquote(name), map.keys().map(|key| unquote(key)))
}

fn entry<'a, T>(index: &NameIndex, map: &'a IndexMap<String, T>, name: &str) -> Option<(&'a str, &'a T)> {
    map.get_index(position(index, map, name)?).map(|(key, value)| (key.as_str(), value))
}

fn words(sql: &str) -> Vec<String> {
    let tokens = Tokenizer::new(&DuckDbDialect {}, sql).tokenize().unwrap_or_default();
    tokens.into_iter().filter_map(|token| if let Token::Word(word) = token { Some(word.value) } else { None }).collect()
}
