//! Periods as they are asked for, which stay relative, and the days that they come to.
//!
//! ```text
//! words ──read──► Period ──resolve──► DateRange
//!       ◄─write──
//! ```

mod calendar;
mod grammar;
mod read;
mod write;

pub use calendar::{Calendar, DateRange};
pub use read::period_at;
use serde::{Deserialize, Serialize};

/// Those that a period can name. Any other four digits are more likely an amount.
pub const YEARS: std::ops::RangeInclusive<i32> = 1900..=2100;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grain {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

/// Stored as its English words ("last quarter"), and parsed from English or Chinese.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Period {
    /// From its first day through today.
    This(Grain),
    /// That many before the current one. Days end today.
    Last(u32, Grain),
    /// The whole of the one that many before the current one.
    Ago(u32, Grain),
    Year(i32),
    Part(Part, Year),
    /// The same period with years and quarters counted from the fiscal year's start. A fiscal year is numbered by
    /// the calendar year in which it ends.
    Fiscal(Box<Period>),
    Between(Box<Period>, Box<Period>),
    Since(Box<Period>),
    Before(Box<Period>),
    After(Box<Period>),
    Through(Box<Period>),
}

/// A named part of a year. All count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Half(u32),
    Quarter(u32),
    Month(u32),
    Day { month: u32, day: u32 },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Year {
    /// The latest in which the part has begun.
    Unsaid,
    Ago(u32),
    Numbered(i32),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum PeriodError {
    #[error("\"{0}\" is not a period. Write one like: last month, last 30 days, Q3 2026, from 1 March 2026 to today.")]
    Unreadable(String),
    #[error("The calendar has no such date.")]
    NoSuchDate,
    #[error("The period ends before it starts.")]
    Backwards,
}
