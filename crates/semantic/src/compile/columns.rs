//! What each column of a compiled plan's result is.

use tieout_types::definitions::Format;
use tieout_types::names::{split_column, unquote};
use tieout_types::plan::Expression;
use tieout_types::{Grain, Language};

use super::scalar::Scale;
use crate::describe::expression_words;

const LONGEST_NAME: usize = 40;

#[derive(Debug, Clone, PartialEq)]
pub struct OutputColumn {
    /// As in the SQL.
    pub name: String,
    pub label: String,
    pub kind: ColumnKind,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ColumnKind {
    Time(Grain),
    Dimension(String),
    /// The `key` of the dimension before it.
    Key(String),
    Metric {
        metric: String,
        format: Format,
    },
    /// A number that is no measure of the first aggregate: a record's, or one that a later step computed.
    Figure(Format),
    /// A fraction of the total.
    Share {
        metric: String,
    },
    /// The metric in the period that is compared with.
    Earlier {
        metric: String,
        format: Format,
    },
    /// Where a ratio's change is explained, each group's part of the whole change.
    Change {
        metric: String,
        format: Format,
    },
    /// The change as a fraction of the earlier value.
    RelativeChange {
        metric: String,
    },
}

impl ColumnKind {
    pub(super) fn of_value(scale: &Scale, name: &str) -> Self {
        match *scale {
            Scale::Figure(format) => Self::Figure(format),
            _ => Self::of_key(scale, name),
        }
    }

    pub(super) fn of_key(scale: &Scale, name: &str) -> Self {
        if let Scale::Time(grain) = *scale { Self::Time(grain) } else { Self::Dimension(name.into()) }
    }

    /// None for a column that is not from a measure of the first aggregate.
    pub fn metric(&self) -> Option<&str> {
        match self {
            Self::Time(_) | Self::Dimension(_) | Self::Key(_) | Self::Figure(_) => None,
            Self::Metric { metric, .. }
            | Self::Share { metric }
            | Self::Earlier { metric, .. }
            | Self::Change { metric, .. }
            | Self::RelativeChange { metric } => Some(metric),
        }
    }
}

/// As the SQL names it, which is the same in every language.
pub fn column_name(expression: &Expression) -> String {
    match expression {
        Expression::Named(name, _) | Expression::Field(name) => name.clone(),
        Expression::Metric(name) | Expression::Dimension(name) => unquote(name),
        Expression::Column(name) => split_column(name).1,
        Expression::Bucket { grain, .. } => grain.name().into(),
        _ => {
            let words = expression_words(expression, Language::English).to_lowercase();
            let words: Vec<_> = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
            let name: String = words.join("_").chars().take(LONGEST_NAME).collect();
            if name.is_empty() { "figure".into() } else { name }
        }
    }
}

pub fn capitalized(words: &str) -> String {
    let mut chars = words.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
