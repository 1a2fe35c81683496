//! The flat plan: the short, stored form of the commonest pipelines.

use serde::{Deserialize, Serialize};

use crate::{Grain, Period};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MetricPlan {
    /// Without any, the plan lists the members of its dimensions.
    pub metrics: Vec<String>,
    /// Dimensions.
    pub by: Vec<String>,
    pub grain: Option<Grain>,
    /// Quarters and years of the grain are fiscal ones.
    pub fiscal: bool,
    pub period: Option<Period>,
    pub filters: Vec<ValueFilter>,
    /// Named filters that rows must meet.
    pub only: Vec<String>,
    /// Named filters that rows must not meet.
    pub except: Vec<String>,
    pub thresholds: Vec<Threshold>,
    pub rank: Option<Rank>,
    /// With a comparison, `rank` goes by its metric's change and not by the figure itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank_change: Option<Change>,
    /// Adds each group's share of the total. Without dimensions, it is the share that the filters keep.
    pub share: bool,
    pub compare: Option<Comparison>,
    /// Asks where the change between the compared periods came from, and says which change the asker assumes.
    pub explain: Option<Movement>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ValueFilter {
    pub dimension: String,
    pub values: Vec<String>,
    #[serde(default)]
    pub exclude: bool,
    /// Values of the dimension's `key`, to choose among members that share a label.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<String>,
}

/// Keeps the groups whose metric passes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    pub metric: String,
    pub is: Bound,
    pub value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    Above,
    AtLeast,
    Below,
    AtMost,
    Exactly,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rank {
    pub metric: String,
    pub end: End,
    /// Without one, all groups are listed in that order.
    pub count: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Top,
    Bottom,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Amount,
    /// As a fraction of the earlier figure.
    Relative,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    PreviousPeriod,
    PreviousYear,
    With(Period),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Movement {
    Drop,
    Rise,
    Change,
}
