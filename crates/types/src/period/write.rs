//! Periods and days in words.

use std::fmt;

use chrono::{Datelike, Month, NaiveDate};

use crate::Language;

/// Formats the message of the given language: `say!(language, "{count} rows", "{count} 行")`.
macro_rules! say {
    ($language:expr, $english:literal, $chinese:literal $(,)?) => {
        match $language {
            $crate::Language::English => format!($english),
            $crate::Language::Chinese => format!($chinese),
        }
    };
}

use super::calendar::ends_month;
use super::{DateRange, Grain, Part, Period, Year};

impl Grain {
    pub const ALL: [Self; 5] = [Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    /// As SQL and `semantic.yaml` write it.
    pub fn name(self) -> &'static str {
        self.in_words(Language::English)
    }

    pub fn in_words(self, language: Language) -> &'static str {
        match self {
            Self::Day => language.pick("day", "日"),
            Self::Week => language.pick("week", "周"),
            Self::Month => language.pick("month", "月"),
            Self::Quarter => language.pick("quarter", "季度"),
            Self::Year => language.pick("year", "年"),
        }
    }
}

impl Period {
    /// Words that read back as the same period.
    pub fn in_words(&self, language: Language) -> String {
        let words = |period: &Self| period.in_words(language);
        match self {
            Self::Fiscal(period) => point(period, true, language),
            Self::Between(from, to) => {
                let (from, to) = (words(from), words(to));
                say!(language, "from {from} to {to}", "{from}至{to}")
            }
            Self::Since(period) | Self::Before(period) | Self::After(period) | Self::Through(period) => {
                let period = words(period);
                match self {
                    Self::Since(_) => say!(language, "since {period}", "{period}以来"),
                    Self::Before(_) => say!(language, "before {period}", "{period}之前"),
                    Self::After(_) => say!(language, "after {period}", "{period}之后"),
                    _ => say!(language, "through {period}", "{period}及以前"),
                }
            }
            period => point(period, false, language),
        }
    }
}

fn point(period: &Period, fiscal: bool, language: Language) -> String {
    let unit = |grain: Grain| match grain {
        Grain::Day => language.pick("day", "天"),
        Grain::Quarter if fiscal => language.pick("fiscal quarter", "财季"),
        Grain::Year if fiscal => language.pick("fiscal year", "财年"),
        _ => grain.in_words(language),
    };
    let counted = |count: u32, grain: Grain| {
        let (unit, plural) = (unit(grain), if count == 1 { "" } else { "s" });
        let measure = if matches!(grain, Grain::Month | Grain::Quarter) { "个" } else { "" };
        say!(language, "{count} {unit}{plural}", "{count}{measure}{unit}")
    };
    match *period {
        Period::This(Grain::Day) => language.pick("today", "今天").into(),
        Period::Ago(1, Grain::Day) => language.pick("yesterday", "昨天").into(),
        Period::This(Grain::Year) => year_words(Year::Ago(0), fiscal, language),
        Period::Last(1, Grain::Year) => year_words(Year::Ago(1), fiscal, language),
        Period::Ago(count, Grain::Year) => year_words(Year::Ago(count), fiscal, language),
        Period::Year(year) => year_words(Year::Numbered(year), fiscal, language),
        Period::This(grain) => format!("{}{}", language.pick("this ", "本"), unit(grain)),
        Period::Last(1, grain) if grain != Grain::Day => format!("{}{}", language.pick("last ", "上"), unit(grain)),
        Period::Last(count, grain) => format!("{}{}", language.pick("last ", "最近"), counted(count, grain)),
        Period::Ago(count, grain) => format!("{}{}", counted(count, grain), language.pick(" ago", "前")),
        Period::Part(part, Year::Unsaid) => part_words(part, fiscal, language),
        Period::Part(part, year) => {
            let (part, year) = (part_words(part, false, language), year_words(year, fiscal, language));
            say!(language, "{part} {year}", "{year}{part}")
        }
        _ => period.in_words(language),
    }
}

fn year_words(year: Year, fiscal: bool, language: Language) -> String {
    match (year, fiscal) {
        (Year::Unsaid, _) => String::new(),
        (Year::Numbered(year), false) => say!(language, "{year}", "{year}年"),
        (Year::Numbered(year), true) => say!(language, "FY{year}", "{year}财年"),
        (Year::Ago(0), false) => say!(language, "this year", "今年"),
        (Year::Ago(0), true) => say!(language, "this fiscal year", "本财年"),
        (Year::Ago(1), false) => say!(language, "last year", "去年"),
        (Year::Ago(1), true) => say!(language, "last fiscal year", "上财年"),
        (Year::Ago(2), false) => say!(language, "2 years ago", "前年"),
        (Year::Ago(count), false) => say!(language, "{count} years ago", "{count}年前"),
        (Year::Ago(count), true) => say!(language, "{count} fiscal years ago", "{count}个财年前"),
    }
}

fn part_words(part: Part, fiscal: bool, language: Language) -> String {
    let name = |month: u32| {
        u8::try_from(month).ok().and_then(|month| Month::try_from(month).ok()).map_or("", |month| month.name())
    };
    let fiscal_word = if fiscal { "fiscal " } else { "" };
    match part {
        Part::Half(half) => {
            language.pick(format!("{fiscal_word}H{half}"), if half == 1 { "上半年" } else { "下半年" }.into())
        }
        Part::Quarter(quarter) if fiscal => say!(language, "fiscal Q{quarter}", "第{quarter}财季"),
        Part::Quarter(quarter) => say!(language, "Q{quarter}", "第{quarter}季度"),
        Part::Month(month) => language.pick(name(month).into(), format!("{month}月")),
        Part::Day { month, day } => language.pick(format!("{day} {}", name(month)), format!("{month}月{day}日")),
    }
}

impl fmt::Display for Period {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.in_words(Language::English))
    }
}

impl From<Period> for String {
    fn from(period: Period) -> Self {
        period.to_string()
    }
}

impl DateRange {
    /// "1 Jul to 30 Sep 2026"
    pub fn in_words(self, language: Language) -> String {
        let full = |day: NaiveDate| day.format(language.pick("%-d %b %Y", "%Y年%-m月%-d日")).to_string();
        let short = |day: NaiveDate| day.format(language.pick("%-d %b", "%-m月%-d日")).to_string();
        match (self.first, self.last) {
            (None, None) => say!(language, "all dates", "全部日期"),
            (Some(first), None) => language.pick(format!("from {}", full(first)), format!("{}起", full(first))),
            (None, Some(last)) => language.pick(format!("up to {}", full(last)), format!("截至{}", full(last))),
            (Some(first), Some(last)) if first == last => full(first),
            (Some(first), Some(last)) if first.year() == last.year() => language
                .pick(format!("{} to {}", short(first), full(last)), format!("{}至{}", full(first), short(last))),
            (Some(first), Some(last)) => format!("{}{}{}", full(first), language.pick(" to ", "至"), full(last)),
        }
    }

    /// A whole month, quarter or year by its name ("March 2026"), and any other range by its days.
    pub fn label(self, language: Language) -> String {
        let whole = self.first.zip(self.last).filter(|&(a, b)| a.year() == b.year() && a.day() == 1 && ends_month(b));
        let Some((first, last)) = whole else { return self.in_words(language) };
        let year = Year::Numbered(first.year());
        match last.month() + 1 - first.month() {
            1 => Period::Part(Part::Month(first.month()), year).in_words(language),
            3 if last.month() % 3 == 0 => Period::Part(Part::Quarter(last.month() / 3), year).in_words(language),
            12 => Period::Year(first.year()).in_words(language),
            _ => self.in_words(language),
        }
    }
}
