//! Answers for tests, written as small tables.

use tieout_analyst::{Answer, Author, Finding, Inquiry, Presentation, Recipe, Role, Route, Status};
use tieout_catalog::definitions::Format;
use tieout_catalog::{Column, DataType, Grain, Value};
use tieout_protocol::Rows;

pub const LABEL: Role = Role::Label;
pub const MONTH: Role = Role::Time(Grain::Month);
pub const MONEY: Role = Role::Measure(Format::Currency);
pub const COUNT: Role = Role::Measure(Format::Integer);
pub const CHANGE: Role = Role::Change(Format::Currency);

/// Each row is its cells joined by `|`. Today is 15 October 2026.
pub fn finding(columns: &[(&str, Role)], rows: &[&str]) -> Finding {
    let cell = |(text, (_, role)): (&str, &(&str, Role))| match role {
        _ if text.is_empty() => Value::Null,
        Role::Label => Value::Text(text.into()),
        Role::Time(_) => Value::Date(text.parse().unwrap()),
        Role::Measure(_) | Role::Change(_) => Value::Number(text.parse().unwrap()),
    };
    Finding {
        route: Route::Metrics,
        reading: "The reading".into(),
        as_of: "2026-10-15".parse().unwrap(),
        plan: None,
        explains_change: false,
        whole_ratios: None,
        recipe: Recipe { question: "Asked".into(), query: Inquiry::Sql("SELECT 1".into()), author: Author::Reader },
        sql: "SELECT 1".into(),
        rows: Rows {
            columns: columns
                .iter()
                .map(|(name, _)| Column { name: (*name).into(), data_type: DataType::Text })
                .collect(),
            rows: rows.iter().map(|row| row.split('|').zip(columns).map(cell).collect()).collect(),
            truncated: false,
        },
        columns: columns.iter().map(|&(label, role)| Presentation { label: label.into(), role }).collect(),
        currency: Some("USD".into()),
        checks: Vec::new(),
        notes: Vec::new(),
        assumptions: Vec::new(),
        files: Vec::new(),
    }
}

pub fn answer(finding: Finding) -> Answer {
    Answer { finding: Some(finding), ..Answer::said("Asked", Status::Verified, "The sentence.") }
}
