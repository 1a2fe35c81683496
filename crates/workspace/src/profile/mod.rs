//! What each table and column is taken to be: one place works it out, for drafted and written definitions alike.

mod census;
mod facts;
pub mod figures;
pub mod grain;
mod roles;

pub use facts::{ColumnFacts, TableFacts};
use indexmap::IndexSet;
use tieout_headers::{Sense, kindred_nouns, nouns_suggested_by, singular, spell_out};
use tieout_types::profile::{ColumnProfile, ColumnRole, TableProfile};
use tieout_types::{Definitions, Schema};

use crate::draft::Export;
use crate::tables::Tables;

/// With roles and nouns, in the tables' order.
pub fn survey(tables: &Tables) -> Vec<TableFacts<'_>> {
    let mut all: Vec<TableFacts> = tables.iter().map(TableFacts::of).collect();
    let is_quantity = |column: &ColumnFacts| column.data_type().is_numeric() && column.says(Sense::Sold);
    let has_quantities = all.iter().flat_map(|table| &table.columns).any(is_quantity);
    for table in &mut all {
        let roles: Vec<_> = table.columns.iter().map(|column| roles::role(table, column, has_quantities)).collect();
        table.columns.iter_mut().zip(roles).for_each(|(column, role)| column.role = role);
        table.nouns = nouns(table);
        if let Some(export) = Export::of_vendor(table) {
            export.correct(table);
        }
    }
    all
}

/// Of the allowed tables and columns.
pub fn profiles(all: &[TableFacts], schema: &Schema, definitions: Option<&Definitions>) -> Vec<TableProfile> {
    let profile = |allowed: &tieout_types::Table| {
        let table = all.iter().find(|table| table.name() == allowed.name)?;
        let columns =
            table.columns.iter().filter(|it| !allowed.has_denied_columns || allowed.column(it.name).is_some());
        let synonyms = definitions.and_then(|it| it.table(&allowed.name)).into_iter().flat_map(|it| &it.synonyms);
        let nouns: IndexSet<String> = table.nouns.iter().cloned().chain(synonyms.map(|it| singular(it))).collect();
        Some(TableProfile {
            table: allowed.name.clone(),
            nouns: nouns.into_iter().collect(),
            rows: table.table.height(),
            columns: columns.map(column_profile).collect(),
        })
    };
    schema.tables.iter().filter_map(profile).collect()
}

fn column_profile(column: &ColumnFacts) -> ColumnProfile {
    ColumnProfile {
        name: column.name.to_owned(),
        phrase: column.spelled.clone(),
        role: column.role.clone(),
        distinct: column.counts.distinct,
        has_empty_cells: column.values.null_count() > 0,
        values: column.counts.listed.iter().map(|(value, _)| value.clone()).collect(),
        spellings: if column.has_spellings() { column.counts.spellings.clone() } else { Vec::new() },
    }
}

impl ColumnFacts<'_> {
    /// Case can tell two ids apart, and prose is not grouped by.
    pub fn has_spellings(&self) -> bool {
        !self.counts.spellings.is_empty() && !matches!(self.role, ColumnRole::Id { .. } | ColumnRole::FreeText)
    }
}

/// From what its key identifies, from its name, and from its columns. What an id repeats for is no row.
fn nouns(table: &TableFacts) -> Vec<String> {
    let things = |is_unique: bool| {
        table.columns.iter().filter_map(move |column| match &column.role {
            ColumnRole::Id { of: Some(thing) } if column.counts.is_unique == is_unique => Some((column, thing.clone())),
            _ => None,
        })
    };
    let name = spell_out(&table.phrase);
    let words: Vec<&str> = name.split(' ').filter(|word| !Sense::FileWord.covers(word)).collect();
    let is_noun = |word: &&&str| !kindred_nouns(&singular(word)).is_empty();
    let is_plural = words.last().is_some_and(|last| singular(last) != *last);
    let mut named: Vec<String> = words.iter().rev().filter(is_noun).take(1).map(|word| singular(word)).collect();
    if is_plural || !name.is_ascii() && words.len() == 1 {
        let whole = (words.len() <= 2).then(|| singular(&words.join(" ")));
        named = whole.into_iter().chain(words.last().map(|last| singular(last))).collect();
        named.sort_by_key(|noun| kindred_nouns(noun).is_empty());
    }
    let phrases: Vec<&str> = table.columns.iter().map(|column| column.spelled.as_str()).collect();
    let by_columns = nouns_suggested_by(&phrases);
    // A name in the singular may be that of the whole, as `current_account` is.
    named.retain(|noun| {
        noun != "row" && (is_plural || by_columns.is_empty() || !noun.is_ascii() || by_columns.contains(&noun.as_str()))
    });
    let is_first = |column: &ColumnFacts| table.columns.iter().take(3).any(|own| own.name == column.name);
    let keyed = things(true).find(|(column, _)| is_first(column)).map(|(_, thing)| thing);
    let (known, unknown): (Vec<_>, Vec<_>) = keyed.into_iter().partition(|thing| !kindred_nouns(thing).is_empty());
    let mut nouns: IndexSet<String> =
        if is_plural { [named, known] } else { [known, named] }.concat().into_iter().collect();
    let kindred: Vec<&str> = nouns.iter().flat_map(|noun| kindred_nouns(noun)).collect();
    let suggested = if kindred.is_empty() && (!is_plural || nouns.is_empty()) { by_columns } else { kindred };
    nouns.extend(suggested.into_iter().map(String::from).chain(unknown));
    let height = table.table.height();
    let repeats =
        |(column, _): &(&ColumnFacts, String)| column.values.null_count() == 0 && height > column.counts.distinct;
    for (column, thing) in things(false).filter(repeats) {
        let is_order = column.identifies(Sense::Order);
        let others = if is_order {
            ["order", "sale", "transaction", "purchase", "订单", "交易", "单"].into()
        } else {
            Vec::new()
        };
        let others: Vec<&str> = [others, kindred_nouns(&thing)].concat();
        if is_order || nouns.contains(&thing) {
            nouns.retain(|noun| *noun != thing && !others.contains(&noun.as_str()));
        }
        if is_order {
            nouns.extend(["line".to_owned(), format!("{thing} line"), "明细".to_owned()]);
        }
    }
    nouns.into_iter().collect()
}
