//! Arithmetic that is exact in DuckDB, where `0.1` is a DECIMAL, and would not be in floating point.
//!
//! Numbers are doubles throughout. A result that DuckDB holds as a DECIMAL is rounded to its scale, which gives the
//! double nearest to the exact result: `0.06 + 0.01` equals a cell that says 0.07.

use tieout_catalog::{DataType, Value};

use crate::function::ScalarFunction;
use crate::{Expr, ExprKind};

/// Past this, a double has too few digits left for the whole part.
const MAX_SCALE: i64 = 9;
const WIDEST: i64 = 38;

/// How many decimals the value has, if it is exact.
pub(crate) fn scale(expr: &Expr) -> Option<i64> {
    let scale = match &expr.kind {
        _ if expr.data_type == DataType::Integer => 0,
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
    let rounded = Expr::call(ScalarFunction::RoundDecimal, vec![number, Expr::integer(digits)], DataType::Number);
    cast(rounded, WIDEST, digits.max(0))
}
