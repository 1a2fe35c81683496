//! Why there is no result.

use serde::{Deserialize, Serialize};

use crate::Message;

/// Why there is no result. The message names the cause and the way out. It may quote a cell, so it goes to the user
/// and never to a model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: Message,
}

impl Failure {
    pub fn new(kind: FailureKind, message: Message) -> Self {
        Self { kind, message }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// By the guard.
    Refused,
    /// The query met a value that it cannot handle: a failed cast, an overflow.
    Data,
    /// The query uses a column whose reading is in doubt.
    Undecided,
    /// A file that cannot be read.
    File,
    Definitions,
    Question,
    Model,
    TooLarge,
    Timeout,
    Stopped,
    /// A fault of Tieout's own.
    Internal,
}
