//! How a table was read from its file. It is stored, so that the same bytes give the same table whatever a later
//! release or another locale would guess. A field is never renamed or removed, and a new one has a default.

use serde::{Deserialize, Serialize};

use crate::DataType;

/// The importer obeys what is set, and works out the rest.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TableReading {
    /// In a workbook, the sheet's name.
    pub sheet: Option<String>,
    /// As the WHATWG Encoding Standard names it. A byte-order mark overrules it.
    pub encoding: Option<String>,
    /// An ASCII character.
    pub separator: Option<char>,
    pub header: Option<HeaderPlace>,
    /// They belong to this header, so whoever changes any of the above clears them.
    pub columns: Vec<ColumnReading>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeaderPlace {
    /// From 1. The lines above it are titles.
    pub line: usize,
    /// With none, the data starts on that line and the columns are numbered.
    pub rows: usize,
    /// A row of units follows.
    pub has_units: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ColumnReading {
    /// Among the file's columns, from 0.
    pub place: usize,
    pub name: String,
    /// `None` while it is in doubt, or has only ever been chosen. A user's choice goes before it.
    pub data_type: Option<DataType>,
    /// `None` where every cell reads in one way only.
    pub format: Option<CellFormat>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CellFormat {
    DecimalPoint,
    DecimalComma,
    MonthFirst,
    DayFirst,
    /// `20250314`, or a spreadsheet's `45730`.
    DayNumber,
}
