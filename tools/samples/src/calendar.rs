//! The samples' "today", and date arithmetic.

use chrono::{Datelike, Days, Months, NaiveDate};

pub const AS_OF: NaiveDate = date(2026, 10, 15);

pub const fn date(year: i32, month: u32, day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(year, month, day).expect("the date exists")
}

pub fn month_start(day: NaiveDate) -> NaiveDate {
    date(day.year(), day.month(), 1)
}

pub fn month_end(day: NaiveDate) -> NaiveDate {
    month_start(day) + Months::new(1) - Days::new(1)
}

/// The first day of each month from the one that holds `first`, without end.
pub fn months_from(first: NaiveDate) -> impl Iterator<Item = NaiveDate> {
    (0..).map(move |count| month_start(first) + Months::new(count))
}

pub fn is_weekend(day: NaiveDate) -> bool {
    day.weekday().number_from_monday() > 5
}

pub fn in_last_quarter(day: NaiveDate) -> bool {
    (date(2026, 7, 1)..=date(2026, 9, 30)).contains(&day)
}

pub fn in_last_days(count: u64, day: NaiveDate) -> bool {
    day > AS_OF - Days::new(count) && day <= AS_OF
}
