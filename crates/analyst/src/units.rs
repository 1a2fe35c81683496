//! Whether a figure is money or a fraction, where no definition says so.

use tieout_types::definitions::Format;
use tieout_types::names::{split_column, unquote, written};
use tieout_types::plan::{Expression, Statistic, WindowKind};
use tieout_types::profile::{ColumnProfile, ColumnRole};
use tieout_types::{Catalog, DisplayRole, Pipeline, same_name};

/// A plan may name a field after itself.
const MOST_DEPTH: usize = 32;

pub(crate) struct Units<'a> {
    pub catalog: &'a Catalog,
    pub plan: &'a Pipeline,
}

impl Units<'_> {
    /// How to show a figure that the compiler knows only to be a number.
    pub fn role(&self, figure: &Expression, format: Format) -> DisplayRole {
        let named = match figure.unnamed() {
            Expression::Statistic(Statistic::Min | Statistic::Max, of) => of,
            other => other,
        };
        let role = if let Expression::Column(name) = named { self.profile(name).map(|it| &it.role) } else { None };
        match role {
            Some(ColumnRole::Id { .. } | ColumnRole::CalendarPart) => DisplayRole::Label,
            _ => DisplayRole::Measure(self.format(figure, format)),
        }
    }

    pub fn format(&self, figure: &Expression, known: Format) -> Format {
        match known {
            Format::Number | Format::Integer => self.unit(figure, 0).unwrap_or(known),
            Format::Currency | Format::Percent => known,
        }
    }

    /// Currency, percent or nothing.
    fn unit(&self, figure: &Expression, depth: usize) -> Option<Format> {
        use Expression as E;
        let unit = |of: &Expression| if depth < MOST_DEPTH { self.unit(of, depth + 1) } else { None };
        let taken = |statistic: &Statistic, of: &Expression| match statistic {
            Statistic::Rate => Some(Format::Percent),
            Statistic::Count | Statistic::CountDistinct => None,
            _ => unit(of),
        };
        let is_money = |of: &Expression| unit(of) == Some(Format::Currency);
        match figure {
            E::Column(name) => self.of_column(name),
            E::Metric(name) if let Some(metric) = self.catalog.unlisted.get(name) => {
                let (_, column) = plain_call(metric.sql.as_deref()?)?;
                self.of_column(&format!("{}.{}", metric.table.as_ref()?, written(&column)))
            }
            E::Metric(name) => self.catalog.definitions.metric(name)?.1.format.filter(is_unit),
            E::Field(name) => self
                .plan
                .expressions()
                .find_map(|part| match part {
                    E::Named(own, value) if same_name(own, name) => Some(value),
                    _ => None,
                })
                .and_then(|value| unit(value)),
            E::Named(_, of) | E::Abs(of) | E::Where(of, _) | E::Related(_, of) | E::WeightedAverage(of, _) => unit(of),
            E::Earlier(of) | E::Change(of) | E::If(_, of, _) => unit(of),
            E::Share(_) | E::Growth(_) => Some(Format::Percent),
            E::Coalesce(list) => unit(list.first()?),
            E::Statistic(statistic, of) => taken(statistic, of),
            E::Window { kind, of, .. } => match kind {
                WindowKind::Whole(it) | WindowKind::Running(it) | WindowKind::Moving(it, _) => taken(it, of.as_ref()?),
                _ => unit(of.as_ref()?),
            },
            E::Add(a, b) | E::Subtract(a, b) => unit(a).filter(|first| unit(b) == Some(*first)),
            E::Multiply(a, b) => (is_money(a) != is_money(b)).then_some(Format::Currency),
            E::Divide(part, whole) if is_fraction(part, whole) => Some(Format::Percent),
            E::Divide(a, b) => (is_money(a) && self.is_tally(b)).then_some(Format::Currency),
            _ => None,
        }
    }

    /// Money over anything else may be money over money, and so a ratio.
    fn is_tally(&self, figure: &Expression) -> bool {
        match figure.unnamed() {
            Expression::Number(_) | Expression::Count(_) | Expression::CountGroups => true,
            Expression::Statistic(Statistic::Count | Statistic::CountDistinct, _) => true,
            Expression::Statistic(Statistic::Sum, of) | Expression::Where(of, _) => self.is_tally(of),
            Expression::Column(name) => self.profile(name).is_some_and(|it| it.role == ColumnRole::Quantity),
            Expression::Metric(name) => {
                self.catalog.definitions.metric(name).is_some_and(|(_, it)| it.format == Some(Format::Integer))
            }
            _ => false,
        }
    }

    /// A metric that is just the column's sum or mean goes before the column's role. A rate may be written as 0.13 or
    /// as 13, so its role alone makes it no percentage.
    fn of_column(&self, name: &str) -> Option<Format> {
        let (table, column) = self.place(name)?;
        let is_of_column = |sql: &str| {
            plain_call(sql).is_some_and(|(call, of)| ["sum", "avg"].contains(&call.as_str()) && same_name(&of, &column))
        };
        let mut metrics = self.catalog.definitions.metrics.values().filter(|metric| {
            metric.table.as_ref().is_some_and(|own| same_name(&unquote(own), &table))
                && metric.sql.as_deref().is_some_and(is_of_column)
        });
        if let Some(format) = metrics.find_map(|metric| metric.format) {
            return Some(format).filter(is_unit);
        }
        matches!(self.profile(name)?.role, ColumnRole::Amount | ColumnRole::UnitPrice).then_some(Format::Currency)
    }

    fn profile(&self, name: &str) -> Option<&ColumnProfile> {
        let (table, column) = self.place(name)?;
        let profile = self.catalog.profiles.iter().find(|profile| same_name(&profile.table, &table))?;
        profile.columns.iter().find(|own| same_name(&own.name, &column))
    }

    fn place(&self, name: &str) -> Option<(String, String)> {
        let (table, column) = split_column(name);
        let from = self.plan.steps.first().and_then(|step| match step {
            tieout_types::plan::Step::From(table) => Some(unquote(table)),
            _ => None,
        });
        let only = || if let [table] = self.catalog.schema.tables.as_slice() { Some(table.name.clone()) } else { None };
        Some((table.or(from).or_else(only)?, column))
    }
}

/// The function and the column of an aggregate that has its column's unit.
fn plain_call(sql: &str) -> Option<(String, String)> {
    let (call, argument) = sql.trim().strip_suffix(')')?.split_once('(')?;
    let call = call.to_lowercase();
    ["sum", "avg", "min", "max", "median"].contains(&call.as_str()).then(|| (call, split_column(argument).1))
}

fn is_unit(format: &Format) -> bool {
    matches!(format, Format::Currency | Format::Percent)
}

/// A part of a figure over that figure, or a difference over what it is taken from.
fn is_fraction(part: &Expression, whole: &Expression) -> bool {
    match (part.unnamed(), whole.unnamed()) {
        (_, Expression::Abs(whole)) => is_fraction(part, whole),
        (Expression::Where(of, _), whole) => of.unnamed() == whole,
        (Expression::Subtract(_, base), whole) if base.unnamed() == whole => true,
        (part, Expression::Window { kind: WindowKind::Whole(Statistic::Sum), of: Some(of), .. }) => {
            of.unnamed() == part
        }
        _ => false,
    }
}
