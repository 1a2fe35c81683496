//! Ties the words that describe a plan to the picker's fields.

use serde::{Deserialize, Serialize};

/// The field of a flat plan that some words stand for, with its position if the field is a list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PlanPart {
    Metric(usize),
    Period,
    Compare,
    Grain,
    By(usize),
    Filter(usize),
    Only(usize),
    Except(usize),
    Threshold(usize),
    Rank,
    Share,
    /// In a plan that is not flat, the position of the step.
    Step(usize),
}
