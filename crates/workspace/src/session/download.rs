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
        let row = |row| columns.iter().map(|column| column.get(row)).collect::<Vec<_>>();
        Ok(tieout_report::table_csv(names.iter().map(String::as_str), (0..table.height()).map(row)))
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
