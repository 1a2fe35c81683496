//! Files going in, and what was made of them.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use tieout_catalog::definitions::ReadChoice;
use tieout_catalog::{Catalog, DataType, Definitions};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Without any, every table and column is allowed and definitions are drafted.
    pub definitions: Option<Definitions>,
    pub as_of: NaiveDate,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    /// Not serialized: the page hands them to the worker as a buffer beside the message.
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

/// What became of one table of a file. Rows read = rows kept + rows set aside.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    pub file: String,
    pub table: String,
    pub rows_kept: usize,
    pub rows_set_aside: usize,
    /// The first of those set aside.
    pub set_aside: Vec<SetAsideRow>,
    pub columns: Vec<ColumnReceipt>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SetAsideRow {
    pub line: usize,
    pub reason: String,
    pub cells: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ColumnReceipt {
    pub name: String,
    pub data_type: DataType,
    pub empty_cells: usize,
    /// Cells that are not of the column's type, and so read as empty.
    pub unreadable_cells: usize,
    /// The currency signs and codes seen in its cells.
    pub currencies: Vec<String>,
    /// While present, a query that uses the column is refused.
    pub doubt: Option<Doubt>,
}

/// A reading that is undecided (day or month first) or lost (ids saved as `9.9E+17`).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Doubt {
    /// Names the column and the way out.
    pub message: String,
    /// Each with its label.
    pub choices: Vec<(String, ReadChoice)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Description {
    pub catalog: Catalog,
    /// Where the data does not bear out the declared keys and relationships.
    pub findings: Vec<String>,
}
