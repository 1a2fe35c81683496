//! Casts: those that a query asks for, and those that bring operands to one type.

use chrono::NaiveTime;
use tieout_types::DataType::{self, Boolean, Date, Integer, Interval, Null, Number, Text, Timestamp};
use tieout_types::{Value, message};

use crate::function::ScalarFunction;
use crate::refusal::{Result, excerpt};
use crate::{Expr, ExprKind, Refusal, clock, decimal, fold, literal};

pub(crate) fn cast(expr: Expr, to: DataType) -> Result<Expr> {
    convert(expr, to, false)
}

/// If `lenient`, a value that does not convert is NULL.
pub(crate) fn convert(expr: Expr, to: DataType, lenient: bool) -> Result<Expr> {
    let from = expr.data_type;
    if from == to {
        return Ok(expr);
    }
    if from == Null || expr.as_literal() == Some(&Value::Null) {
        return Ok(Expr::null(to));
    }
    if let Some(value) = expr.as_literal().and_then(|value| convert_value(value, to)) {
        return Ok(Expr::literal(value));
    }
    if let (Some(text), false) = (expr.as_text(), lenient) {
        let refusal =
            Refusal::mistyped(message!("sql.invalid_literal", text = excerpt(text), data_type = to.sql_name()));
        return Err(if to.is_temporal() { refusal.advising(message!("sql.write_iso_date")) } else { refusal });
    }
    let input = match (from, to) {
        (Text, Interval) => return counted_interval(expr),
        (Number, Text) => match decimal::declared_scale(&expr) {
            Some(scale) => {
                let function = ScalarFunction::FixedPoint { decimals: scale as u8, grouped: false };
                return Ok(Expr::call(function, vec![expr], Text));
            }
            None => expr,
        },
        // A double rounds halves to even, and a decimal away from zero.
        (Number, Integer) if decimal::scale(&expr).is_some() => {
            Expr::call(ScalarFunction::Round, vec![expr, Expr::integer(0)], Number)
        }
        (_, Text) | (Text, _) | (Boolean | Integer | Number, Boolean | Integer | Number) => expr,
        (Date | Timestamp, Date | Timestamp) => expr,
        _ => return Err(Refusal::mistyped(message!("sql.cannot_cast", from = from.sql_name(), to = to.sql_name()))),
    };
    Ok(Expr { kind: ExprKind::Cast { input: Box::new(input), lenient }, data_type: to })
}

fn convert_value(value: &Value, to: DataType) -> Option<Value> {
    Some(match (value, to) {
        (Value::Text(text), _) => literal::parse(text, to)?,
        (Value::Integer(integer), Number) => Value::Number(*integer as f64),
        (Value::Integer(integer), Text) => Value::Text(integer.to_string()),
        (Value::Number(number), Integer) if number.fract() == 0.0 && number.abs() < 9e15 => {
            Value::Integer(*number as i64)
        }
        (Value::Date(date), Timestamp) => Value::Timestamp(date.and_time(NaiveTime::MIN)),
        (Value::Timestamp(timestamp), Date) => Value::Date(timestamp.date()),
        _ => return None,
    })
}

/// PostgreSQL's idiom `(n || ' days')::interval`.
fn counted_interval(expr: Expr) -> Result<Expr> {
    if let ExprKind::Call { function: ScalarFunction::Concat, arguments } = &expr.kind
        && let [Expr { kind: ExprKind::Cast { input: count, .. }, .. }, unit] = &arguments[..]
        && count.data_type.is_numeric()
        && let Some(unit) = unit.as_text().and_then(|unit| literal::date_part(unit.trim()))
        && let Some(unit) = literal::unit_interval(unit)
    {
        let arguments = vec![Expr::literal(Value::Interval(unit)), (**count).clone()];
        return Ok(fold::call(ScalarFunction::Multiply, arguments, Interval));
    }
    Err(Refusal::unsupported(message!("sql.text_to_interval")).advising(message!("sql.multiply_interval")))
}

/// The narrowest type that holds both.
pub(crate) fn wider(a: DataType, b: DataType) -> Option<DataType> {
    match (a, b) {
        _ if a == b => Some(a),
        (Null, other) | (other, Null) => Some(other),
        (Boolean | Integer, Boolean | Integer) => Some(Integer),
        (Boolean | Integer | Number, Boolean | Integer | Number) => Some(Number),
        (Date | Timestamp, Date | Timestamp) => Some(Timestamp),
        _ => None,
    }
}

/// The type that all can take. A text literal takes the type of its neighbours.
pub(crate) fn common_type<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Result<DataType> {
    let (mut common, mut has_text_literal) = (Null, false);
    for expr in exprs {
        if expr.as_text().is_some() {
            has_text_literal = true;
            continue;
        }
        common = wider(common, expr.data_type).ok_or_else(|| {
            let (a, b) = (common.sql_name(), expr.data_type.sql_name());
            Refusal::mistyped(message!("sql.types_do_not_mix", a, b))
        })?;
    }
    Ok(if common == Null && has_text_literal { Text } else { common })
}

pub(crate) fn unify(exprs: Vec<Expr>) -> Result<Vec<Expr>> {
    let common = common_type(&exprs)?;
    cast_all(exprs, common)
}

pub(crate) fn cast_all(exprs: Vec<Expr>, to: DataType) -> Result<Vec<Expr>> {
    exprs.into_iter().map(|expr| cast(expr, to)).collect()
}

/// As [`unify`], for operands that are only compared. For `equality`, text is read as its neighbours' type.
pub(crate) fn comparable(mut exprs: Vec<Expr>, equality: bool) -> Result<Vec<Expr>> {
    if exprs.iter().any(clock::is_time_of_day) {
        return exprs.into_iter().map(clock::time_of_day).collect();
    }
    if clock::compares_text_with_times(&exprs) {
        return Ok(exprs.into_iter().map(clock::time_or_text).collect());
    }
    if !exprs.iter().any(|expr| expr.as_text().is_some() || expr.data_type == Timestamp && !is_midnight(expr)) {
        // A date column then needs no cast.
        for expr in exprs.iter_mut().filter(|expr| is_midnight(expr)) {
            *expr = cast(expr.clone(), Date)?;
        }
    }
    let common = match common_type(exprs.iter().filter(|expr| !equality || expr.data_type != Text))? {
        Null if exprs.iter().any(|expr| expr.data_type == Text) => Text,
        Null => Integer,
        common => common,
    };
    cast_all(exprs, common)
}

fn is_midnight(expr: &Expr) -> bool {
    matches!(expr.as_literal(), Some(Value::Timestamp(timestamp)) if timestamp.time() == NaiveTime::MIN)
}

pub(crate) fn condition(expr: Expr) -> Result<Expr> {
    match expr.data_type {
        Date | Timestamp | Interval => {
            Err(Refusal::mistyped(message!("sql.needs_condition", data_type = expr.data_type.sql_name())))
        }
        _ => cast(expr, Boolean),
    }
}
