//! The outcome of one check on an answer.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub name: CheckName,
    /// `None` when the check could not be run.
    pub passed: Option<bool>,
    /// In words for someone who has never seen SQL.
    pub detail: String,
}

impl Check {
    /// Passes, saying `all_clear`, when there are no faults.
    pub fn from_faults(name: CheckName, faults: Vec<String>, all_clear: impl Into<String>) -> Self {
        let detail = if faults.is_empty() { all_clear.into() } else { faults.join(" ") };
        Self { name, passed: Some(faults.is_empty()), detail }
    }

    pub fn not_run(name: CheckName, reason: impl Into<String>) -> Self {
        Self { name, passed: None, detail: reason.into() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckName {
    NothingAdded,
    NothingDropped,
    Definitions,
    Shape,
    DoubleCounting,
    Values,
    Coverage,
    Import,
    Sanity,
    SecondQuery,
    Figures,
    Meaning,
}
