//! What each column of a compiled plan's result is.

use tieout_messages::say;
use tieout_types::definitions::Format;
use tieout_types::names::{phrase, unquote};
use tieout_types::plan::Change;
use tieout_types::{Grain, MetricPlan};

use super::request::Request;
use super::select::Names;
use crate::model::expression::Nature;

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
    /// Whether it is the one of a metric's columns that the plan's rank goes by.
    pub(super) fn is_ranked_in(&self, plan: &MetricPlan) -> bool {
        match plan.rank_change.filter(|_| plan.compare.is_some()) {
            None => matches!(self, Self::Metric { .. }),
            Some(Change::Amount) => matches!(self, Self::Change { .. }),
            Some(Change::Relative) => matches!(self, Self::RelativeChange { .. }),
        }
    }

    /// None for a column that names the group.
    pub fn metric(&self) -> Option<&str> {
        match self {
            Self::Time(_) | Self::Dimension(_) | Self::Key(_) => None,
            Self::Metric { metric, .. }
            | Self::Share { metric }
            | Self::Earlier { metric, .. }
            | Self::Change { metric, .. }
            | Self::RelativeChange { metric } => Some(metric),
        }
    }
}

pub fn columns(request: &Request) -> Vec<OutputColumn> {
    let language = request.model.language;
    let mut names = Names::default();
    let mut columns = Vec::new();
    let mut add = |name: &str, label: String, kind| {
        columns.push(OutputColumn { name: names.fresh(name), label: capitalized(&label), kind })
    };
    if let Some(grain) = request.plan.grain {
        add(grain.name(), grain.in_words(language).into(), ColumnKind::Time(grain));
    }
    for attribute in &request.by {
        add(&unquote(attribute.name), phrase(attribute.name), ColumnKind::Dimension(attribute.name.into()));
        if let Some(key) = attribute.key {
            add(&key.name, phrase(&key.name), ColumnKind::Key(attribute.name.into()));
        }
    }
    for measure in &request.measures {
        let (name, label, format) = (unquote(measure.name), phrase(measure.name), measure.format());
        let metric = || measure.name.to_owned();
        add(&name, label.clone(), ColumnKind::Metric { metric: metric(), format });
        if request.plan.share && measure.nature >= Nature::Tally {
            add(
                &format!("{name}_share"),
                say!(language, "semantic.share_label", label),
                ColumnKind::Share { metric: metric() },
            );
        }
        if let Some(earlier) = request.earlier {
            let when = match earlier.shift.map(|shift| shift.in_words(language)) {
                Some(unit) => say!(language, "semantic.unit_earlier", unit),
                None => earlier.range.label(language),
            };
            add(
                &format!("{name}_before"),
                say!(language, "semantic.label_when", label, when),
                ColumnKind::Earlier { metric: metric(), format },
            );
            // The changes in the groups' own ratios add up to nothing.
            if request.quotient.is_some() {
                let label = say!(language, "semantic.contribution");
                add("contribution", label, ColumnKind::Change { metric: metric(), format });
                continue;
            }
            let of = if request.measures.len() > 1 { say!(language, "semantic.label", label) } else { String::new() };
            add(
                &format!("{name}_change"),
                say!(language, "semantic.of_change", of),
                ColumnKind::Change { metric: metric(), format },
            );
            add(
                &format!("{name}_growth"),
                say!(language, "semantic.of_change_2", of),
                ColumnKind::RelativeChange { metric: metric() },
            );
        }
    }
    columns
}

pub fn capitalized(words: &str) -> String {
    let mut chars = words.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
