//! `strftime` and `strptime`, whose notation in DuckDB differs a little from chrono's.

use std::fmt::Write;

use chrono::format::{Parsed, StrftimeItems, parse};
use chrono::{NaiveDateTime, TimeDelta, Weekday};
use tieout_sql::function::ScalarFunction;
use tieout_types::Value::{self, Null, Text, Timestamp};
use tieout_types::message;

use crate::failure::{Result, bad_value};

pub fn call(function: ScalarFunction, arguments: &[Value]) -> Result<Option<Value>> {
    Ok(Some(match (function, arguments) {
        (ScalarFunction::FormatTime, [Timestamp(at), Text(format)]) => {
            let mut text = String::new();
            let written = write!(text, "{}", at.format(&to_chrono(format, false)));
            written.map_err(|_| bad_value(message!("engine.invalid_date_format", format)))?;
            Text(text)
        }
        (ScalarFunction::ParseTime { lenient }, [Text(text), Text(format)]) => match read(text, format) {
            Some(at) => Timestamp(at),
            None if lenient => Null,
            None => {
                return Err(bad_value(message!("engine.date_mismatch", text, format)));
            }
        },
        _ => return Ok(None),
    }))
}

fn to_chrono(format: &str, reading: bool) -> String {
    let (mut translated, mut characters) = (String::new(), format.chars());
    while let Some(c) = characters.next() {
        if c != '%' {
            translated.push(c);
            continue;
        }
        match characters.next() {
            Some('c') => translated.push_str("%Y-%m-%d %H:%M:%S"),
            Some('x') => translated.push_str("%Y-%m-%d"),
            Some('f' | 'g' | 'n') if reading && translated.ends_with('.') => {
                translated.pop();
                translated.push_str("%.f");
            }
            Some('f') => translated.push_str("%6f"),
            Some('g') => translated.push_str("%3f"),
            Some('n') => translated.push_str("%9f"),
            Some('z') => translated.push_str(if reading { "%#z" } else { "+00" }),
            Some('Z') if !reading => {}
            other => translated.extend(['%'].into_iter().chain(other)),
        }
    }
    translated
}

/// What the format leaves out is taken from 1900-01-01 00:00:00.
fn read(text: &str, format: &str) -> Option<NaiveDateTime> {
    let mut parsed = Parsed::new();
    parse(&mut parsed, text.trim(), StrftimeItems::new(to_chrono(format, true).trim())).ok()?;
    // Each setter leaves a field alone that was read, by failing.
    if let Some(year) = parsed.year_mod_100() {
        parsed.set_year_div_100(if year < 69 { 20 } else { 19 }).ok();
    } else if parsed.isoyear().is_none() {
        parsed.set_year(1900).ok();
    }
    if parsed.isoweek().or(parsed.week_from_mon()).is_some() {
        parsed.set_weekday(Weekday::Mon).ok();
    } else if parsed.week_from_sun().is_some() {
        parsed.set_weekday(Weekday::Sun).ok();
    } else if parsed.ordinal().is_none() {
        parsed.set_month(1).ok();
        parsed.set_day(1).ok();
    }
    parsed.set_ampm(false).ok();
    parsed.set_hour12(12).ok();
    parsed.set_minute(0).ok();
    let at = parsed.to_naive_date().ok()?.and_time(parsed.to_naive_time().ok()?);
    at.checked_sub_signed(TimeDelta::seconds(parsed.offset().unwrap_or(0).into()))
}
