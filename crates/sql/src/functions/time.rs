//! Date functions whose operation depends on a part, a unit or a format.

use tieout_types::DataType::{Date, Integer, Interval, Null, Number, Text, Timestamp};
use tieout_types::{Value, message};

use crate::coerce::cast;
use crate::function::{DatePart, ScalarFunction};
use crate::refusal::{Result, excerpt};
use crate::{Expr, Refusal, clock, fold, literal, operator};

const JULIAN_DAY_OF_1970: f64 = 2_440_587.5;
/// What may follow `%` in a format, and what may follow `%-`.
const SPECIFIERS: (&str, &str) = ("aAwudbBmyYGHIpMSgfnjUWVcxXThzZ%", "dmyHIMSj");

pub(super) fn truncate(_: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    let part = unit(take_part(&mut arguments)?);
    Ok(fold::call(ScalarFunction::TruncateTime(part), arguments, Timestamp))
}

pub(super) fn part(_: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    extract(take_part(&mut arguments)?, arguments.remove(0))
}

pub(super) fn named_part(name: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    extract(date_part(name)?, arguments.remove(0))
}

pub(super) fn boundaries_between(_: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    Ok(Expr::call(ScalarFunction::BoundariesBetween(unit(take_part(&mut arguments)?)), arguments, Integer))
}

pub(super) fn boundaries_between_times(_: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    let part = take_part(&mut arguments)?;
    if !is_of_clock(part) || !arguments.iter().all(clock::may_be_time) {
        return Err(Refusal::mistyped(message!("sql.date_diff_types")));
    }
    let times = arguments.into_iter().map(clock::timestamp).collect::<Result<_>>()?;
    Ok(Expr::call(ScalarFunction::BoundariesBetween(part), times, Integer))
}

pub(super) fn whole_parts_between(_: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    Ok(Expr::call(ScalarFunction::WholePartsBetween(unit(take_part(&mut arguments)?)), arguments, Integer))
}

pub(super) fn add_parts(_: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    let (moment, count) = (arguments.remove(2), arguments.remove(1));
    operator::arithmetic(ScalarFunction::Add, moment, interval_of(arguments[0].as_text().unwrap_or_default(), count)?)
}

pub(super) fn named_interval(name: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    interval_of(name.trim_start_matches("to_"), arguments.remove(0))
}

/// `INTERVAL (count) unit`. As in DuckDB, only seconds and less keep a fraction.
pub(crate) fn interval_of(unit: &str, count: Expr) -> Result<Expr> {
    let length = literal::unit_interval(date_part(unit)?);
    let length = length.ok_or_else(|| Refusal::invalid(message!("sql.not_a_duration", unit = excerpt(unit))))?;
    let mut count = if count.data_type == Integer { count } else { cast(count, Number)? };
    if count.data_type == Number && !(1..=1_000_000).contains(&length.micros) {
        count = match cast(count.clone(), Integer)? {
            whole if whole.as_literal().is_some() => whole,
            _ => cast(Expr::call(ScalarFunction::Truncate, vec![count, Expr::integer(0)], Number), Integer)?,
        };
    } else if let Some(whole) = cast(count.clone(), Integer).ok().filter(|whole| whole.as_literal().is_some()) {
        count = whole;
    }
    Ok(fold::call(ScalarFunction::Multiply, vec![Expr::literal(Value::Interval(length)), count], Interval))
}

pub(super) fn bucket(_: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    let data_type = if arguments[1].data_type == Date { Date } else { Timestamp };
    let moment = cast(arguments.remove(1), Timestamp)?;
    cast(Expr::call(ScalarFunction::TimeBucket, vec![arguments.remove(0), moment], Timestamp), data_type)
}

/// `strftime`, `strptime` and `try_strptime`.
pub(super) fn with_format(name: &str, arguments: Vec<Expr>) -> Result<Expr> {
    let mut characters = arguments[1].as_text().unwrap_or_default().chars();
    while characters.any(|c| c == '%') {
        let is_known = match characters.next() {
            Some('-') => characters.next().is_some_and(|c| SPECIFIERS.1.contains(c)),
            specifier => specifier.is_some_and(|c| SPECIFIERS.0.contains(c)),
        };
        if !is_known {
            return Err(Refusal::invalid(message!("sql.unknown_format_code", name)));
        }
    }
    Ok(match name {
        "strftime" => Expr::call(ScalarFunction::FormatTime, arguments, Text),
        _ => Expr::call(ScalarFunction::ParseTime { lenient: name == "try_strptime" }, arguments, Timestamp),
    })
}

/// SQLite's: days and their fraction, counted from noon.
pub(super) fn julian_day(_: &str, mut arguments: Vec<Expr>) -> Result<Expr> {
    let seconds = extract(DatePart::Epoch, cast(arguments.remove(0), Timestamp)?)?;
    let days = operator::arithmetic(ScalarFunction::Divide, seconds, Expr::integer(86_400))?;
    operator::arithmetic(ScalarFunction::Add, days, Expr::literal(Value::Number(JULIAN_DAY_OF_1970)))
}

pub(super) fn extract(part: DatePart, from: Expr) -> Result<Expr> {
    let from = match from.data_type {
        Date | Timestamp => from,
        Interval if part == DatePart::Epoch || part != DatePart::Week && literal::unit_interval(part).is_some() => from,
        Text if is_of_clock(part) || part == DatePart::Epoch && clock::may_be_time(&from) => clock::timestamp(from)?,
        Null | Text if from.as_literal().is_some() => cast(from, Timestamp)?,
        other => {
            let advice = match other {
                Integer => message!("sql.already_days"),
                Interval => message!("sql.use_epoch"),
                _ => message!("sql.cast_to_date"),
            };
            return Err(Refusal::mistyped(message!("sql.no_such_part", advice, data_type = other.sql_name())));
        }
    };
    Ok(fold::call(ScalarFunction::Extract(part), vec![from], if part == DatePart::Epoch { Number } else { Integer }))
}

fn is_of_clock(part: DatePart) -> bool {
    matches!(part, DatePart::Hour | DatePart::Minute | DatePart::Second)
}

/// To count or cut by a day of the week is to do so by days.
fn unit(part: DatePart) -> DatePart {
    match part {
        DatePart::DayOfWeek | DatePart::IsoDayOfWeek | DatePart::DayOfYear => DatePart::Day,
        DatePart::YearWeek => DatePart::Week,
        DatePart::Epoch => DatePart::Second,
        part => part,
    }
}

fn take_part(arguments: &mut Vec<Expr>) -> Result<DatePart> {
    date_part(arguments.remove(0).as_text().unwrap_or_default())
}

fn date_part(name: &str) -> Result<DatePart> {
    literal::date_part(name).ok_or_else(|| {
        let parts = ["year", "quarter", "month", "week", "day", "dow", "doy", "hour", "minute", "second", "epoch"];
        Refusal::invalid(message!("sql.unknown_date_part", name = excerpt(name)))
            .offering(name, parts.map(String::from).into())
    })
}
