//! What crosses to and from the worker. Queries cross as SQL text, so the page cannot skip the guard.

mod check;
mod data;
mod edit;
mod query;
mod worker;

pub use check::{Check, CheckName};
pub use data::*;
pub use edit::{Edit, EditCandidate, EditPreview, EditProposal, StaleEdit};
pub use query::{Audit, DEFAULT_MAX_ROWS, Matches, Query, QueryResult, Rows, ValueSearch};
pub use worker::{Failure, FailureKind, Request, Response, Worker};
