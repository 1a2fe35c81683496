//! Finds the charts that are honest for a result, from its shape. Where a picture would mislead, there is none.

use std::collections::HashSet;

use chrono::NaiveDate;
use indexmap::{IndexMap, IndexSet};
use tieout_messages::{format_cell, say};
use tieout_types::definitions::Format;
use tieout_types::period::Calendar;
use tieout_types::{DisplayRole, Finding, Grain, Language, Period, Value};

use super::{Chart, ChartForm, ChartKind, Moment, Point, Series, earlier_period};
use crate::{CellWriter, Pivot};

pub(super) const MOST_SERIES: usize = 6;
pub(super) const MOST_CATEGORIES: usize = 15;
const MOST_BARS: usize = 30;
const MOST_STEPS: usize = 8;
/// With more periods, lines are easier to follow.
const MOST_STACKS_AT_FIRST: usize = 24;
const MOST_MOMENTS: usize = 800;
/// A measure this many times larger than another would flatten it on a shared axis.
const MOST_SCALE_GAP: f64 = 25.0;

impl Chart {
    /// The one that the result calls for.
    pub fn of(finding: &Finding, language: Language) -> Option<Self> {
        Self::candidates(finding, language).into_iter().find(|(_, is_called_for)| *is_called_for).map(|it| it.0)
    }

    /// The one that the user chose, while it is honest for the result.
    pub fn in_form(finding: &Finding, language: Language, form: Option<ChartForm>) -> Option<Self> {
        let chosen = form.and_then(|form| Self::all(finding, language).into_iter().find(|chart| chart.form() == form));
        chosen.or_else(|| Self::of(finding, language).filter(|_| form != Some(ChartForm::Table)))
    }

    /// One for each honest form.
    pub fn all(finding: &Finding, language: Language) -> Vec<Self> {
        let mut charts: Vec<_> = Self::candidates(finding, language).into_iter().map(|it| it.0).collect();
        charts.sort_by_key(Self::form);
        charts
    }

    /// The best first, each with whether it is shown unasked.
    fn candidates(finding: &Finding, language: Language) -> Vec<(Self, bool)> {
        let Some((column, format)) = finding.measures().next() else { return Vec::new() };
        let shape = ResultShape { finding, language, rows: &finding.rows.rows, column, format };
        if finding.explains_change {
            return Vec::from_iter(shape.waterfall().map(|chart| (chart, true)));
        }
        if shape.rows.len() < 2 {
            return Vec::new();
        }
        // Records are drawn only by the one figure that they are ranked by.
        let is_sorted = finding.plan.as_ref().is_some_and(|plan| plan.order().is_some());
        let is_plain_list = shape.is_list() && (!is_sorted || finding.measures().count() > 1);
        let time = shape.time_column().filter(|_| !is_plain_list);
        let lines = time.and_then(|time| shape.lines(time));
        let columns = time.filter(|_| finding.naming_columns().len() == 1).and_then(|time| shape.columns(time, &[]));
        let bars = columns.or_else(|| {
            shape
                .bars()
                .filter(|_| !is_plain_list && lines.as_ref().is_none_or(|it| it.categories.len() <= MOST_CATEGORIES))
        });
        // Many groups of two keys are read in their pivot table.
        let is_crowded = Pivot::of(finding, language)
            .is_some_and(|pivot| finding.is_retention() || pivot.height().min(pivot.width() - 2) > MOST_SERIES);
        let stacked = shape.stacked();
        let stacks_first = stacked.as_ref().is_some_and(|stacked| match &lines {
            Some(_) => stacked.categories.len() <= MOST_STACKS_AT_FIRST,
            None => bars.as_ref().is_none_or(|bars| bars.caption.is_some() || bars.series.len() == 1),
        });
        let is_pair = finding.columns.iter().filter(|it| super::is_amount(it.role)).count() == 2;
        let is_cloud = is_pair && time.is_none() && !is_sorted && shape.rows.len() > MOST_CATEGORIES;
        let bands = shape.histogram_of_bands().map(|chart| (chart, true));
        let values = || shape.histogram_of_values().map(|chart| (chart, finding.columns.len() == 1));
        let all = [
            bands.or_else(values),
            shape.scatter().map(|chart| (chart, is_cloud)),
            stacked.map(|chart| (chart, stacks_first && !finding.is_retention())),
            lines.map(|chart| (chart, !is_crowded)),
            bars.map(|chart| (chart, !is_crowded)),
        ];
        all.into_iter().flatten().filter(|(chart, _)| chart.points().any(|point| point.value != 0.0)).collect()
    }
}

pub(super) struct ResultShape<'a> {
    pub finding: &'a Finding,
    pub language: Language,
    pub rows: &'a [Vec<Value>],
    /// The first measure, which sets the axis.
    pub column: usize,
    pub format: Format,
}

/// A point with the position of its category.
type Placed = (usize, Option<Point>);

impl ResultShape<'_> {
    fn lines(&self, time: usize) -> Option<Chart> {
        let days: Vec<NaiveDate> = self.rows.iter().map(|row| day(&row[time])).collect::<Option<_>>()?;
        let mut distinct = days.clone();
        distinct.sort();
        distinct.dedup();
        if !(3..=MOST_MOMENTS).contains(&distinct.len()) || self.finding.rows.truncated || self.is_ranked() {
            return None;
        }
        let places: Vec<usize> = days.iter().map(|day| distinct.partition_point(|other| other < day)).collect();
        let others: Vec<usize> = self.finding.naming_columns().into_iter().filter(|&column| column != time).collect();
        let mut series = self.series(&places, distinct.len(), &others)?;
        if series.iter().all(|series| series.points.iter().flatten().count() < 2) {
            return None;
        }
        let mut captions = Vec::new();
        if series.len() > MOST_SERIES {
            let all = series.len();
            series.sort_by(|a, b| b.size().total_cmp(&a.size()));
            series.truncate(MOST_SERIES);
            captions.push(say!(self.language, "report.most_series_largest_all", MOST_SERIES, all));
        }
        let role = self.finding.columns[time].role;
        let moments = self.moments(&distinct, role);
        if moments.iter().any(|moment| moment.in_progress) {
            captions.push(say!(self.language, "report.dashed_still_progress"));
        }
        let categories = distinct.iter().map(|&day| self.show(&Value::Date(day), role)).collect();
        let caption = (!captions.is_empty()).then(|| captions.join(" "));
        Some(Chart { caption, ..self.chart(ChartKind::Lines(moments), &[time], categories, series) })
    }

    pub(super) fn is_list(&self) -> bool {
        self.finding.plan.as_ref().is_some_and(|plan| plan.aggregate().is_none())
    }

    /// Its periods are in the order of their figures.
    pub(super) fn is_ranked(&self) -> bool {
        let plan = self.finding.plan.as_ref();
        plan.is_some_and(|plan| plan.order().is_some() && plan.aggregate().is_some_and(|(by, _)| by.len() == 1))
    }

    pub(super) fn moments(&self, days: &[NaiveDate], role: DisplayRole) -> Vec<Moment> {
        // Plain dates are readings, with no period that could be missing between them.
        let grain = if let DisplayRole::Time(grain) = role { Some(grain) } else { None };
        let next = |day| grain.and_then(|grain: Grain| grain.add(day, 1));
        let today = self.finding.as_of;
        let moment = |(index, &first_day): (usize, &NaiveDate)| Moment {
            first_day,
            follows_previous: index > 0 && next(days[index - 1]).is_none_or(|next| next >= first_day),
            in_progress: first_day <= today && next(first_day).is_some_and(|next| today.succ_opt() < Some(next)),
        };
        days.iter().enumerate().map(moment).collect()
    }

    fn bars(&self) -> Option<Chart> {
        let names = self.finding.naming_columns();
        let (first, rest) = names.split_at_checked(1)?;
        let is_groupable = self.distinct(first).len() < self.rows.len() && self.distinct(rest).len() <= MOST_SERIES;
        let (category_columns, series_columns) = match is_groupable {
            true => (first, rest),
            false if self.distinct(first).len() == self.rows.len() => (first, &[][..]),
            false => (names.as_slice(), &[][..]),
        };
        let mut categories = self.distinct(category_columns);
        let place = |row: &Vec<Value>| categories.get_index_of(&self.name(row, category_columns));
        let places: Vec<usize> = self.rows.iter().map(place).collect::<Option<_>>()?;
        let mut series = self.series(&places, categories.len(), series_columns)?;

        let (all, shown) = (categories.len(), MOST_CATEGORIES.min(MOST_BARS / series.len()));
        categories.truncate(shown);
        series.iter_mut().for_each(|series| series.points.truncate(shown));
        let caption = (all > shown).then(|| match self.finding.rows.truncated {
            true => say!(self.language, "report.first_shown", shown),
            false => say!(self.language, "report.first_shown_all", shown, all),
        });
        Some(Chart {
            caption,
            ..self.chart(ChartKind::Bars, category_columns, categories.into_iter().collect(), series)
        })
    }

    /// The measures are the later period and then the earlier one.
    fn waterfall(&self) -> Option<Chart> {
        let columns = &self.finding.columns;
        let (earlier, _) = self.finding.measures().nth(1)?;
        let change = columns.iter().position(|column| matches!(column.role, DisplayRole::Change(_)))?;
        let member = *self.finding.naming_columns().first()?;
        let sum = |value: f64, role| Point { value, text: self.show(&Value::Number(value), role), cell: None };
        let total = |column: usize| self.rows.iter().filter_map(|row| row[column].as_f64()).sum();
        let ends = self.finding.whole_ratios.unwrap_or_else(|| [total(earlier), total(self.column)]);
        let [start, end] = ends.map(|value| sum(value, columns[self.column].role));
        let step = |row: usize| Some((self.name(&self.rows[row], &[member]), self.point(row, change)?));
        let mut steps: Vec<_> = (0..self.rows.len()).filter_map(step).collect();
        steps.retain(|(_, point)| point.value.abs() > tieout_messages::NOISE);
        steps.sort_by(|a, b| b.1.value.abs().total_cmp(&a.1.value.abs()));
        if steps.len() > MOST_STEPS {
            let small = steps.split_off(MOST_STEPS - 1);
            let (count, value) = (small.len(), small.iter().map(|(_, point)| point.value).sum());
            steps.push((say!(self.language, "report.count_others", count), sum(value, columns[change].role)));
        }
        let [then, now] = self.periods(earlier);
        let bars = [(then, start)].into_iter().chain(steps).chain([(now, end)]);
        let (categories, points): (Vec<_>, Vec<_>) = bars.map(|(name, point)| (name, Some(point))).unzip();
        let name = columns[self.column].label.clone();
        let chart = self.chart(ChartKind::Waterfall, &[member], categories, vec![Series { name, points }]);
        let is_finite = chart.series[0].points.iter().flatten().all(|point| point.value.is_finite());
        is_finite.then(|| Chart { value_title: chart.series[0].name.clone(), ..chart })
    }

    /// The names of the earlier and the later period.
    fn periods(&self, earlier: usize) -> [String; 2] {
        let [then, now] = [earlier, self.column].map(|column| &self.finding.columns[column].label);
        let period = self.finding.plan.as_ref().and_then(|plan| plan.period());
        let then = earlier_period(now, then);
        let calendar = Calendar { as_of: self.finding.as_of, fiscal_year_start: 1 };
        // A finding does not say when the fiscal year starts, so a fiscal period keeps its own words.
        let name = |period: &Period| match period.resolve(calendar) {
            Ok(range) if Ok(range) == period.resolve(Calendar { fiscal_year_start: 2, ..calendar }) => {
                range.label(self.language)
            }
            _ => period.in_words(self.language),
        };
        [then.to_owned(), period.map_or_else(|| now.clone(), name)]
    }

    /// One for each member of `columns`, or without any, for each measure that can share the axis. `None` when two
    /// rows would land on one point.
    pub(super) fn series(&self, places: &[usize], length: usize, columns: &[usize]) -> Option<Vec<Series>> {
        let measures = if columns.is_empty() { self.comparable_measures() } else { vec![self.column] };
        let mut series = IndexMap::<(String, usize), Vec<Placed>>::new();
        let mut taken = HashSet::new();
        for (row, &place) in places.iter().enumerate() {
            let member = self.name(&self.rows[row], columns);
            if !taken.insert((member.clone(), place)) {
                return None;
            }
            for &measure in &measures {
                series.entry((member.clone(), measure)).or_default().push((place, self.point(row, measure)));
            }
        }
        // Bounds the memory that a sparse result would take.
        if series.len().saturating_mul(length) > 500_000 {
            return None;
        }
        let fill = |((member, measure), placed): ((String, usize), Vec<Placed>)| {
            let mut points = vec![None; length];
            placed.into_iter().for_each(|(place, point)| points[place] = point);
            Series {
                name: if columns.is_empty() { self.finding.columns[measure].label.clone() } else { member },
                points,
            }
        };
        Some(series.into_iter().map(fill).collect())
    }

    /// Those that follow the first with its unit and roughly its size.
    fn comparable_measures(&self) -> Vec<usize> {
        let size =
            |column: usize| self.rows.iter().filter_map(|row| row[column].as_f64()).fold(0.0, |a, b| b.abs().max(a));
        let is_near =
            |column| size(column).max(size(self.column)) <= MOST_SCALE_GAP * size(column).min(size(self.column));
        let columns = self.finding.columns.iter().enumerate().skip(self.column + 1);
        let alike = columns.take_while(|&(index, it)| it.role == DisplayRole::Measure(self.format) && is_near(index));
        [self.column].into_iter().chain(alike.map(|(index, _)| index)).take(MOST_SERIES).collect()
    }

    pub(super) fn chart(
        &self,
        kind: ChartKind,
        category_columns: &[usize],
        categories: Vec<String>,
        series: Vec<Series>,
    ) -> Chart {
        let title = |columns: &[usize]| {
            columns.iter().map(|&column| self.finding.columns[column].label.as_str()).collect::<Vec<_>>().join(" · ")
        };
        let drawn = series.iter().filter_map(|series| series.points.iter().flatten().find_map(|point| point.cell));
        let measures: Vec<usize> = drawn.map(|(_, column)| column).collect::<IndexSet<_>>().into_iter().collect();
        Chart {
            kind,
            categories,
            category_title: title(category_columns),
            value_title: title(&measures),
            series,
            format: self.format,
            currency: self.finding.currency.clone(),
            language: self.language,
            caption: None,
            totals: Vec::new(),
            has_titles: true,
        }
    }

    pub(super) fn time_column(&self) -> Option<usize> {
        self.finding.naming_columns().into_iter().find(|&column| day(&self.rows[0][column]).is_some())
    }

    fn distinct(&self, columns: &[usize]) -> IndexSet<String> {
        self.rows.iter().map(|row| self.name(row, columns)).collect()
    }

    pub(super) fn name(&self, row: &[Value], columns: &[usize]) -> String {
        let names = columns.iter().map(|&column| self.show(&row[column], self.finding.columns[column].role));
        names.collect::<Vec<_>>().join(" · ")
    }

    pub(super) fn point(&self, row: usize, column: usize) -> Option<Point> {
        let cell = &self.rows[row][column];
        let value = cell.as_f64().filter(|value| value.is_finite())?;
        let text = CellWriter::with_places(self.finding, self.language, vec![0; column + 1]).with_counts(row, column);
        Some(Point { value, text, cell: Some((row, column)) })
    }

    pub(super) fn show(&self, cell: &Value, role: DisplayRole) -> String {
        format_cell(cell, role, self.finding.currency.as_deref(), self.language)
    }
}

pub(super) fn day(cell: &Value) -> Option<NaiveDate> {
    match *cell {
        Value::Date(date) => Some(date),
        Value::Timestamp(at) if at.time() == chrono::NaiveTime::MIN => Some(at.date()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{CHANGE, COUNT, LABEL, MONEY, MONTH, finding};

    fn chart(columns: &[(&str, DisplayRole)], rows: &[&str]) -> Option<Chart> {
        Chart::of(&finding(columns, rows), Language::English)
    }

    fn values(chart: &Chart) -> Vec<(&str, Vec<Option<f64>>)> {
        let values = |series: &Series| series.points.iter().map(|it| it.as_ref().map(|point| point.value)).collect();
        chart.series.iter().map(|series| (series.name.as_str(), values(series))).collect()
    }

    #[test]
    fn measures_share_an_axis_only_with_one_unit_and_a_like_size() {
        let names = |columns: &[_], rows: &[_]| chart(columns, rows).unwrap().value_title;
        assert_eq!(names(&[("Shop", LABEL), ("Now", MONEY), ("Then", MONEY)], &["a|5|4", "b|3|2"]), "Now · Then");
        assert_eq!(names(&[("Shop", LABEL), ("Sales", MONEY), ("Orders", COUNT)], &["a|5|4", "b|3|2"]), "Sales");
        assert_eq!(names(&[("Shop", LABEL), ("Sales", MONEY), ("Mean", MONEY)], &["a|5000|4", "b|3|2"]), "Sales");
    }

    #[test]
    fn two_dimensions_are_grouped_bars_and_an_id_beside_a_name_is_not_one() {
        let columns = [("Shop", LABEL), ("Kind", LABEL), ("Sales", MONEY)];
        let grouped = chart(&columns, &["a|x|1", "a|y|2", "b|y|3"]).unwrap();
        assert_eq!(values(&grouped), [("x", vec![Some(1.0), None]), ("y", vec![Some(2.0), Some(3.0)])]);
        let plain = chart(&columns, &["a|id1|1", "b|id2|2"]).unwrap();
        assert_eq!((plain.series.len(), plain.categories), (1, vec!["a".to_owned(), "b".to_owned()]));
    }

    #[test]
    fn a_line_runs_in_time_order_breaks_at_a_gap_and_marks_the_open_period() {
        let rows = ["2026-10-01|4", "2026-06-01|1", "2026-07-01|2", "2026-09-01|3"];
        let lines = chart(&[("Month", MONTH), ("Sales", MONEY)], &rows).unwrap();
        assert_eq!(lines.categories, ["Jun 2026", "Jul 2026", "Sep 2026", "Oct 2026"]);
        let ChartKind::Lines(moments) = lines.kind else { panic!("{:?}", lines.kind) };
        let flags: Vec<_> = moments.iter().map(|moment| (moment.follows_previous, moment.in_progress)).collect();
        assert_eq!(flags, [(false, false), (true, false), (false, false), (true, true)]);
    }

    #[test]
    fn rows_that_would_hide_each_other_get_no_chart() {
        assert_eq!(chart(&[("Shop", LABEL), ("Sales", MONEY)], &["a|1", "a|2"]), None);
        let rows = ["2026-01-01|1", "2026-01-01|2", "2026-02-01|3", "2026-03-01|3"];
        assert_eq!(chart(&[("Month", MONTH), ("Sales", MONEY)], &rows), None);
        assert_eq!(chart(&[("Sales", MONEY)], &["1", "2"]), None);
    }

    #[test]
    fn a_cut_chart_says_so() {
        let rows: Vec<String> = (1..=40).map(|number| format!("shop {number}|{number}")).collect();
        let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
        let bars = chart(&[("Shop", LABEL), ("Sales", MONEY)], &rows).unwrap();
        assert_eq!((bars.categories.len(), bars.caption.as_deref()), (15, Some("The first 15 of 40.")));
    }

    #[test]
    fn a_waterfalls_steps_lead_from_one_total_to_the_other() {
        let rows: Vec<String> = (1..=10).map(|number| format!("m{number}|{}|20|-{number}", 20 - number)).collect();
        let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
        let columns = [("Shop", LABEL), ("March", MONEY), ("February", MONEY), ("Change", CHANGE)];
        let chart =
            Chart::of(&Finding { explains_change: true, ..finding(&columns, &rows) }, Language::English).unwrap();
        assert_eq!(chart.categories, ["February", "m10", "m9", "m8", "m7", "m6", "m5", "m4", "3 others", "March"]);
        assert_eq!(values(&chart)[0].1, [200., -10., -9., -8., -7., -6., -5., -4., -6., 145.].map(Some));
    }
}
