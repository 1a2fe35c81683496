//! Spells a plan's names as they are defined, so that equal expressions mean the same thing, and finds their tables.

use tieout_types::names::{phrase, split_column, unquote, written};
use tieout_types::plan::{Expression, Statistic, Step, WindowKind};
use tieout_types::{Column, Pipeline, Table, message};

use crate::error::PlanErrorKind::{self, Impossible, Invalid, UnknownName};
use crate::error::{PlanError, Result};
use crate::model::Model;

/// How many names and values a plan may hold.
pub const MAX_NAMES: usize = 200;
/// How many parts of any kind, which also bounds how deep they nest.
const MAX_PARTS: usize = 4 * MAX_NAMES;
const MAX_DEPTH: usize = 24;

/// The table that a column, dimension or named filter belongs to.
pub struct Owner<'a> {
    pub name: String,
    pub table: &'a Table,
    pub via: &'a [String],
}

/// Also refuses what is too large, what is no number or list, and what a closed catalogue does not offer.
pub fn respell<'a>(model: &Model<'a>, plan: &Pipeline) -> Result<(Option<&'a Table>, Vec<Step>)> {
    check_size(plan.steps.len(), plan.steps.iter().flat_map(Step::expressions).collect())?;
    let (from, steps) = match plan.steps.split_first() {
        Some((Step::From(table), rest)) => (Some(asked_for(model.table(&unquote(table)))?), rest),
        _ => (None, plan.steps.as_slice()),
    };
    let mut steps = steps.to_vec();
    for expression in steps.iter_mut().flat_map(Step::expressions_mut) {
        respell_parts(model, from, expression)?;
    }
    Ok((from, steps))
}

pub fn check_size(steps: usize, expressions: Vec<&Expression>) -> Result<()> {
    let (mut level, mut names, mut parts) = (expressions, 0, steps);
    for _ in 0..MAX_DEPTH {
        parts += level.len();
        names += level.iter().map(|part| names_in(part)).sum::<usize>();
        level = level.into_iter().flat_map(Expression::operands).collect();
    }
    if !level.is_empty() || names > MAX_NAMES || parts > MAX_PARTS {
        return Err(Invalid.because(message!("semantic.plan_may_name_most", most = MAX_NAMES)));
    }
    Ok(())
}

fn names_in(part: &Expression) -> usize {
    match part {
        Expression::OneOf(_, values) => values.len().saturating_sub(1),
        Expression::Bands(_, edges) => edges.len(),
        Expression::Metric(_) | Expression::Dimension(_) | Expression::NamedFilter(_) | Expression::Column(_) => 1,
        _ => 0,
    }
}

fn respell_parts<'a>(model: &Model<'a>, from: Option<&'a Table>, expression: &mut Expression) -> Result<()> {
    check_values(expression)?;
    match expression {
        Expression::Metric(name) => *name = model.metric(name)?.0.into(),
        Expression::Dimension(name) | Expression::DimensionKey(name) => *name = model.attribute(name)?.name.into(),
        Expression::NamedFilter(name) => *name = model.filter(name)?.0.into(),
        Expression::Count(name) | Expression::Related(name, _) => {
            check_open(model)?;
            *name = written(&asked_for(model.table(&unquote(name)))?.name);
        }
        Expression::Column(name) => {
            check_open(model)?;
            let (table, column) = split_column(name);
            let table = match (table, from, model.schema.tables.as_slice()) {
                (Some(table), ..) => asked_for(model.table(&table))?,
                (None, Some(table), _) | (None, None, [table]) => table,
                _ => return Err(needs_table()),
            };
            *expression = column_of(table, asked_for(model.column(table, &column))?);
        }
        _ => {}
    }
    expression.operands_mut().into_iter().try_for_each(|operand| respell_parts(model, from, operand))
}

fn check_values(expression: &Expression) -> Result<()> {
    let is_fraction =
        |statistic: &Statistic| !matches!(statistic, Statistic::Percentile(at) if !(0.0..=1.0).contains(at));
    let is_sound = match expression {
        Expression::Number(number) if !number.is_finite() => {
            return Err(Invalid.because(message!("semantic.threshold_needs_number")));
        }
        Expression::OneOf(_, values) if values.is_empty() => {
            return Err(Invalid.because(message!("semantic.filter_needs_least_one")));
        }
        Expression::All(list) | Expression::Any(list) | Expression::Coalesce(list) => !list.is_empty(),
        Expression::Named(name, _) => !name.trim().is_empty(),
        Expression::Bands(_, edges) => {
            !edges.is_empty() && edges.iter().all(|edge| edge.is_finite()) && edges.is_sorted_by(|a, b| a < b)
        }
        Expression::Bins(_, width) => width.is_finite() && *width > 0.0,
        Expression::Statistic(statistic, _) => is_fraction(statistic),
        Expression::Window { kind, .. } => match kind {
            WindowKind::Whole(statistic) | WindowKind::Running(statistic) => is_fraction(statistic),
            WindowKind::Moving(statistic, count) => is_fraction(statistic) && *count > 0,
            _ => true,
        },
        _ => true,
    };
    if is_sound { Ok(()) } else { Err(Invalid.because(message!("plan.unsound_values"))) }
}

/// With `model_sql: false`, a plan may use only what the definitions name.
pub fn check_open(model: &Model) -> Result<()> {
    match model.definitions.model_sql {
        Some(false) => Err(Impossible.because(message!("plan.closed_catalogue"))),
        _ => Ok(()),
    }
}

pub fn needs_table() -> PlanError {
    Invalid.because(message!("plan.needs_table"))
}

/// A name that the plan gave is no fault of the definitions.
fn asked_for<T>(found: Result<T>) -> Result<T> {
    let blame = |kind| if kind == PlanErrorKind::Definitions { UnknownName } else { kind };
    found.map_err(|error| PlanError { kind: blame(error.kind), ..error })
}

pub fn column_of(table: &Table, column: &Column) -> Expression {
    Expression::Column(format!("{}.{}", written(&table.name), written(&column.name)))
}

/// None for an expression that is not itself a name with a table.
pub fn owner<'a>(model: &Model<'a>, expression: &Expression) -> Result<Option<Owner<'a>>> {
    let (name, table, via) = match expression {
        Expression::Column(name) => {
            let (table, column) = split_column(name);
            (column, model.table(&table.unwrap_or_default())?, &[][..])
        }
        Expression::Dimension(name) | Expression::DimensionKey(name) => {
            let dimension = model.attribute(name)?;
            (name.clone(), dimension.table, dimension.definition.via.as_slice())
        }
        Expression::NamedFilter(name) => (name.clone(), model.filter_table(model.filter(name)?.1)?, &[][..]),
        Expression::Related(table, _) => (table.clone(), model.table(&unquote(table))?, &[][..]),
        _ => return Ok(None),
    };
    Ok(Some(Owner { name: phrase(&name), table, via }))
}

/// Those of all the names that a row's value is made of.
pub fn owners<'a>(model: &Model<'a>, expression: &Expression) -> Result<Vec<Owner<'a>>> {
    if let Some(owner) = owner(model, expression)? {
        return Ok(vec![owner]);
    }
    let each = expression.operands().into_iter().map(|operand| owners(model, operand));
    Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The columns that an expression reads, through dimensions and named filters too, each with its table.
pub fn columns_named<'a>(model: &Model<'a>, expression: &Expression) -> Vec<(&'a Table, &'a str)> {
    let sql = match expression {
        Expression::Column(name) => tieout_sql::quote_name(&split_column(name).1),
        Expression::Dimension(name) | Expression::DimensionKey(name) => {
            model.attribute(name).map(|dimension| dimension.sql).unwrap_or_default()
        }
        Expression::NamedFilter(name) => model.filter(name).map(|it| it.1.condition.clone()).unwrap_or_default(),
        Expression::Related(..) => return Vec::new(),
        _ => return expression.operands().into_iter().flat_map(|operand| columns_named(model, operand)).collect(),
    };
    let Ok(Some(Owner { table, .. })) = owner(model, expression) else { return Vec::new() };
    model.columns_in(table, &sql).into_iter().map(|column| (table, column.name.as_str())).collect()
}
