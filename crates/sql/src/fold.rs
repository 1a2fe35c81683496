//! Arithmetic on constants, done while binding, so that limits, frames and the ends of a period are plain literals.

use chrono::{Datelike, Days, Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use tieout_types::{DataType, Interval, Value};

use crate::Expr;
use crate::function::{DatePart, ScalarFunction};

/// The call, or its value. What would fail is left for the engine, since its branch may never be taken.
pub(crate) fn call(function: ScalarFunction, arguments: Vec<Expr>, data_type: DataType) -> Expr {
    let values: Option<Vec<&Value>> = arguments.iter().map(Expr::as_literal).collect();
    match values.and_then(|values| evaluate(function, &values)) {
        Some(value) => Expr::literal(value),
        None => Expr::call(function, arguments, data_type),
    }
}

fn evaluate(function: ScalarFunction, values: &[&Value]) -> Option<Value> {
    use ScalarFunction::{Add, Concat, Extract, LastDay, MakeDate, Multiply, Negate, Subtract, TruncateTime};
    use Value::{Date, Integer, Number, Text, Timestamp};
    Some(match (function, values) {
        (Add, [Integer(a), Integer(b)]) => Integer(a.checked_add(*b)?),
        (Add, [Number(a), Number(b)]) => Number(Some(a + b).filter(|sum| sum.is_finite())?),
        (Add, [Date(date), Integer(days)]) => Date(date.checked_add_signed(TimeDelta::try_days(*days)?)?),
        (Add, [Timestamp(start), Value::Interval(interval)]) => Timestamp(shift(*start, *interval)?),
        (Add, [Value::Interval(a), Value::Interval(b)]) => Value::Interval(Interval {
            months: a.months.checked_add(b.months)?,
            days: a.days.checked_add(b.days)?,
            micros: a.micros.checked_add(b.micros)?,
        }),
        (Subtract, [Date(a), Date(b)]) => Integer((*a - *b).num_days()),
        (Subtract, [a, b]) => evaluate(Add, &[a, &evaluate(Negate, &[b])?])?,
        (Multiply, [Integer(a), Integer(b)]) => Integer(a.checked_mul(*b)?),
        (Multiply, [Number(a), Number(b)]) => Number(Some(a * b).filter(|product| product.is_finite())?),
        (Multiply, [Value::Interval(interval), Integer(times)]) => Value::Interval(Interval {
            months: interval.months.checked_mul(i32::try_from(*times).ok()?)?,
            days: interval.days.checked_mul(i32::try_from(*times).ok()?)?,
            micros: interval.micros.checked_mul(*times)?,
        }),
        (Negate, [Number(number)]) => Number(0.0 - number),
        (Negate, [value]) => evaluate(Multiply, &[value, &Integer(-1)])?,
        (Concat, [Text(a), Text(b)]) => Text(format!("{a}{b}")),
        (TruncateTime(part), [Timestamp(at)]) => Timestamp(first_day(at.date(), part)?.and_time(NaiveTime::MIN)),
        (Extract(part), [Timestamp(at)]) => Integer(extract(at.date(), part)?),
        (Extract(part), [Date(date)]) => Integer(extract(*date, part)?),
        (LastDay, [Date(date)]) => Date(date.with_day(1)?.checked_add_months(Months::new(1))?.pred_opt()?),
        (MakeDate, [Integer(year), Integer(month), Integer(day)]) => {
            Date(NaiveDate::from_ymd_opt((*year).try_into().ok()?, (*month).try_into().ok()?, (*day).try_into().ok()?)?)
        }
        _ => return None,
    })
}

fn shift(start: NaiveDateTime, interval: Interval) -> Option<NaiveDateTime> {
    let months = Months::new(interval.months.unsigned_abs());
    let moved = if interval.months < 0 { start.checked_sub_months(months) } else { start.checked_add_months(months) };
    moved?
        .checked_add_signed(TimeDelta::try_days(interval.days.into())?)?
        .checked_add_signed(TimeDelta::microseconds(interval.micros))
}

fn first_day(date: NaiveDate, part: DatePart) -> Option<NaiveDate> {
    match part {
        DatePart::Year => date.with_ordinal(1),
        DatePart::Quarter => date.with_day(1)?.with_month0(date.month0() / 3 * 3),
        DatePart::Month => date.with_day(1),
        DatePart::Week => date.checked_sub_days(Days::new(date.weekday().num_days_from_monday().into())),
        DatePart::Day => Some(date),
        _ => None,
    }
}

fn extract(date: NaiveDate, part: DatePart) -> Option<i64> {
    Some(match part {
        DatePart::Year => date.year().into(),
        DatePart::Quarter => (date.month0() / 3 + 1).into(),
        DatePart::Month => date.month().into(),
        DatePart::Day => date.day().into(),
        DatePart::DayOfWeek => date.weekday().num_days_from_sunday().into(),
        DatePart::IsoDayOfWeek => date.weekday().number_from_monday().into(),
        _ => return None,
    })
}
