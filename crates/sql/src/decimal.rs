//! Arithmetic that is exact in DuckDB, where `0.1` is a DECIMAL, and would not be in floating point.
//!
//! Numbers are doubles throughout. A result that DuckDB holds as a DECIMAL is rounded to its scale, which gives the
//! double nearest to the exact result: `0.06 + 0.01` equals a cell that says 0.07.

use tieout_types::{DataType, Value};

use crate::function::ScalarFunction;
use crate::{ColumnId, Expr, ExprKind, Plan};

/// Past this, a double has too few digits left for the whole part.
const MAX_SCALE: i64 = 9;
const WIDEST: i64 = 38;

/// How many decimals the value has, if it is exact.
pub(crate) fn scale(expr: &Expr) -> Option<i64> {
    let scale = match &expr.kind {
        _ if expr.data_type == DataType::Integer => 0,
        ExprKind::Literal(Value::Null) => 0,
        ExprKind::Literal(Value::Number(number)) => {
            number.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len() as i64)
        }
        _ => declared_scale(expr)?,
    };
    (scale <= MAX_SCALE).then_some(scale)
}

pub(crate) fn declared_scale(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        ExprKind::Call { function: ScalarFunction::ToDecimal, arguments } => arguments[2].as_integer(),
        _ => None,
    }
}

/// The scale of a value that is one of these, if that value is a DECIMAL.
pub(crate) fn shared_scale<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Option<i64> {
    let (mut widest, mut is_decimal) = (0, false);
    for expr in exprs {
        widest = widest.max(scale(expr)?);
        is_decimal |= declared_scale(expr).is_some();
    }
    (is_decimal || widest > 0).then_some(widest)
}

/// Marks a value as a DECIMAL that already has this scale.
pub(crate) fn keep(value: Expr, scale: Option<i64>) -> Expr {
    match scale {
        Some(scale) if value.data_type == DataType::Number && value.as_literal().is_none() => {
            cast(value, WIDEST, scale)
        }
        _ => value,
    }
}

/// A literal with the scale that its trailing zeros give it. One zero, as in `100.0`, shows in a double's text anyway.
pub(crate) fn padded(literal: Expr, written: &str) -> Expr {
    let written = written.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i64);
    match scale(&literal) {
        Some(needed) if written > needed.max(1) && written <= MAX_SCALE => cast(literal, WIDEST, written),
        _ => literal,
    }
}

/// The scale of a column that a query yields, if it is a DECIMAL.
pub(crate) fn column_scale(plan: &Plan, id: ColumnId) -> Option<i64> {
    let mut sources = Vec::new();
    collect_sources(plan, id, &mut sources)?;
    shared_scale(sources)
}

/// The expressions that the column takes its values from.
fn collect_sources<'a>(plan: &'a Plan, id: ColumnId, sources: &mut Vec<&'a Expr>) -> Option<()> {
    match plan {
        Plan::Project { input, columns } | Plan::Aggregate { input, keys: columns, .. } => {
            let (_, expr) = columns.iter().find(|(own, _)| *own == id)?;
            match expr.as_column() {
                Some(inner) if expr.data_type == DataType::Number => return collect_sources(input, inner, sources),
                _ => sources.push(expr),
            }
        }
        Plan::Filter { input, .. }
        | Plan::Sort { input, .. }
        | Plan::Limit { input, .. }
        | Plan::Distinct { input, .. }
        | Plan::Window { input, .. }
        | Plan::Shared { input, .. } => return collect_sources(input, id, sources),
        Plan::SetOperation { left, right, columns, .. } => {
            let at = columns.iter().position(|own| *own == id)?;
            for side in [left, right] {
                collect_sources(side, *side.columns().get(at)?, sources)?;
            }
        }
        Plan::Values { columns, rows } => {
            let at = columns.iter().position(|own| *own == id)?;
            sources.extend(rows.iter().map(|row| &row[at]));
        }
        _ => return None,
    }
    Some(())
}

/// Marks where exact arithmetic ends.
pub(crate) fn to_double(number: Expr) -> Expr {
    if shared_scale([&number]).is_none() {
        return number;
    }
    Expr { kind: ExprKind::Cast { input: Box::new(number), lenient: false }, data_type: DataType::Number }
}

pub(crate) fn cast(number: Expr, precision: i64, scale: i64) -> Expr {
    let arguments = vec![number, Expr::integer(precision), Expr::integer(scale)];
    Expr::call(ScalarFunction::ToDecimal, arguments, DataType::Number)
}

/// Removes the floating-point error from a result that should have this scale.
pub(crate) fn settle(number: Expr, scale: Option<i64>) -> Expr {
    let Some(scale @ 1..=MAX_SCALE) = scale else { return number };
    match number.as_literal() {
        Some(Value::Number(value)) => {
            Expr::literal(Value::Number(format!("{value:.*}", scale as usize).parse().unwrap_or(*value)))
        }
        _ => cast(number, WIDEST, scale),
    }
}

/// Rounds an exact number so that a half, such as 2.675, is seen as one.
pub(crate) fn round(number: Expr, scale: i64, digits: i64) -> Expr {
    if digits >= scale {
        return number;
    }
    cast(round_as_written(number, digits), WIDEST, digits.max(0))
}

pub(crate) fn round_as_written(number: Expr, digits: i64) -> Expr {
    Expr::call(ScalarFunction::RoundDecimal, vec![number, Expr::integer(digits)], DataType::Number)
}
