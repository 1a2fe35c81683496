//! Why the guard will not run a query, in a form that serves both a person and a model's repair.

use serde::{Deserialize, Serialize};

/// Found from the SQL text and the allowed schema alone, so it is safe to send to a model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub kind: RefusalKind,
    /// Complete in itself: the cause, the place and the way out.
    pub message: String,
    pub place: Option<Place>,
    /// Near matches or, failing those, the valid names.
    pub candidates: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefusalKind {
    Syntax,
    NotASelect,
    Unsupported,
    UnknownTable,
    UnknownColumn,
    AmbiguousColumn,
    UnknownFunction,
    DeniedColumns,
    Type,
    Invalid,
    TooLarge,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub line: u64,
    pub column: u64,
}
