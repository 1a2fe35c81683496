//! Why a model gave no usable reply.

use serde::Serialize;

use crate::Message;

#[derive(Debug, Clone, PartialEq)]
pub struct ModelError {
    pub problem: ConnectionProblem,
    /// Names the cause and the way out, and never holds the key.
    pub message: Message,
}

impl ModelError {
    pub fn new(problem: ConnectionProblem, message: Message) -> Self {
        Self { problem, message }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ConnectionProblem {
    /// Not an address, or not that of a model server.
    Address,
    Unreachable,
    Cors,
    MixedContent,
    Timeout,
    Key,
    Credit,
    MissingModel,
    /// Rate limits and server faults, which may pass.
    Busy,
    ContextTooSmall,
    /// The server does not take structured output in the form that was asked for.
    Format,
    /// The token cap was reached before the reply was whole.
    Cut,
    Rejected,
}
