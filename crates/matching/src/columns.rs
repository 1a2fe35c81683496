//! A table's columns as texts, days and whole units of money.

use std::borrow::Cow;

use tieout_headers::{HeaderSense, has};
use tieout_import::{Cells, ImportedTable, Values};
use tieout_types::{Argument, ColumnReceipt, Failure, FailureKind, Message, Value, message, same_name};

use crate::{AmountSource, MatchRules, Side, Sides};

const DETAIL_COLUMNS: usize = 4;
const MICROS_PER_DAY: i64 = 86_400_000_000;
const MOST_DECIMALS: u32 = 8;
/// Sums and differences of both tables stay within 64 bits.
const MOST_UNITS: f64 = 2e18;
/// A float holds every whole number below this.
const MOST_EXACT: f64 = 9e15;

#[derive(Clone, Copy)]
pub struct TableColumn<'a> {
    pub name: &'a str,
    pub receipt: &'a ColumnReceipt,
    pub cells: &'a Cells,
    pub rows: usize,
}

pub fn all(table: &ImportedTable) -> impl Iterator<Item = TableColumn<'_>> {
    let (columns, rows) = (table.receipt.columns.iter().zip(&table.columns), table.receipt.rows_kept);
    columns.map(move |(receipt, cells)| TableColumn { name: &receipt.name, receipt, cells, rows })
}

/// Those that have a cell, and whose reading is not in doubt.
pub fn usable(table: &ImportedTable) -> impl Iterator<Item = TableColumn<'_>> {
    all(table).filter(|column| column.receipt.doubt.is_none() && column.receipt.empty_cells < column.rows)
}

/// Those that tell a reader which row is which: references and names first. A currency or status that all share is left out.
pub fn details<'a>(table: &'a ImportedTable, rules: &MatchRules, side: Side) -> Vec<TableColumn<'a>> {
    let used: Vec<&String> = rules.steps.iter().flat_map(|rule| rule.columns(side)).collect();
    let varies = |column: &TableColumn| column.rows < 3 || !column.is_text() || column.entries().nth(1).is_some();
    let is_used = |column: &TableColumn| used.iter().any(|name| same_name(name, column.name));
    let mut details: Vec<_> = usable(table).filter(|column| is_used(column) || column.is_label()).collect();
    let is_kind = |column: &TableColumn| matches!(&column.cells.values, Values::Text(texts) if texts.entries().len() * 4 < column.rows.min(40));
    details.sort_by_cached_key(|column| {
        let tells = has(column.name, &[HeaderSense::Memo, HeaderSense::Payee, HeaderSense::Status]);
        (!is_used(column), is_kind(column), !tells)
    });
    details
        .into_iter()
        .filter(|column| {
            is_used(column) || varies(column) || !has(column.name, &[HeaderSense::Currency, HeaderSense::Status])
        })
        .take(DETAIL_COLUMNS)
        .collect()
}

pub fn named<'a>(table: &'a ImportedTable, name: &str) -> Result<TableColumn<'a>, Failure> {
    let file = &table.receipt.file;
    let column = all(table).find(|column| same_name(column.name, name.trim())).ok_or_else(|| {
        let columns = Argument::list(all(table).map(|column| column.name));
        refusal(message!("matching.no_column", file, name, columns))
    })?;
    match doubt(table, column) {
        Some(message) => Err(Failure::new(FailureKind::Undecided, message)),
        None => Ok(column),
    }
}

pub fn doubt(table: &ImportedTable, column: TableColumn) -> Option<Message> {
    let problem =
        message!("matching.in_doubt", file = table.receipt.file, problem = column.receipt.doubt.as_ref()?.problem);
    Some(if column.receipt.data_type.is_temporal() { message!("matching.dates_in_doubt", problem) } else { problem })
}

pub fn refusal(message: Message) -> Failure {
    Failure::new(FailureKind::Data, message)
}

impl<'a> TableColumn<'a> {
    pub fn is_text(self) -> bool {
        matches!(self.cells.values, Values::Text(_))
    }

    /// Whether it could hold references or names.
    pub fn is_label(self) -> bool {
        match self.cells.values {
            Values::Integer(_) => !tieout_headers::is_money(self.name) && !tieout_headers::is_measure(self.name),
            _ => self.is_text(),
        }
    }

    pub fn text(self, row: usize) -> Cow<'a, str> {
        if let Values::Text(texts) = &self.cells.values {
            return texts.get(row).trim().into();
        }
        match self.cells.get(row) {
            Value::Boolean(value) => value.to_string().into(),
            Value::Integer(value) => value.to_string().into(),
            Value::Number(value) => value.to_string().into(),
            Value::Date(value) => value.to_string().into(),
            Value::Timestamp(value) => value.to_string().into(),
            _ => "".into(),
        }
    }

    /// Every cell of a text column is among these, and few of them repeat if few differ.
    pub fn entries(self) -> impl Iterator<Item = &'a str> {
        let texts = if let Values::Text(texts) = &self.cells.values { Some(texts) } else { None };
        texts.into_iter().flat_map(|texts| texts.entries()).map(str::trim)
    }

    /// Each row's place among the entries, if rows share them.
    pub fn codes(self) -> Option<&'a [u16]> {
        if let Values::Text(texts) = &self.cells.values { texts.codes() } else { None }
    }

    /// Zero where there is none.
    pub fn number(self, row: usize) -> f64 {
        match &self.cells.values {
            Values::Integer(values) => values[row] as f64,
            Values::Number(values) => values[row],
            _ => 0.0,
        }
    }

    pub fn numbers(self) -> impl Iterator<Item = f64> {
        (0..self.rows).map(move |row| self.number(row))
    }

    pub fn day(self, row: usize) -> Option<i32> {
        match &self.cells.values {
            _ if !self.cells.is_filled(row) => None,
            Values::Date(days) => Some(days[row]),
            Values::Timestamp(micros) => Some(micros[row].div_euclid(MICROS_PER_DAY) as i32),
            _ => None,
        }
    }
}

/// Whether the two cells read the same.
pub fn are_equal(columns: Sides<TableColumn>, rows: Sides<usize>) -> bool {
    let is_filled = Sides::each(|side| columns[side].cells.is_filled(rows[side]));
    match (&columns.left.cells.values, &columns.right.cells.values) {
        (Values::Number(left), Values::Number(right)) => {
            is_filled.left == is_filled.right && left[rows.left] == right[rows.right]
        }
        (Values::Date(left), Values::Date(right)) => {
            is_filled.left == is_filled.right && left[rows.left] == right[rows.right]
        }
        (Values::Integer(left), Values::Integer(right)) | (Values::Timestamp(left), Values::Timestamp(right)) => {
            is_filled.left == is_filled.right && left[rows.left] == right[rows.right]
        }
        _ => columns.left.text(rows.left) == columns.right.text(rows.right),
    }
}

pub fn days(table: &ImportedTable, name: Option<&str>) -> Result<Vec<Option<i32>>, Failure> {
    let Some(name) = name else { return Ok(vec![None; table.receipt.rows_kept]) };
    let column = named(table, name)?;
    if !column.receipt.data_type.is_temporal() {
        return Err(refusal(message!("matching.not_dates", name, file = table.receipt.file)));
    }
    Ok((0..column.rows).map(|row| column.day(row)).collect())
}

/// The fewest decimal places, from two up, that hold every amount.
pub fn decimals(table: &ImportedTable, source: &AmountSource) -> Result<u32, Failure> {
    let mut decimals = 2;
    for term in &source.terms {
        for number in named(table, &term.column)?.numbers() {
            let is_whole = |scaled: f64| (scaled - scaled.round_ties_even()).abs() <= 1e-7 + scaled.abs() * 1e-15;
            while decimals < MOST_DECIMALS && !is_whole(number * scale(decimals)) {
                decimals += 1;
            }
        }
    }
    Ok(decimals)
}

pub fn scale(decimals: u32) -> f64 {
    10_u64.pow(decimals) as f64
}

pub fn amounts(table: &ImportedTable, source: &AmountSource, decimals: u32) -> Result<Vec<i64>, Failure> {
    let (file, scale) = (&table.receipt.file, scale(decimals));
    let (mut amounts, mut size) = (vec![0; table.receipt.rows_kept], 0.0);
    for term in &source.terms {
        let column = named(table, &term.column)?;
        if !column.receipt.data_type.is_numeric() && column.receipt.empty_cells < column.rows {
            return Err(refusal(message!("matching.not_numbers", name = column.name, file)));
        }
        for (amount, number) in amounts.iter_mut().zip(column.numbers()) {
            let units = (number * scale).round_ties_even();
            size += units.abs();
            if !units.is_finite() || units.abs() > MOST_EXACT || size > MOST_UNITS {
                return Err(Failure::new(FailureKind::TooLarge, message!("matching.too_large", file)));
            }
            *amount += if term.subtracted { -units } else { units } as i64;
        }
    }
    if let Some(sign) = &source.sign {
        let column = named(table, &sign.column)?;
        for (row, amount) in amounts.iter_mut().enumerate() {
            if sign.negative.iter().any(|value| same_name(value, &column.text(row))) {
                *amount = -*amount;
            }
        }
    }
    Ok(amounts)
}
