//! Changes to single cells. They are kept as a journal over the files, which never change.

use serde::{Deserialize, Serialize};

use crate::{Message, Value};

/// An edit as it was asked for, before anything is looked up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EditProposal {
    pub table: String,
    pub column: String,
    /// The words that pick the record: its key, or words from its cells.
    pub record: String,
    /// The new value as typed.
    pub value: String,
}

/// The user picks one candidate, and its `edit` goes on the journal.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EditPreview {
    /// The allowed columns of the table.
    pub columns: Vec<String>,
    /// At least one, and only the first few.
    pub candidates: Vec<EditCandidate>,
    /// How many records matched in all.
    pub matched: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EditCandidate {
    /// The record as it is now.
    pub record: Vec<Value>,
    pub edit: Edit,
}

/// It applies only while the record's cell holds `before`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub table: String,
    /// Each key column with the record's value.
    pub key: Vec<(String, Value)>,
    pub column: String,
    pub before: Value,
    pub after: Value,
}

/// An edit that no longer applies, as after its file was replaced.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StaleEdit {
    /// Its place in the journal.
    pub index: usize,
    /// Names the record and the cause.
    pub message: Message,
}
