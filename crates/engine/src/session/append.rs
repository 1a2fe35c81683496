//! Adds a later export's rows to a table.

use tieout_catalog::{DataType, Value};
use tieout_protocol::{ColumnReceipt, Failure, FailureKind, Receipt};

use super::extend_unique;
use crate::keys::Groups;
use crate::tables::Table;
use crate::vector::Vector;

/// With a key, the earlier rows whose key is among the later ones give way to them.
pub fn append(earlier: &Table, later: Table, key: &[String]) -> Result<Table, Failure> {
    let file = &later.receipt.file;
    let refuse =
        |cause: String| Failure::new(FailureKind::File, format!("{file} was not added to {}. {cause}", earlier.name()));
    if let Some(column) = key.iter().find(|column| earlier.column(column).and(later.column(column)).is_none()) {
        return Err(refuse(format!("The key column \"{column}\" is missing. Export it again with that column.")));
    }
    let added = later.receipt.columns.iter().filter(|column| earlier.position(&column.name).is_none());
    let mut notes = later.receipt.notes.clone();
    let (mut receipts, mut columns) = (Vec::new(), Vec::new());
    for receipt in earlier.receipt.columns.iter().chain(added) {
        let name = &receipt.name;
        let types = [earlier, &later]
            .map(|table| table.column(name).filter(|column| column.null_count() < column.len()).map(Vector::data_type));
        let data_type = match types {
            [Some(old), Some(new)] => common_type(old, new).ok_or_else(|| {
                let [old, new] = [old, new].map(DataType::sql_name);
                refuse(format!("\"{name}\" held {old} values and now holds {new} ones. Correct the file, or choose that column's type."))
            })?,
            [old, new] => old.or(new).unwrap_or(receipt.data_type),
        };
        let part = |table: &Table, has_values: bool| match table.column(name).filter(|_| has_values) {
            Some(column) => column.cast(data_type),
            None => Ok(Vector::from_values(data_type, std::iter::repeat_n(&Value::Null, table.height()))),
        };
        columns.push(Vector::concat(&[part(earlier, types[0].is_some())?, part(&later, types[1].is_some())?]));
        receipts.push(merge(
            receipt,
            later.column_receipt(name).filter(|_| earlier.position(name).is_some()),
            data_type,
        ));
        match (earlier.position(name), later.position(name)) {
            (None, _) => notes.push(format!("\"{name}\" is new in {file}, and empty in the earlier rows.")),
            (_, None) => notes.push(format!("\"{name}\" is missing from {file}, and empty in its rows.")),
            _ => {}
        }
    }

    let mut files = earlier.files.clone();
    extend_unique(&mut files, [file.clone()]);
    let rows_kept = earlier.height() + later.height();
    let receipt = Receipt {
        table: earlier.name().to_owned(),
        rows_kept,
        columns: receipts,
        notes,
        doubtful_total: later.receipt.doubtful_total.or(earlier.receipt.doubtful_total),
        ..later.receipt.clone()
    };
    let mut table = Table { receipt, columns, files };
    let kept = rows_to_keep(&table, earlier.height(), key).map_err(refuse)?;
    let replaced = rows_kept - kept.len();
    if replaced > 0 {
        table.columns = table.columns.iter().map(|column| column.take_rows(&kept)).collect();
    }
    let (before, new) = (earlier.height(), later.height());
    table
        .receipt
        .notes
        .push(format!("{file} added {new} rows to the earlier {before}, and replaced {replaced} of those."));
    table.receipt.rows_kept = kept.len();
    for (receipt, column) in table.receipt.columns.iter_mut().zip(&table.columns) {
        receipt.unreadable_cells = receipt.unreadable_cells.min(column.null_count());
        receipt.empty_cells = column.null_count() - receipt.unreadable_cells;
    }
    Ok(table)
}

/// Whole numbers may turn out to be codes. Any other change of kind is more likely a fault in the file.
fn common_type(old: DataType, new: DataType) -> Option<DataType> {
    match (old, new) {
        _ if old == new => Some(old),
        _ if old.is_numeric() && new.is_numeric() => Some(DataType::Number),
        _ if old.is_temporal() && new.is_temporal() => Some(DataType::Timestamp),
        (DataType::Integer, DataType::Text) => Some(DataType::Text),
        _ => None,
    }
}

fn merge(first: &ColumnReceipt, second: Option<&ColumnReceipt>, data_type: DataType) -> ColumnReceipt {
    let mut merged = ColumnReceipt { data_type, ..first.clone() };
    if let Some(second) = second {
        merged.unreadable_cells += second.unreadable_cells;
        merged.doubt = merged.doubt.or_else(|| second.doubt.clone());
        extend_unique(&mut merged.currencies, second.currencies.iter().cloned());
    }
    merged
}

/// Of a table whose later rows start at `boundary`.
fn rows_to_keep(table: &Table, boundary: usize, key: &[String]) -> Result<Vec<u32>, String> {
    let all = 0..table.height() as u32;
    let Some(key_columns) = table.columns_named(key).filter(|_| !key.is_empty()) else { return Ok(all.collect()) };
    if let Some(doubt) = key.iter().find_map(|column| table.column_receipt(column)?.doubt.as_ref()) {
        return Err(doubt.message.clone());
    }
    let groups = Groups::of(&key_columns, table.height());
    let with_gaps: Vec<&Vector> = key_columns.iter().filter(|column| column.null_count() > 0).collect();
    let has_key = |row: usize| with_gaps.iter().all(|column| column.get(row) != Value::Null);
    let mut seen = vec![[false; 2]; groups.firsts.len()];
    for (row, &group) in groups.ids.iter().enumerate().filter(|&(row, _)| has_key(row)) {
        if std::mem::replace(&mut seen[group as usize][usize::from(row >= boundary)], true) {
            let key = key.join(", ");
            return Err(format!(
                "Several rows of one file share a value of the key ({key}), so it cannot tell which rows overlap. Correct the key, or add the rows without one."
            ));
        }
    }
    Ok(all.filter(|&row| row as usize >= boundary || !seen[groups.ids[row as usize] as usize][1]).collect())
}
