//! A finished period that the data plainly covers only in part, and part of a month compared with a whole one.

use std::rc::Rc;

use chrono::{Datelike, NaiveDate, Weekday};
use tieout_engine::keys::Codes;
use tieout_semantic::bilingual;
use tieout_sql::Plan;
use tieout_sql::function::WindowFunction;
use tieout_sql::lineage::Source;
use tieout_types::{CheckName, DataType, DateRange, Grain, Language, Message, Value, message};

use super::Auditor;
use super::periods::{DateUse, Stretch};

/// How many of the data's days near an end show what a usual gap is.
const DAYS_COMPARED: usize = 60;
/// A working week, which is the least that a missing export leaves out.
const SHORTEST_HOLE: usize = 5;
/// With fewer, no gap is known to be unusual.
const FEWEST_DAYS: usize = 20;

impl Auditor<'_> {
    pub(super) fn check_coverage(&self) {
        for (source, mut date_use) in self.date_uses().into_values() {
            let parent = self.definitions.table(source.table).and_then(|table| table.parent.as_ref());
            if !parent.is_some_and(|parent| tieout_types::definitions::lists(&parent.first_line, source.column)) {
                self.note_undated(source);
            }
            let days = self.days_with_data(source);
            let Some((&first, &last)) = days.first().zip(days.last()) else { continue };
            let data = Data { table: source.table, days: &days, first, last };
            date_use.periods.sort();
            date_use.periods.dedup();
            date_use.periods.iter().for_each(|&period| self.check_period(period, &data));
            let kept = date_use.kept.map(|it| Stretch { first: it.first.max(first), last: it.last.min(last) });
            let series = kept.or(date_use.grain.map(|_| Stretch { first, last }));
            if let Some(hole) = date_use.periods.iter().chain(&series).find_map(|&period| data.hole_in(period)) {
                self.fail(
                    CheckName::Coverage,
                    message!("workspace.period_has_hole", table = source.table, hole = in_words(hole)),
                );
            }
            self.check_comparison(&date_use.periods);
            self.check_series(&date_use, &data);
        }
    }

    /// In order, each once.
    pub(super) fn days_with_data(&self, source: Source) -> Rc<[NaiveDate]> {
        self.tables.memo().days.get(vec![source.table.to_owned(), source.column.to_owned()], || {
            let Some(dates) = self.cells(source).and_then(|cells| cells.cast(DataType::Date).ok()) else {
                return Rc::default();
            };
            let firsts = Codes::of(std::slice::from_ref(&dates), dates.len()).first_rows();
            let day = |row: u32| if let Value::Date(day) = dates.get(row as usize) { Some(day) } else { None };
            let mut days: Vec<NaiveDate> = firsts.into_iter().filter_map(day).collect();
            days.sort_unstable();
            days.into()
        })
    }

    fn check_period(&self, period: Stretch, data: &Data) {
        let table = data.table;
        let (named, has) = (in_words(period), in_words(Stretch { first: data.first, last: data.last }));
        if period.first > self.as_of {
            return;
        }
        let is_finished = period.last < self.as_of;
        let due = if is_finished { period.last } else { self.as_of.pred_opt().unwrap_or(self.as_of) };
        // An export may be some days old, but not so old that it lacks most of the period.
        let lacks_most = (due - data.last) * 2 > due - period.first;
        let ends_early = data.ends_before(Stretch { first: period.first, last: due });
        if data.starts_after(period) || (ends_early && (is_finished || lacks_most)) {
            let fault = match period.last < data.first || period.first > data.last {
                true => message!("workspace.period_not_covered", table, named, has),
                false => message!("workspace.period_partly_covered", table, named, has),
            };
            self.fail(CheckName::Coverage, fault);
        } else if ends_early {
            self.note(message!("workspace.period_in_progress_until", table, has));
        } else if period.last > self.as_of || (!is_finished && self.unfinished_unit(period).is_some()) {
            self.note(message!("workspace.period_in_progress"));
        }
    }

    /// The week, month, quarter or year that is under way, if the period starts with it and has reached today.
    fn unfinished_unit(&self, period: Stretch) -> Option<Grain> {
        let is_it = |grain: &Grain| {
            unit(*grain, self.as_of).is_some_and(|unit| unit.first == period.first && unit.last > self.as_of)
        };
        [Grain::Month, Grain::Quarter, Grain::Year, Grain::Week]
            .into_iter()
            .find(is_it)
            .filter(|_| period.last >= self.as_of)
    }

    fn check_comparison(&self, periods: &[Stretch]) {
        let grains = [Grain::Week, Grain::Month, Grain::Quarter, Grain::Year];
        for (part, grain) in
            periods.iter().filter(|part| part.last >= self.as_of).flat_map(|part| grains.map(|grain| (part, grain)))
        {
            let is_under_way =
                unit(grain, self.as_of).is_some_and(|unit| unit.first == part.first && unit.last > self.as_of);
            let is_whole = |other: &&Stretch| other.last < part.first && unit(grain, other.first) == Some(**other);
            if let Some(&whole) = periods.iter().find(is_whole).filter(|_| is_under_way) {
                self.fail_unequal(Stretch { first: part.first, last: self.as_of }, whole);
            }
        }
    }

    fn fail_unequal(&self, part: Stretch, whole: Stretch) {
        let (part, whole) = (in_words(part), in_words(whole));
        let fault = message!("workspace.part_period_compared_whole", part, whole);
        self.fail(CheckName::Coverage, fault);
    }

    /// Rows are grouped by week, month, quarter or year, and the first or last of those may be incomplete.
    fn check_series(&self, date_use: &DateUse, data: &Data) -> Option<()> {
        let grain = date_use.grain.filter(|&grain| grain != Grain::Day)?;
        let kept = date_use.kept.unwrap_or(Stretch { first: data.first, last: data.last });
        let shown = Stretch { first: kept.first.max(data.first), last: kept.last.min(data.last) };
        let (opening, closing) = (unit(grain, shown.first)?, unit(grain, shown.last)?);
        if shown.first > shown.last || opening == closing {
            return None;
        }
        let starts_late = opening.first < kept.first && date_use.kept.is_some() || data.starts_after(opening);
        let is_under_way = (closing.first..closing.last).contains(&self.as_of);
        let ends_early =
            closing.last > kept.last && date_use.kept.is_some() || is_under_way || data.ends_before(closing);
        let ends = [
            starts_late.then_some(Stretch { first: shown.first, last: opening.last }),
            ends_early.then_some(Stretch { first: closing.first, last: shown.last }),
        ];
        let before_closing = unit(grain, closing.first.pred_opt()?)?;
        // Two months that were asked for are a comparison; two years are as often all the history there is.
        let is_pair = before_closing == opening && date_use.kept.is_some() && grain != Grain::Year;
        if let Some(part) = ends[1].filter(|_| (is_pair && !starts_late) || self.compares_neighbours()) {
            self.fail_unequal(part, before_closing);
        }
        for part in ends.into_iter().flatten() {
            let (unit, part) = (in_each_language(|language| grain.in_words(language).to_owned()), in_words(part));
            self.note(message!("workspace.one_incomplete_holds_only", unit, part));
        }
        Some(())
    }

    fn compares_neighbours(&self) -> bool {
        self.nodes.iter().any(|node| {
            let Plan::Window { windows, .. } = node else { return false };
            windows.iter().any(|(_, window)| matches!(window.function, WindowFunction::Lag | WindowFunction::Lead))
        })
    }

    fn note_undated(&self, source: Source) {
        let count = self.cells(source).map_or(0, |cells| cells.null_count());
        if count > 0 {
            let (table, column) = (source.table, source.column);
            self.note(message!("workspace.undated_rows", column, table, count));
        }
    }
}

fn in_words(Stretch { first, last }: Stretch) -> Message {
    in_each_language(|language| DateRange { first: Some(first), last: Some(last) }.in_words(language))
}

/// Periods have their words in `types`, and not in the catalogue.
fn in_each_language(words: impl Fn(Language) -> String) -> Message {
    bilingual(&words(Language::English), &words(Language::Chinese))
}

/// The week, month, quarter or year that holds a day.
fn unit(grain: Grain, day: NaiveDate) -> Option<Stretch> {
    let first = grain.start(day, 1)?;
    Some(Stretch { first, last: grain.add(first, 1)?.pred_opt()? })
}

/// The days on which a table has rows.
struct Data<'a> {
    table: &'a str,
    days: &'a [NaiveDate],
    first: NaiveDate,
    last: NaiveDate,
}

impl Data<'_> {
    fn starts_after(&self, period: Stretch) -> bool {
        let near = &self.days[..self.days.len().min(DAYS_COMPARED)];
        period.first.pred_opt().is_some_and(|before| is_plain_gap(near, before, self.first, period))
    }

    fn ends_before(&self, period: Stretch) -> bool {
        let near = &self.days[self.days.len().saturating_sub(DAYS_COMPARED)..];
        period.last.succ_opt().is_some_and(|after| is_plain_gap(near, self.last, after, period))
    }

    /// The first run of days without rows, between days with them, that is far longer than nearly all others near it.
    fn hole_in(&self, period: Stretch) -> Option<Stretch> {
        let is_hole = |&at: &usize| {
            let (before, after) = (self.days[at - 1], self.days[at]);
            if (after - before).num_days() <= SHORTEST_HOLE as i64 || before >= period.last || after <= period.first {
                return false;
            }
            let near = &self.days[at.saturating_sub(DAYS_COMPARED)..self.days.len().min(at + DAYS_COMPARED)];
            let missing = days_missing(near);
            let mut gaps: Vec<usize> = near.windows(2).map(|pair| missing(pair[0], pair[1])).collect();
            gaps.sort_unstable();
            let usual = gaps[(gaps.len() - 1) * 19 / 20];
            near.len() >= FEWEST_DAYS
                && missing(before, after) >= SHORTEST_HOLE.max(4 * usual + 1).max(slight(period) + 1)
        };
        let at = (1..self.days.len()).find(is_hole)?;
        Some(Stretch { first: self.days[at - 1].succ_opt()?, last: self.days[at].pred_opt()? })
    }
}

/// Counts the days between two. Weekends do not count where none of the days `near` them is one.
fn days_missing(near: &[NaiveDate]) -> impl Fn(NaiveDate, NaiveDate) -> usize + use<> {
    let is_weekend = |day: &NaiveDate| matches!(day.weekday(), Weekday::Sat | Weekday::Sun);
    let works_weekends = near.iter().any(is_weekend);
    move |from, to| {
        let between = from.iter_days().skip(1).take_while(|&day| day < to).take(10_000);
        between.filter(|day| works_weekends || !is_weekend(day)).count()
    }
}

/// A hundredth of its days.
fn slight(period: Stretch) -> usize {
    (period.last - period.first).num_days().max(0) as usize / 100
}

/// Whether the days missing between two days are more than slight, and over twice as many as are ever missing between
/// those `near` them. A date that stands for its month covers all of it.
fn is_plain_gap(near: &[NaiveDate], from: NaiveDate, to: NaiveDate, period: Stretch) -> bool {
    let missing = days_missing(near);
    let is_monthly =
        near.iter().all(|day| day.day() == 1) || near.iter().all(|day| day.day() == u32::from(day.num_days_in_month()));
    let longest = near.windows(2).map(|pair| missing(pair[0], pair[1])).max().unwrap_or(0);
    let usual = if is_monthly { longest } else { 2 * longest };
    missing(from, to) > usual.max(slight(period)) && !(is_monthly && (to - from).num_days() <= 31)
}
