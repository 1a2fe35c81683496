use chrono::{Datelike, Days, NaiveDate};
use tieout_types::period::{Part, PeriodError, Year};
use tieout_types::{Calendar, DateRange, Grain, Language, Period};

fn calendar(as_of: &str) -> Calendar {
    Calendar { as_of: as_of.parse().unwrap(), fiscal_year_start: 4 }
}

fn days(range: DateRange) -> String {
    [range.first, range.last].map(|day| day.map(|day| day.to_string()).unwrap_or_default()).join("..")
}

#[test]
fn words_come_to_their_days() {
    // 15 October 2026 is a Thursday.
    for (wordings, expected) in [
        ("today|今天", "2026-10-15..2026-10-15"),
        ("yesterday|昨天|1 day ago", "2026-10-14..2026-10-14"),
        ("this week|week to date|本周", "2026-10-12..2026-10-15"),
        ("last week|in the previous week|上周|上个星期", "2026-10-05..2026-10-11"),
        ("last month|上个月|September|Sept. 2026|2026-09|09/2026|9月份", "2026-09-01..2026-09-30"),
        ("the month before last|two months ago|上上个月", "2026-08-01..2026-08-31"),
        ("last quarter|Q3|third quarter of this year|2026 Q3|今年第三季度|三季度", "2026-07-01..2026-09-30"),
        ("Q4|fourth quarter", "2026-10-01..2026-12-31"),
        ("year-to-date|YTD|this year|so far in 2026|今年|今年以来", "2026-01-01..2026-10-15"),
        ("2026|2026年|calendar year 2026", "2026-01-01..2026-12-31"),
        ("last 30 days|past thirty days|最近30天|近三十天", "2026-09-16..2026-10-15"),
        ("last 2 weeks|最近两周", "2026-09-28..2026-10-11"),
        ("last six months|最近半年|过去6个月", "2026-04-01..2026-09-30"),
        ("November|Nov '25|November last year|去年11月|去年十一月份", "2025-11-01..2025-11-30"),
        ("from November to February|between Nov and Feb|11月到2月", "2025-11-01..2026-02-28"),
        ("March to May 2024|from March 2024 to May|2024年3月至5月|2024年3-5月", "2024-03-01..2024-05-31"),
        ("from March two years ago to May last year|前年3月到去年5月", "2024-03-01..2025-05-31"),
        ("1 to 15 March 2024|March 1-15, 2024|2024-03-01 to 2024-03-15|2024年3月1日至15日", "2024-03-01..2024-03-15"),
        ("25/12/2025|12/25/2025|Dec 25th, 2025", "2025-12-25..2025-12-25"),
        ("29 February", "2024-02-29..2024-02-29"),
        ("first half of 2025|H1 2025|first six months of last year|去年上半年", "2025-01-01..2025-06-30"),
        ("since April|from April onwards|since the start of Q2|4月以来", "2026-04-01..2026-10-15"),
        ("before 2025|through 2024|2025年之前", "..2024-12-31"),
        ("after March 2026|2026年3月以后", "2026-04-01.."),
        ("this fiscal year|fiscal year to date|本财年", "2026-04-01..2026-10-15"),
        ("last fiscal year|FY2026|FY26|上财年", "2025-04-01..2026-03-31"),
        ("fiscal Q1|Q1 FY27|first quarter of this fiscal year", "2026-04-01..2026-06-30"),
        ("fiscal Q4|Q4 of last fiscal year", "2026-01-01..2026-03-31"),
    ] {
        for words in wordings.split('|') {
            let period: Period = words.parse().unwrap_or_else(|error| panic!("{error}"));
            assert_eq!(days(period.resolve(calendar("2026-10-15")).unwrap()), expected, "{words}");
        }
    }
}

#[test]
fn the_current_period_holds_today_even_on_its_last_day() {
    let last_month: Period = "last month".parse().unwrap();
    assert_eq!(days(last_month.resolve(calendar("2026-03-31")).unwrap()), "2026-02-01..2026-02-28");
}

#[test]
fn impossible_periods_say_why() {
    let resolve = |words: &str| words.parse::<Period>().and_then(|period| period.resolve(calendar("2026-10-15")));
    assert_eq!(resolve("30 February 2024"), Err(PeriodError::NoSuchDate));
    assert_eq!(resolve("from 2025 to 2023"), Err(PeriodError::Backwards));
    for words in ["", "recently", "last 0 days", "03/04/2026", "Q5", "last month on weekends"] {
        assert!(matches!(resolve(words), Err(PeriodError::Unreadable(_))), "{words}");
    }
}

#[test]
fn the_previous_period_is_like_for_like() {
    for (words, expected) in [
        ("this month", "2026-09-01..2026-09-15"),
        ("March", "2026-02-01..2026-02-28"),
        ("last quarter", "2026-04-01..2026-06-30"),
        ("last 10 days", "2026-09-26..2026-10-05"),
        ("this fiscal year", "2025-04-01..2025-10-15"),
    ] {
        let previous = words.parse::<Period>().unwrap().previous(calendar("2026-10-15"));
        assert_eq!(days(previous.unwrap()), expected, "{words}");
    }
}

fn any_point(random: &mut fastrand::Rng, fiscal: bool) -> Period {
    let grain = Grain::ALL[random.usize(..5)];
    let years = [Year::Unsaid, Year::Ago(random.u32(..5)), Year::Numbered(random.i32(1990..2030))];
    let month = random.u32(1..=12);
    let parts = [Part::Quarter(month % 4 + 1), Part::Month(month), Part::Day { month, day: random.u32(1..=28) }];
    match random.u32(..6) {
        0 => Period::This(grain),
        1 => Period::Last(random.u32(1..40), grain),
        2 => Period::Ago(random.u32(2..40), grain),
        3 => Period::Year(random.i32(1990..2030)),
        4 if fiscal => Period::Fiscal(Period::Part(parts[0], years[random.usize(..3)]).into()),
        _ => Period::Part(parts[random.usize(..3)], years[random.usize(..3)]),
    }
}

#[test]
fn any_period_reads_back_from_its_words() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..600 {
        let point = Box::new(any_point(&mut random, true));
        let period = match random.u32(..8) {
            0 => Period::Since(point),
            1 => Period::Before(point),
            2 => Period::After(point),
            3 => Period::Through(point),
            4 | 5 => Period::Between(point, any_point(&mut random, false).into()),
            _ => *point,
        };
        for language in [Language::English, Language::Chinese] {
            assert_eq!(period.in_words(language).parse(), Ok(period.clone()), "{}", period.in_words(language));
        }
    }
}

#[test]
fn relative_periods_agree_with_walking_the_days() {
    let unit_of = |day: NaiveDate, grain| match grain {
        Grain::Day => (day.year(), day.ordinal()),
        Grain::Week => (day.iso_week().year(), day.iso_week().week()),
        Grain::Month => (day.year(), day.month()),
        Grain::Quarter => (day.year(), day.month0() / 3),
        Grain::Year => (day.year(), 0),
    };
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..300 {
        let as_of = NaiveDate::from_ymd_opt(2019, 12, 1).unwrap() + Days::new(random.u64(..2000));
        let (grain, count) = (Grain::ALL[random.usize(1..5)], random.usize(1..4));
        let walk: Vec<_> = (0..1500).map(|back| as_of - Days::new(back)).collect();
        let units: Vec<_> = walk.chunk_by(|a, b| unit_of(*a, grain) == unit_of(*b, grain)).collect();
        let resolve = |period: Period| period.resolve(Calendar { as_of, fiscal_year_start: 1 }).unwrap();
        assert_eq!(resolve(Period::This(grain)), DateRange { first: units[0].last().copied(), last: Some(as_of) });
        let expected = DateRange { first: units[count].last().copied(), last: Some(units[1][0]) };
        assert_eq!(resolve(Period::Last(count as u32, grain)), expected);
    }
}

#[test]
fn any_jumble_of_period_words_is_read_or_refused() {
    let words: Vec<_> = "from to since last 0 31 999 99999 2024 fiscal Q March - / ' years ago days 年 月 到 十 万 of"
        .split(' ')
        .collect();
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..3000 {
        let text: Vec<_> = (0..random.usize(1..6)).map(|_| words[random.usize(..words.len())]).collect();
        if let Ok(range) = text.join(" ").parse::<Period>().and_then(|period| period.resolve(calendar("2026-10-15"))) {
            assert!(range.first.zip(range.last).is_none_or(|(first, last)| first <= last), "{text:?}");
        }
    }
}
