//! A question as a short list of typed steps. It says what to ask; `tieout_semantic` decides how.

mod expression;
mod flat;
mod flatten;

use std::fmt;

pub use expression::{CalendarPart, Expression, Statistic, TextPlace, TimeUnit, WindowKind};
pub use flat::{Bound, Change, Comparison, End, MetricPlan, Movement, Rank, Threshold, ValueFilter};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Grain, Period};

/// Each step works on what the one before it gave: rows up to the first `aggregate`, and groups after it.
///
/// ```yaml
/// - filter: {during: [time, last year]}
/// - aggregate: {by: [{dimension: region}, {dimension: brand}], measures: [{metric: revenue}]}
/// - sort: [{by: {metric: revenue}, descending: true}]
/// - take: {count: 1, per: [{dimension: region}]}
/// ```
///
/// It is read from such a list or from a [`MetricPlan`], and is written as the latter where that says the same.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pipeline {
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Step {
    /// The table whose rows are meant: `from: loans`. It comes first. Records, bare column names and windows over
    /// rows need it; a measure brings its own table.
    From(String),
    /// Keeps what meets the condition. After an aggregate this is SQL's `HAVING`.
    /// `filter: {is: [{column: loans.amount}, above, {number: 20000}]}`
    Filter(Expression),
    /// Adds columns, windows among them. `derive: [{named: [line_total, {multiply: [{column: qty}, {column: price}]}]}]`
    Derive(Vec<Expression>),
    /// One row for each group. The first aggregate takes each measure at its own table's grain, and without measures
    /// lists the values of `by`. A later one takes statistics of the groups before it.
    /// `aggregate: {by: [{column: loans.grade}], measures: [{statistic: [median, {column: loans.amount}]}]}`
    Aggregate {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        by: Vec<Expression>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        measures: Vec<Expression>,
    },
    /// Sets each measure of the first aggregate beside its earlier figure, its change and its growth.
    /// `compare: previous_year`
    Compare(Comparison),
    /// Sets each sum or count of the aggregate before it beside its share. `share: {within: [{dimension: country}]}`
    Share(ShareBase),
    /// Asks where the compared change came from, and says which change the asker assumes. `explain: drop`
    Explain(Movement),
    /// Empty values come last. `sort: [{by: {column: salary}, descending: true}]`
    Sort(Vec<OrderKey>),
    /// The first few in the order of the last sort, of all or within each partition. `take: {count: 3}`
    Take {
        count: u32,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        per: Vec<Expression>,
        /// Also keeps whatever ties with the last one taken.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        ties: bool,
    },
    /// The columns to show. Before any aggregate it lists records. `select: [{column: name}, {column: salary}]`
    Select(Vec<Expression>),
}

/// What a share is a share of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShareBase {
    /// All groups together.
    Total,
    /// The groups that agree in these keys.
    Within(Vec<Expression>),
    /// The same group with no filter but the period.
    Unfiltered,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OrderKey {
    pub by: Expression,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub descending: bool,
}

impl Pipeline {
    /// That of the first filter which is just a period.
    pub fn period(&self) -> Option<&Period> {
        let mut on_rows = self.steps.iter().take_while(|step| !matches!(step, Step::Aggregate { .. }));
        on_rows
            .find_map(|step| if let Step::Filter(Expression::During(_, period)) = step { Some(period) } else { None })
    }

    /// The keys and the measures of the first aggregate.
    pub fn aggregate(&self) -> Option<(&[Expression], &[Expression])> {
        self.steps.iter().find_map(|step| match step {
            Step::Aggregate { by, measures } => Some((by.as_slice(), measures.as_slice())),
            _ => None,
        })
    }

    /// That of the first aggregate's first time bucket.
    pub fn grain(&self) -> Option<Grain> {
        let mut keys = self.aggregate()?.0.iter().map(Expression::unnamed);
        keys.find_map(|key| if let Expression::Bucket { grain, .. } = key { Some(*grain) } else { None })
    }

    pub fn comparison(&self) -> Option<&Comparison> {
        self.steps.iter().find_map(|step| if let Step::Compare(comparison) = step { Some(comparison) } else { None })
    }

    /// The change that the asker assumes, if the plan asks why.
    pub fn explained(&self) -> Option<Movement> {
        self.steps.iter().find_map(|step| if let Step::Explain(movement) = step { Some(*movement) } else { None })
    }

    /// The order that the last sort gives.
    pub fn order(&self) -> Option<&[OrderKey]> {
        let mut on_result = self.steps.iter().rev().take_while(|step| !matches!(step, Step::Aggregate { .. }));
        on_result.find_map(|step| if let Step::Sort(keys) = step { Some(keys.as_slice()) } else { None })
    }

    /// Every expression of every step, and every part of each.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.steps.iter().flat_map(Step::expressions).flat_map(Expression::parts)
    }
}

/// One list of each step's expressions, for shared and for mutable references.
macro_rules! expressions {
    ($step:expr, $iter:ident, $($borrow:tt)+) => {
        match $step {
            Self::Filter(condition) => vec![condition],
            Self::Derive(list) | Self::Select(list) | Self::Take { per: list, .. }
            | Self::Share(ShareBase::Within(list)) => list.$iter().collect(),
            Self::Aggregate { by, measures } => by.$iter().chain(measures).collect(),
            Self::Sort(keys) => keys.$iter().map(|key| $($borrow)+ key.by).collect(),
            Self::From(_) | Self::Compare(_) | Self::Share(_) | Self::Explain(_) => Vec::new(),
        }
    };
}

impl Step {
    pub fn expressions(&self) -> Vec<&Expression> {
        expressions!(self, iter, &)
    }

    pub fn expressions_mut(&mut self) -> Vec<&mut Expression> {
        expressions!(self, iter_mut, &mut)
    }
}

impl Serialize for Pipeline {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.flat() {
            Some(flat) => flat.serialize(serializer),
            None => self.steps.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Pipeline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EitherForm)
    }
}

/// An untagged enum would lose the name and the line of a field at fault.
struct EitherForm;

impl<'de> Visitor<'de> for EitherForm {
    type Value = Pipeline;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list of steps, or the fields of a flat plan")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, steps: A) -> Result<Pipeline, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(steps)).map(|steps| Pipeline { steps })
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Pipeline, A::Error> {
        MetricPlan::deserialize(MapAccessDeserializer::new(fields)).map(|flat| flat.steps())
    }
}
