//! A table as CSV, with its edits.

use tieout_types::{Failure, FailureKind, Value};

use super::Session;

impl Session {
    pub(super) fn download(&self, name: &str) -> Result<String, Failure> {
        let (table, names) = self.visible(name)?;
        if let Some(doubt) = names.iter().find_map(|name| table.column_receipt(name)?.doubt.as_ref()) {
            return Err(Failure::new(FailureKind::Undecided, doubt.message.clone()));
        }
        let columns = table.columns_named(&names).unwrap_or_default();
        let write = || -> Result<String, Box<dyn std::error::Error>> {
            // Excel takes a file without a byte-order mark for the local code page.
            let mut writer = csv::Writer::from_writer(Vec::from("\u{FEFF}"));
            writer.write_record(names.iter().map(|name| inert_text(&Value::Text(name.clone()))))?;
            for row in 0..table.height() {
                writer.write_record(columns.iter().map(|column| inert_text(&column.get(row))))?;
            }
            Ok(String::from_utf8(writer.into_inner()?)?)
        };
        write().map_err(|error| Failure::new(FailureKind::Internal, format!("{name} could not be written: {error}")))
    }
}

/// Text that a spreadsheet would run as a formula gets an apostrophe before it.
fn inert_text(value: &Value) -> String {
    match value {
        Value::Text(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => format!("'{text}"),
        _ => cell_text(value),
    }
}

/// A value as a clean file writes it.
pub fn cell_text(value: &Value) -> String {
    match value {
        Value::Null | Value::Interval(_) => String::new(),
        Value::Boolean(value) => value.to_string(),
        Value::Integer(value) => value.to_string(),
        Value::Number(value) => value.to_string(),
        Value::Text(value) => value.clone(),
        Value::Date(value) => value.to_string(),
        Value::Timestamp(value) => value.to_string(),
    }
}
