//! A typed table, laid out as Arrow lays out its arrays so that the engine can take the vectors as they are.

use std::ops::Range;

use chrono::{DateTime, NaiveDate};
use tieout_catalog::{DataType, Value};
use tieout_protocol::Receipt;

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    /// Holds the table's name, and each column's name and type.
    pub receipt: Receipt,
    /// In the order of `receipt.columns`, each with `receipt.rows_kept` cells.
    pub columns: Vec<Cells>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cells {
    /// One for each row. An empty cell holds zero, false or the empty string.
    pub values: Values,
    /// A bit for each row, lowest bit first, set where the cell is not empty. `None` when no cell is empty.
    pub validity: Option<Vec<u8>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    Boolean(Vec<bool>),
    Integer(Vec<i64>),
    Number(Vec<f64>),
    Text(Texts),
    /// Days since 1970-01-01.
    Date(Vec<i32>),
    /// Microseconds since 1970-01-01.
    Timestamp(Vec<i64>),
}

/// Row `i` is `buffer[offsets[i]..offsets[i + 1]]`.
#[derive(Debug, Clone, PartialEq)]
pub struct Texts {
    pub buffer: String,
    /// Starts with 0, so there is one more than there are rows.
    pub offsets: Vec<u32>,
}

impl Cells {
    pub fn data_type(&self) -> DataType {
        match self.values {
            Values::Boolean(_) => DataType::Boolean,
            Values::Integer(_) => DataType::Integer,
            Values::Number(_) => DataType::Number,
            Values::Text(_) => DataType::Text,
            Values::Date(_) => DataType::Date,
            Values::Timestamp(_) => DataType::Timestamp,
        }
    }

    pub fn is_filled(&self, row: usize) -> bool {
        self.validity.as_ref().is_none_or(|bits| bits[row / 8] >> (row % 8) & 1 == 1)
    }

    pub fn get(&self, row: usize) -> Value {
        if !self.is_filled(row) {
            return Value::Null;
        }
        match &self.values {
            Values::Boolean(values) => Value::Boolean(values[row]),
            Values::Integer(values) => Value::Integer(values[row]),
            Values::Number(values) => Value::Number(values[row]),
            Values::Text(texts) => Value::Text(texts.get(row).to_owned()),
            Values::Date(days) => NaiveDate::from_epoch_days(days[row]).map_or(Value::Null, Value::Date),
            Values::Timestamp(micros) => {
                DateTime::from_timestamp_micros(micros[row]).map_or(Value::Null, |at| Value::Timestamp(at.naive_utc()))
            }
        }
    }
}

impl Default for Texts {
    fn default() -> Self {
        Self { buffer: String::new(), offsets: vec![0] }
    }
}

impl<'a> FromIterator<&'a str> for Texts {
    fn from_iter<I: IntoIterator<Item = &'a str>>(cells: I) -> Self {
        let mut texts = Self::default();
        cells.into_iter().for_each(|cell| texts.push(cell));
        texts
    }
}

impl Texts {
    pub(crate) fn rows(&self) -> usize {
        self.offsets.len() - 1
    }

    fn push(&mut self, cell: &str) {
        self.buffer.push_str(cell);
        self.offsets.push(self.buffer.len() as u32);
    }

    /// Takes `cell` out of `row`. In WebAssembly a copy of unknown length is a call out to the browser, so a short cell
    /// is copied as a fixed block and then cut to length.
    #[inline]
    pub(crate) fn push_part(&mut self, row: &str, cell: Range<usize>) {
        const BLOCK: usize = 16;
        let end = self.buffer.len() + cell.len();
        match row[cell.start..].get(..BLOCK) {
            Some(block) if cell.len() <= BLOCK => {
                self.buffer.push_str(block);
                self.buffer.truncate(end);
            }
            _ => self.buffer.push_str(&row[cell]),
        }
        self.offsets.push(end as u32);
    }

    /// A copy without these rows, which are in ascending order.
    pub(crate) fn without(&self, rows: &[usize]) -> Self {
        let mut rows = rows.iter().peekable();
        self.iter().enumerate().filter(|(row, _)| rows.next_if_eq(&row).is_none()).map(|(_, cell)| cell).collect()
    }

    pub fn get(&self, row: usize) -> &str {
        &self.buffer[self.offsets[row] as usize..self.offsets[row + 1] as usize]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.offsets.windows(2).map(|ends| &self.buffer[ends[0] as usize..ends[1] as usize])
    }
}

/// Builds [`Cells::validity`], and allocates nothing while no cell is empty.
pub(crate) struct Validity {
    rows: usize,
    pub bits: Option<Vec<u8>>,
}

impl Validity {
    pub fn all(rows: usize) -> Self {
        Self { rows, bits: None }
    }

    pub fn clear(&mut self, row: usize) {
        self.bits.get_or_insert_with(|| vec![0xFF; self.rows.div_ceil(8)])[row / 8] &= !(1 << (row % 8));
    }
}
