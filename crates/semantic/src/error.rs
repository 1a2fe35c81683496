//! Why a plan cannot be compiled.

use tieout_types::Message;

/// Found from the plan and the definitions alone, so it may go back to a model that has seen both.
#[derive(Debug, Clone, PartialEq)]
pub struct PlanError {
    pub kind: PlanErrorKind,
    pub message: Message,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlanErrorKind {
    /// The message lists the valid names.
    UnknownName,
    /// The parts of the plan do not fit together.
    Invalid,
    /// A fair question that the definitions rule out, such as a sum split by its many side.
    Impossible,
    /// A definition is at fault.
    Definitions,
    /// A table that the definitions describe has no file yet.
    NotLoaded,
}

impl PlanErrorKind {
    pub fn because(self, message: Message) -> PlanError {
        PlanError { kind: self, message }
    }
}

pub type Result<T, E = PlanError> = std::result::Result<T, E>;
