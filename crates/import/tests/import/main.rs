//! Files as people save them, against the tables that they hold.

mod cases;
mod choices;
mod long_files;
mod properties;
mod refusals;
mod workbooks;

use tieout_import::{Extent, ImportError, ImportOptions, ImportedTable};
use tieout_types::{SourceFile, Value};

fn read_all(bytes: impl Into<Vec<u8>>, options: &ImportOptions) -> Result<Vec<ImportedTable>, ImportError> {
    let file = SourceFile { name: "export.csv".into(), bytes: bytes.into() };
    let sheets = tieout_import::open(file, Extent::Everything, "", &mut |_| {})?.into_iter();
    sheets.map(|sheet| (sheet.name.clone(), sheet)).map(|(name, sheet)| sheet.into_table(&name, options)).collect()
}

fn read(bytes: impl Into<Vec<u8>>) -> ImportedTable {
    read_all(bytes, &ImportOptions::default()).unwrap().remove(0)
}

/// A line of `name:Type`, then the rows. A column in doubt has `?` for its type and cells, and an empty cell is `∅`.
fn shown(table: &ImportedTable) -> String {
    let columns = || table.receipt.columns.iter().zip(&table.columns);
    let header = columns().map(|(column, _)| match column.doubt {
        Some(_) => format!("{}:?", column.name),
        None => format!("{}:{:?}", column.name, column.data_type),
    });
    let mut lines = vec![header.collect::<Vec<_>>().join(" | ")];
    for row in 0..table.receipt.rows_kept {
        let cells =
            columns().map(|(column, cells)| if column.doubt.is_some() { "?".into() } else { text(&cells.get(row)) });
        lines.push(cells.collect::<Vec<_>>().join(" | "));
    }
    lines.join("\n")
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => "∅".into(),
        Value::Boolean(value) => value.to_string(),
        Value::Integer(value) => value.to_string(),
        Value::Number(value) => value.to_string(),
        Value::Text(value) => value.replace('\n', "⏎").replace('\t', "⇥"),
        Value::Date(value) => value.to_string(),
        Value::Timestamp(value) => value.to_string(),
        Value::Interval(_) => unreachable!("no file holds an interval"),
    }
}
