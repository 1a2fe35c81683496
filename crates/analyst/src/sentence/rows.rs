//! The sentence for several rows. It leads with what the plan ranks by, or else with the highest and the lowest.

use tieout_semantic::{Outline, PlannedRanking};
use tieout_types::plan::{Expression, TimeUnit};
use tieout_types::{DisplayRole, Grain, message};

use super::{COUNT, Writer};

const ROWS_NAMED: usize = 3;
/// A result this short is named whole.
const FEW_ROWS: usize = 5;

impl Writer<'_> {
    pub(super) fn several_rows(&mut self, names: &[usize], figures: &[usize], outline: &Outline) {
        let (finding, count) = (self.finding, self.finding.rows.rows.len());
        let in_order: Vec<usize> = (0..count).collect();
        let is_grouped = finding.plan.as_ref().is_some_and(|plan| plan.aggregate().is_some());
        if let Some(ranking) = outline.ranking.as_ref().filter(|ranking| figures.contains(&ranking.column)) {
            // A list of records that is only sorted is still asked for by its length.
            if !is_grouped && !finding.plan.as_ref().is_some_and(takes_some) && !finding.rows.truncated {
                self.computed(count as f64, COUNT).say(message!("sentence.found")).say(message!("sentence.then"));
            }
            return self.ranked(ranking).listed(&in_order, names, Some(ranking.column));
        }
        // Of the several figures of SQL or of a record, none is known to be the point.
        let first = figures.first().copied().filter(|_| is_grouped || finding.plan.is_none() && figures.len() == 1);
        let derived = outline.derived.filter(|column| figures.contains(column));
        let share = outline.columns.iter().position(|column| matches!(column, Expression::Share(_)));
        let change = self.change_column().filter(|_| derived.is_none());
        let Some(figure) = derived.or(share.filter(|_| change.is_none())).or(first) else {
            match finding.rows.truncated {
                true => self.say(message!("sentence.the_first_rows")),
                false => self.computed(count as f64, COUNT).say(message!("sentence.found")),
            };
            if !names.is_empty() {
                self.listed(&in_order, names, None);
            }
            return;
        };
        let is_whole = !finding.rows.truncated;
        let is_told = match names {
            &[time] if let DisplayRole::Time(grain) = finding.columns[time].role => {
                let looks_back = |at: usize| outline.columns[at].parts().iter().any(|it| is_ordered_window(it));
                is_whole
                    && ((derived.is_some_and(looks_back) || change.is_some()) && self.latest(time, figure, change)
                        || count > ROWS_NAMED && self.peak(time, grain, figure))
            }
            &[_, age]
                if finding.is_retention()
                    && matches!(outline.columns[age].unnamed(), Expression::Elapsed(TimeUnit::Months, ..)) =>
            {
                self.next_period(names, age, figure)
            }
            [] => false,
            _ => is_whole && is_grouped && count > FEW_ROWS && self.extremes(names, figure),
        };
        if !is_told {
            self.label(figure).listed(&in_order, names, Some(figure));
        }
    }

    fn ranked(&mut self, ranking: &PlannedRanking) -> &mut Self {
        self.label(ranking.column);
        match (ranking.descending, ranking.keeps_first && !ranking.within.is_empty()) {
            (true, true) => self.say(message!("sentence.the_highest")),
            (false, true) => self.say(message!("sentence.the_lowest")),
            (true, false) => self.say(message!("sentence.highest_first")),
            (false, false) => self.say(message!("sentence.lowest_first")),
        };
        if !ranking.within.is_empty() {
            self.say(message!("sentence.in_each")).list(&ranking.within, |writer, column| _ = writer.label(column));
            self.say(message!("sentence.after_each"));
        }
        self
    }

    /// A running, moving or growing figure is asked for by where it has got to.
    /// This and the next two say whether they wrote anything.
    fn latest(&mut self, time: usize, figure: usize, change: Option<usize>) -> bool {
        let rows = &self.finding.rows.rows;
        let day = |row: &usize| if let tieout_types::Value::Date(day) = rows[*row][time] { Some(day) } else { None };
        let last = (0..rows.len()).filter(|row| day(row).is_some()).max_by_key(day);
        let Some(last) = last.filter(|&row| self.number(row, figure).is_some()) else { return false };
        self.label(figure).say(message!("sentence.in_period")).cell(last, time);
        self.say(message!("sentence.came_to")).cell(last, figure);
        change.into_iter().for_each(|change| self.change(last, change, message!("sentence.a_change_of")));
        true
    }

    /// Every cohort starts whole, so what tells is how much of it is left one period on.
    fn next_period(&mut self, names: &[usize], age: usize, figure: usize) -> bool {
        let rows: Vec<_> =
            (0..self.finding.rows.rows.len()).filter(|&row| self.number(row, age) == Some(1.0)).collect();
        if !rows.is_empty() {
            self.label(figure).say(message!("sentence.a_month_on")).listed(&rows, &names[..1], Some(figure));
        }
        !rows.is_empty()
    }

    fn peak(&mut self, time: usize, grain: Grain, figure: usize) -> bool {
        let rows = &self.finding.rows.rows;
        let dated: Vec<_> = (0..rows.len()).filter(|&row| rows[row][time].data_type().is_temporal()).collect();
        let [peak] = self.at_end(&dated, figure, f64::max)[..] else { return false };
        self.label(figure).say(message!("sentence.of_the")).computed(dated.len() as f64, COUNT);
        self.say(message!("sentence.periods_listed", grain = grain.name()));
        self.cell(peak, time).say(message!("sentence.is_highest_at")).cell(peak, figure);
        true
    }

    /// For groups that stand in an order of their own, whose first few say nothing.
    fn extremes(&mut self, names: &[usize], figure: usize) -> bool {
        let mut rows: Vec<usize> = (0..self.finding.rows.rows.len()).collect();
        let descending = |a: &usize, b: &usize| {
            let [a, b] = [a, b].map(|&row| self.number(row, figure).unwrap_or(f64::NEG_INFINITY));
            b.total_cmp(&a)
        };
        if rows.is_sorted_by(|a, b| descending(a, b).is_le()) {
            return false;
        }
        rows.sort_by(descending);
        let [highest] = self.at_end(&rows, figure, f64::max)[..] else {
            self.label(figure).say(message!("sentence.highest_first")).listed(&rows, names, Some(figure));
            return true;
        };
        self.label(figure).say(message!("sentence.of_the")).computed(rows.len() as f64, COUNT);
        self.say(message!("sentence.groups_listed")).row_name(highest, names);
        self.say(message!("sentence.is_highest_at")).cell(highest, figure);
        if let [lowest] = self.at_end(&rows, figure, f64::min)[..]
            && lowest != highest
        {
            self.say(message!("sentence.and_then")).row_name(lowest, names);
            self.say(message!("sentence.is_lowest_at")).cell(lowest, figure);
        }
        true
    }

    /// Those of the rows that share the highest or the lowest figure.
    fn at_end(&self, rows: &[usize], figure: usize, end: fn(f64, f64) -> f64) -> Vec<usize> {
        let last = rows.iter().filter_map(|&row| self.number(row, figure)).reduce(end);
        rows.iter().copied().filter(|&row| last.is_some() && self.number(row, figure) == last).collect()
    }

    fn listed(&mut self, rows: &[usize], names: &[usize], figure: Option<usize>) {
        let is_cut = self.finding.rows.truncated;
        let named = if rows.len() <= FEW_ROWS { rows.len() } else { ROWS_NAMED };
        let has_more = named < rows.len() || is_cut;
        let items: Vec<_> = rows[..named].iter().copied().map(Some).chain(has_more.then_some(None)).collect();
        self.say(message!("sentence.colon")).list(&items, |writer, row| {
            match (row, figure) {
                (Some(row), Some(figure)) if names.is_empty() => writer.cell(row, figure),
                (Some(row), Some(figure)) => writer
                    .row_name(row, names)
                    .say(message!("sentence.open"))
                    .cell(row, figure)
                    .say(message!("sentence.close")),
                (Some(row), None) => writer.row_name(row, names),
                (None, _) if is_cut => writer.say(message!("sentence.others")),
                (None, _) => writer
                    .say(message!("sentence.before_rest"))
                    .computed((rows.len() - named) as f64, COUNT)
                    .say(message!("sentence.rest")),
            };
        });
    }
}

fn takes_some(plan: &tieout_types::Pipeline) -> bool {
    plan.steps.iter().any(|step| matches!(step, tieout_types::plan::Step::Take { .. }))
}

fn is_ordered_window(part: &Expression) -> bool {
    matches!(part, Expression::Window { order, .. } if !order.is_empty())
}
