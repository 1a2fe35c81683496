//! The ways in which a query that passed the guard can still fail.

use polars::prelude::PolarsError;
use tieout_types::{Failure, FailureKind};

pub type Result<T> = std::result::Result<T, Failure>;

/// The query met a value that it cannot handle.
pub fn bad_value(message: impl Into<String>) -> Failure {
    Failure::new(FailureKind::Data, message)
}

pub fn overflow() -> Failure {
    bad_value(
        "A calculation overflowed: its result is too large for its type. For whole numbers, cast to DOUBLE first.",
    )
}

pub fn too_large(message: impl Into<String>) -> Failure {
    Failure::new(FailureKind::TooLarge, message)
}

pub fn unsupported(what: &str) -> Failure {
    Failure::new(FailureKind::Refused, format!("{what} is not supported."))
}

/// The plan breaks a promise of the binder's, or the engine one of its own.
pub fn internal(what: impl std::fmt::Display) -> Failure {
    Failure::new(FailureKind::Internal, format!("Tieout could not run this query, through a fault of its own: {what}"))
}

pub fn from_polars(error: PolarsError) -> Failure {
    internal(error)
}
