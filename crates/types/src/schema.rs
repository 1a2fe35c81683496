//! Names and types of the loaded tables.

use serde::{Deserialize, Serialize};

use crate::names::unquote;
use crate::{DataType, Definitions};

/// The allowed tables, in name order. Denied names are left out, so no message or prompt can reveal one.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub tables: Vec<Table>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    /// The allowed columns, in file order.
    pub columns: Vec<Column>,
    /// `*`, column alias lists and NATURAL joins would silently mean fewer columns than the file has.
    pub has_denied_columns: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    pub data_type: DataType,
}

impl Schema {
    /// What is left of every loaded table and column once the definitions have denied some.
    pub fn allowed_by(mut self, definitions: &Definitions) -> Self {
        self.tables.retain(|table| definitions.tables.is_none() || definitions.table(&table.name).is_some());
        for table in &mut self.tables {
            if let Some(allow) = definitions.table(&table.name).and_then(|table| table.allow.as_ref()) {
                let all = table.columns.len();
                table.columns.retain(|column| allow.iter().any(|allowed| same_name(&unquote(allowed), &column.name)));
                table.has_denied_columns |= table.columns.len() < all;
            }
        }
        self
    }

    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| same_name(&table.name, name))
    }
}

impl Table {
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| same_name(&column.name, name))
    }
}

/// Names ignore case, quoted or not.
pub fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}
