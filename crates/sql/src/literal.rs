//! Reading the text of a literal as a value of another type.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use tieout_types::{DataType, Interval, Value};

use crate::function::DatePart;

pub(crate) const MICROS_PER_DAY: i64 = 86_400_000_000;

pub(crate) fn parse(text: &str, data_type: DataType) -> Option<Value> {
    let trimmed = text.trim();
    match data_type {
        DataType::Null => None,
        DataType::Text => Some(Value::Text(text.to_owned())),
        DataType::Boolean => match trimmed.to_ascii_lowercase().as_str() {
            "true" | "t" | "yes" | "y" | "1" => Some(Value::Boolean(true)),
            "false" | "f" | "no" | "n" | "0" => Some(Value::Boolean(false)),
            _ => None,
        },
        DataType::Integer => trimmed.parse().ok().map(Value::Integer),
        DataType::Number => trimmed.parse().ok().map(Value::Number),
        DataType::Date => timestamp(trimmed).map(|timestamp| Value::Date(timestamp.date())),
        DataType::Timestamp => timestamp(trimmed).map(Value::Timestamp),
        DataType::Interval => interval(trimmed).map(Value::Interval),
    }
}

fn timestamp(text: &str) -> Option<NaiveDateTime> {
    let (day, clock) = text.split_once([' ', 'T']).unwrap_or((text, "00:00"));
    // With a short year, 01/02/03 would be read as a day in the year 1.
    day.find(['-', '/']).filter(|digits| *digits == 4)?;
    let day = NaiveDate::parse_from_str(&day.replace('/', "-"), "%Y-%m-%d").ok()?;
    let clock = ["Z", "+00:00", "+00", " UTC"].iter().find_map(|utc| clock.strip_suffix(utc)).unwrap_or(clock);
    Some(day.and_time(time(clock)?))
}

pub(crate) fn time(text: &str) -> Option<NaiveTime> {
    let time =
        ["%H:%M:%S%.f", "%H:%M"].iter().find_map(|format| NaiveTime::parse_from_str(text.trim(), format).ok())?;
    // chrono reads second 60 as a leap second.
    (chrono::Timelike::nanosecond(&time) < 1_000_000_000).then_some(time)
}

/// `1 year 2 months`, `1.5 hours`, `3 days 04:05:06`, `2 weeks ago`.
fn interval(text: &str) -> Option<Interval> {
    let (mut rest, sign) = text.strip_suffix(" ago").map_or((text, 1.0), |rest| (rest, -1.0));
    let (mut months, mut days, mut micros) = (0.0, 0.0, 0.0);
    loop {
        let (amount, after) = rest.split_at(rest.find(|c: char| !"0123456789+-.:".contains(c)).unwrap_or(rest.len()));
        let after = after.trim_start();
        let (unit, after) = after.split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
        if unit.is_empty() {
            micros += clock_seconds(amount)? * 1e6;
        } else {
            let (amount, unit) = (amount.parse::<f64>().ok()?, unit_interval(date_part(unit)?)?);
            let in_months = amount * f64::from(unit.months);
            let spilled = if unit.months < 12 { (in_months.fract() * 30.0).round() } else { 0.0 };
            let in_days = amount * f64::from(unit.days) + spilled;
            months += in_months.trunc();
            days += in_days.trunc();
            micros += amount * unit.micros as f64 + in_days.fract() * MICROS_PER_DAY as f64;
        }
        rest = after.trim_start();
        if rest.is_empty() {
            break;
        }
    }
    let fits = months.abs() < 2e9 && days.abs() < 2e9 && micros.abs() < 9e15;
    fits.then(|| Interval {
        months: (sign * months) as i32,
        days: (sign * days) as i32,
        micros: (sign * micros).round() as i64,
    })
}

/// `90`, `1:30` or `-01:30:15.5`.
fn clock_seconds(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |text| (-1.0, text));
    let parts = text.split(':').map(|part| part.parse().ok()).collect::<Option<Vec<f64>>>()?;
    match parts[..] {
        [seconds] => Some(sign * seconds),
        [hours, minutes] => Some(sign * (hours * 3600.0 + minutes * 60.0)),
        [hours, minutes, seconds] => Some(sign * (hours * 3600.0 + minutes * 60.0 + seconds)),
        _ => None,
    }
}

pub(crate) fn date_part(name: &str) -> Option<DatePart> {
    Some(match name.to_ascii_lowercase().as_str() {
        "millennium" | "millennia" | "millenniums" | "millenium" => DatePart::Millennium,
        "century" | "centuries" => DatePart::Century,
        "decade" | "decades" => DatePart::Decade,
        "year" | "years" | "y" | "yr" | "yrs" => DatePart::Year,
        "isoyear" => DatePart::IsoYear,
        "quarter" | "quarters" => DatePart::Quarter,
        "month" | "months" | "mon" | "mons" => DatePart::Month,
        "week" | "weeks" | "w" | "weekofyear" | "isoweek" => DatePart::Week,
        "yearweek" => DatePart::YearWeek,
        "day" | "days" | "d" | "dayofmonth" => DatePart::Day,
        "dow" | "dayofweek" | "weekday" => DatePart::DayOfWeek,
        "isodow" => DatePart::IsoDayOfWeek,
        "doy" | "dayofyear" => DatePart::DayOfYear,
        "hour" | "hours" | "h" | "hr" | "hrs" => DatePart::Hour,
        "minute" | "minutes" | "m" | "min" | "mins" => DatePart::Minute,
        "second" | "seconds" | "s" | "sec" | "secs" => DatePart::Second,
        "millisecond" | "milliseconds" | "ms" | "msec" | "msecs" => DatePart::Millisecond,
        "microsecond" | "microseconds" | "us" | "usec" | "usecs" => DatePart::Microsecond,
        "epoch" => DatePart::Epoch,
        _ => return None,
    })
}

/// One of the part, if it is a length of time.
pub(crate) fn unit_interval(part: DatePart) -> Option<Interval> {
    let (months, days, micros) = match part {
        DatePart::Millennium => (12_000, 0, 0),
        DatePart::Century => (1_200, 0, 0),
        DatePart::Decade => (120, 0, 0),
        DatePart::Year => (12, 0, 0),
        DatePart::Quarter => (3, 0, 0),
        DatePart::Month => (1, 0, 0),
        DatePart::Week => (0, 7, 0),
        DatePart::Day => (0, 1, 0),
        DatePart::Hour => (0, 0, 3_600_000_000),
        DatePart::Minute => (0, 0, 60_000_000),
        DatePart::Second => (0, 0, 1_000_000),
        DatePart::Millisecond => (0, 0, 1_000),
        DatePart::Microsecond => (0, 0, 1),
        _ => return None,
    };
    Some(Interval { months, days, micros })
}
