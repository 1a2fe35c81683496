//! The parts of a date: taking one, cutting to one, and counting them between two dates.

use chrono::{Datelike, Days, NaiveDate, NaiveDateTime, TimeDelta, Timelike, Weekday};
use tieout_sql::function::DatePart::{self, *};
use tieout_types::{Interval, Value, message};

use crate::failure::{Result, bad_value};
use crate::vector::MICROS_PER_DAY;

const SECOND: i64 = 1_000_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;

/// How long a part is.
enum Length {
    Months(i64),
    Micros(i64),
}

fn length(part: DatePart) -> Length {
    match part {
        Millennium => Length::Months(12_000),
        Century => Length::Months(1200),
        Decade => Length::Months(120),
        Year | IsoYear => Length::Months(12),
        Quarter => Length::Months(3),
        Month => Length::Months(1),
        Week | YearWeek => Length::Micros(7 * MICROS_PER_DAY),
        Day | DayOfWeek | IsoDayOfWeek | DayOfYear => Length::Micros(MICROS_PER_DAY),
        Hour => Length::Micros(HOUR),
        Minute => Length::Micros(MINUTE),
        Second | Epoch => Length::Micros(SECOND),
        Millisecond => Length::Micros(1000),
        Microsecond => Length::Micros(1),
    }
}

pub fn micros_of(at: NaiveDateTime) -> i64 {
    at.and_utc().timestamp_micros()
}

fn months_of(at: NaiveDateTime) -> i64 {
    i64::from(at.year()) * 12 + i64::from(at.month0())
}

fn time_of(at: NaiveDateTime) -> i64 {
    i64::from(at.num_seconds_from_midnight()) * SECOND + i64::from(at.nanosecond() / 1000)
}

pub fn extract(part: DatePart, at: NaiveDateTime) -> Value {
    let year = i64::from(at.year());
    Value::Integer(match part {
        Millennium => (year - 1) / 1000 + 1,
        Century => (year - 1) / 100 + 1,
        Decade => year / 10,
        Year => year,
        IsoYear => at.iso_week().year().into(),
        Quarter => at.quarter().into(),
        Month => at.month().into(),
        Week => at.iso_week().week().into(),
        YearWeek => i64::from(at.iso_week().year()) * 100 + i64::from(at.iso_week().week()),
        Day => at.day().into(),
        DayOfWeek => at.weekday().num_days_from_sunday().into(),
        IsoDayOfWeek => at.weekday().number_from_monday().into(),
        DayOfYear => at.ordinal().into(),
        Hour | Minute | Second | Millisecond | Microsecond => clock_part(part, time_of(at)),
        Epoch => return Value::Number(micros_of(at) as f64 / 1e6),
    })
}

pub fn extract_from_interval(part: DatePart, Interval { months, days, micros }: Interval) -> Result<Value> {
    let months = i64::from(months);
    Ok(Value::Integer(match (part, length(part)) {
        (Millennium | Century | Decade | Year, Length::Months(length)) => months / length,
        (Quarter, _) => months % 12 / 3 + 1,
        (Month, _) => months % 12,
        (Day, _) => days.into(),
        (Hour | Minute | Second | Millisecond | Microsecond, _) => clock_part(part, micros),
        (Epoch, _) => {
            let days = (months / 12) as f64 * 365.25 + (months % 12 * 30 + i64::from(days)) as f64;
            return Ok(Value::Number(days * 86_400.0 + micros as f64 / 1e6));
        }
        _ => return Err(bad_value(message!("engine.interval_part"))),
    }))
}

/// Milliseconds and microseconds include the seconds.
fn clock_part(part: DatePart, micros: i64) -> i64 {
    match part {
        Hour => micros / HOUR,
        Minute => micros % HOUR / MINUTE,
        Second => micros % MINUTE / SECOND,
        Millisecond => micros % MINUTE / 1000,
        _ => micros % MINUTE,
    }
}

pub fn truncate(part: DatePart, at: NaiveDateTime) -> Option<NaiveDateTime> {
    let date = match (part, length(part)) {
        (IsoYear, _) => NaiveDate::from_isoywd_opt(at.iso_week().year(), 1, Weekday::Mon),
        (Week | YearWeek, _) => at.date().checked_sub_days(Days::new(at.weekday().num_days_from_monday().into())),
        (_, Length::Months(length)) => {
            let months = months_of(at) - months_of(at).rem_euclid(length);
            NaiveDate::from_ymd_opt(months.div_euclid(12) as i32, months.rem_euclid(12) as u32 + 1, 1)
        }
        (_, Length::Micros(length)) => return at.checked_sub_signed(TimeDelta::microseconds(time_of(at) % length)),
    };
    date.map(NaiveDateTime::from)
}

/// Weeks are the exception: they are whole sevens of days, wherever Mondays fall.
pub fn boundaries_between(part: DatePart, start: NaiveDateTime, end: NaiveDateTime) -> i64 {
    match (part, length(part)) {
        (IsoYear, _) => (end.iso_week().year() - start.iso_week().year()).into(),
        (Week | YearWeek, _) => boundaries_between(Day, start, end) / 7,
        (_, Length::Months(length)) => months_of(end).div_euclid(length) - months_of(start).div_euclid(length),
        (_, Length::Micros(length)) => {
            micros_of(end).div_euclid(length).saturating_sub(micros_of(start).div_euclid(length))
        }
    }
}

/// A month from the 31st is whole on the last day of a shorter one.
pub fn whole_parts_between(part: DatePart, start: NaiveDateTime, end: NaiveDateTime) -> i64 {
    match length(part) {
        _ if end < start => -whole_parts_between(part, end, start),
        Length::Micros(length) => micros_of(end).saturating_sub(micros_of(start)) / length,
        Length::Months(length) => {
            let due_day = start.day().min(end.num_days_in_month().into());
            let is_short = (end.day(), end.time()) < (due_day, start.time());
            (months_of(end) - months_of(start) - i64::from(is_short)) / length
        }
    }
}

/// Subtracts field by field. A borrowed month has as many days as the one that `start` is in.
pub fn age(start: NaiveDateTime, end: NaiveDateTime) -> Interval {
    let micros = time_of(end) - time_of(start);
    let days = end.day() as i32 - start.day() as i32 - i32::from(micros < 0);
    Interval {
        months: (months_of(end) - months_of(start)) as i32 - i32::from(days < 0),
        days: if days < 0 { days + i32::from(start.num_days_in_month()) } else { days },
        micros: micros.rem_euclid(MICROS_PER_DAY),
    }
}
