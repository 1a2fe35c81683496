//! Arithmetic on dates, timestamps and intervals.

use chrono::{DateTime, Datelike, Months, NaiveDate, NaiveDateTime, TimeDelta};
use tieout_sql::function::{DatePart, ScalarFunction};
use tieout_types::Value::{self, Date, Integer, Null, Number, Timestamp};
use tieout_types::{Interval, message};

use super::calendar::{self, micros_of};
use crate::failure::{Result, bad_value, overflow};
use crate::vector::{MICROS_PER_DAY, from_word};

pub fn call(function: ScalarFunction, arguments: &[Value]) -> Result<Option<Value>> {
    use ScalarFunction::*;
    use Value::Interval as Span;
    let sign = if function == Subtract { -1 } else { 1 };
    Ok(Some(match (function, arguments) {
        (Add | Subtract, [Date(date), Integer(days)]) => {
            let days = TimeDelta::try_days(days.saturating_mul(sign));
            Date(days.and_then(|days| date.checked_add_signed(days)).ok_or_else(overflow)?)
        }
        (Add | Subtract, [Timestamp(at), Span(span)]) => Timestamp(shifted(*at, *span, sign).ok_or_else(overflow)?),
        (Add | Subtract, [Span(a), Span(b)]) => {
            Span(checked_interval([0, 1, 2].map(|at| parts(*a)[at] + i128::from(sign) * parts(*b)[at]))?)
        }
        (Subtract, [Date(a), Date(b)]) => Integer((*a - *b).num_days()),
        (Subtract, [Timestamp(a), Timestamp(b)]) => {
            from_word(tieout_types::DataType::Interval, micros_of(*a).checked_sub(micros_of(*b)).ok_or_else(overflow)?)
        }
        (Negate, [Span(span)]) => Span(checked_interval(parts(*span).map(|part| -part))?),
        (Multiply, [Span(span), Integer(times)]) => {
            Span(checked_interval(parts(*span).map(|part| part * i128::from(*times)))?)
        }
        (Multiply, [Span(span), Number(factor)]) => Span(scaled(*span, |part| part * factor)?),
        (Divide, [Span(_), Number(0.0)]) => Null,
        (Divide, [Span(span), Number(divisor)]) => Span(scaled(*span, |part| part / divisor)?),
        (Extract(part), [Date(date)]) => calendar::extract(part, (*date).into()),
        (Extract(part), [Timestamp(at)]) => calendar::extract(part, *at),
        (Extract(part), [Span(span)]) => calendar::extract_from_interval(part, *span)?,
        (TruncateTime(part), [Timestamp(at)]) => Timestamp(calendar::truncate(part, *at).ok_or_else(overflow)?),
        (BoundariesBetween(part), [Timestamp(start), Timestamp(end)]) => {
            Integer(calendar::boundaries_between(part, *start, *end))
        }
        (WholePartsBetween(part), [Timestamp(start), Timestamp(end)]) => {
            Integer(calendar::whole_parts_between(part, *start, *end))
        }
        (Age, [Timestamp(end), Timestamp(start)]) if end < start => {
            Span(checked_interval(parts(calendar::age(*end, *start)).map(|part| -part))?)
        }
        (Age, [Timestamp(end), Timestamp(start)]) => Span(calendar::age(*start, *end)),
        (LastDay, [Date(date)]) => Date(date.with_day(date.num_days_in_month().into()).ok_or_else(overflow)?),
        (MakeDate, [Integer(year), Integer(month), Integer(day)]) => {
            let date = || {
                NaiveDate::from_ymd_opt((*year).try_into().ok()?, (*month).try_into().ok()?, (*day).try_into().ok()?)
            };
            Date(date().ok_or_else(|| bad_value(message!("engine.not_a_date", year, month, day)))?)
        }
        (FromEpochSeconds, [Number(seconds)]) => {
            let at = DateTime::from_timestamp_micros((seconds * 1e6).round() as i64).filter(|_| seconds.is_finite());
            Timestamp(at.ok_or_else(overflow)?.naive_utc())
        }
        (TimeBucket, [Span(width), Timestamp(at)]) => Timestamp(bucket(*width, *at)?),
        _ => return Ok(None),
    }))
}

fn parts(Interval { months, days, micros }: Interval) -> [i128; 3] {
    [months.into(), days.into(), micros.into()]
}

pub fn checked_interval([months, days, micros]: [i128; 3]) -> Result<Interval> {
    let interval = || {
        Some(Interval { months: months.try_into().ok()?, days: days.try_into().ok()?, micros: micros.try_into().ok()? })
    };
    interval().ok_or_else(overflow)
}

/// What is left over of the months goes to the days, and of those to the time.
pub fn divide_interval([months, days, micros]: [i128; 3], divisor: i128) -> Result<Interval> {
    let days = days + months % divisor * 30;
    let micros = micros + days % divisor * i128::from(MICROS_PER_DAY);
    checked_interval([months / divisor, days / divisor, micros / divisor])
}

/// A fraction of a month becomes days, and a fraction of a day becomes time.
fn scaled(span: Interval, scale: impl Fn(f64) -> f64) -> Result<Interval> {
    let [months, days, micros] = parts(span).map(|part| scale(part as f64));
    if !(months + days + micros).is_finite() {
        return Err(overflow());
    }
    let to_millionths = |number: f64| (number * 1e6).round() / 1e6;
    let spare_days = to_millionths(months.fract() * 30.0);
    let spare_seconds = to_millionths((days.fract() + spare_days.fract()) * 86_400.0);
    let days = days.trunc() + spare_days.trunc() + (spare_seconds / 86_400.0).trunc();
    checked_interval(
        [months.trunc(), days, (micros + spare_seconds % 86_400.0 * 1e6).round_ties_even()].map(|part| part as i128),
    )
}

/// Months come first, and a day that the new month lacks becomes its last.
fn shifted(at: NaiveDateTime, span: Interval, sign: i64) -> Option<NaiveDateTime> {
    let months = Months::new(span.months.unsigned_abs());
    let at =
        if i64::from(span.months) * sign < 0 { at.checked_sub_months(months) } else { at.checked_add_months(months) };
    let time = TimeDelta::days(i64::from(span.days) * sign) + TimeDelta::microseconds(span.micros.checked_mul(sign)?);
    at?.checked_add_signed(time)
}

/// Buckets of months count from January 2000, and shorter ones from its first Monday.
fn bucket(width: Interval, at: NaiveDateTime) -> Result<NaiveDateTime> {
    const FIRST_MONDAY_OF_2000: i64 = 10_959 * MICROS_PER_DAY;
    let time = i64::from(width.days).saturating_mul(MICROS_PER_DAY).saturating_add(width.micros);
    let start = match (width.months, time) {
        (1.., 0) => {
            let spare = ((at.year() - 2000) * 12 + at.month0() as i32).rem_euclid(width.months);
            calendar::truncate(DatePart::Month, at)
                .and_then(|month| month.checked_sub_months(Months::new(spare as u32)))
        }
        (0, 1..) => {
            at.checked_sub_signed(TimeDelta::microseconds((micros_of(at) - FIRST_MONDAY_OF_2000).rem_euclid(time)))
        }
        _ => return Err(bad_value(message!("engine.bucket_width"))),
    };
    start.ok_or_else(overflow)
}
