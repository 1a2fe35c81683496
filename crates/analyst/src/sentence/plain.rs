//! A sentence for any result, chosen by its shape. It lists what is there, and claims nothing beyond the rows.

use tieout_types::definitions::Format;
use tieout_types::plan::{Change, End};
use tieout_types::{DisplayRole, Finding, Grain, Language, Sentence, message};

use super::Writer;

const ROWS_NAMED: usize = 3;
/// A result this short is named whole.
const FEW_ROWS: usize = 5;
const FIGURES_NAMED: usize = 4;
const COUNT: DisplayRole = DisplayRole::Measure(Format::Integer);

/// `compared_with` names the period of a plan's comparison.
pub(crate) fn describe_result(finding: &Finding, compared_with: Option<&str>, language: Language) -> Sentence {
    let mut writer = Writer::new(finding, language);
    let names = finding.naming_columns();
    let figures = writer.columns(|role| matches!(role, DisplayRole::Measure(_) | DisplayRole::Change(_)));
    let is_ranked = finding.plan.as_ref().is_some_and(|plan| plan.order().is_some());
    match (finding.rows.rows.len(), names.as_slice()) {
        _ if finding.is_empty() => _ = writer.say(message!("sentence.nothing_in_the_data_matches")),
        (1, _) if let Some(earlier) = compared_with.filter(|_| !finding.rows.truncated) => {
            writer.comparison(&names, &figures, earlier);
        }
        (1, _) if !finding.rows.truncated => writer.one_row(&names, &figures),
        (_, &[time])
            if let (DisplayRole::Time(grain), Some(&figure), false) =
                (finding.columns[time].role, figures.first(), is_ranked) =>
        {
            writer.series(time, grain, figure);
        }
        _ => writer.several_rows(&names, &figures),
    }
    writer.finish()
}

impl Writer<'_> {
    fn one_row(&mut self, names: &[usize], figures: &[usize]) {
        if figures.is_empty() {
            self.list(&names[..names.len().min(FIGURES_NAMED)], |writer, column| {
                writer.label(column).say(message!("sentence.colon")).cell(0, column);
            });
            return;
        }
        if !names.is_empty() {
            self.row_name(0, names).say(message!("sentence.colon"));
        }
        self.list(&figures[..figures.len().min(FIGURES_NAMED)], |writer, column| {
            let verb =
                if column == figures[0] { message!("sentence.came_to") } else { message!("sentence.also_came_to") };
            writer.label(column).say(verb).cell(0, column);
        });
    }

    /// A change stands between the earlier figure and the relative change.
    fn comparison(&mut self, names: &[usize], figures: &[usize], earlier: &str) {
        let Some(&change) = self.columns(|role| matches!(role, DisplayRole::Change(_))).first() else {
            return self.one_row(names, figures);
        };
        self.one_row(names, &figures[..1]);
        self.say(message!("sentence.against"));
        self.figure_in(self.cell_piece(0, change - 1), earlier);
        if self.number(0, change).is_some() {
            self.say(message!("sentence.then_change_of")).cell(0, change);
        }
        let relative = self.finding.columns.get(change + 1).map(|column| column.role);
        let is_relative = self.finding.columns[change].role != DisplayRole::Change(Format::Percent);
        if is_relative
            && relative == Some(DisplayRole::Measure(Format::Percent))
            && self.number(0, change + 1).is_some()
        {
            self.say(message!("sentence.open")).cell(0, change + 1).say(message!("sentence.close"));
        }
    }

    fn series(&mut self, time: usize, grain: Grain, figure: usize) {
        let rows = &self.finding.rows.rows;
        let dated: Vec<_> = (0..rows.len()).filter(|&row| rows[row][time].data_type().is_temporal()).collect();
        let highest = dated.iter().filter_map(|&row| self.number(row, figure)).fold(f64::MIN, f64::max);
        let peaks: Vec<_> = dated.iter().copied().filter(|&row| self.number(row, figure) == Some(highest)).collect();
        match peaks.as_slice() {
            &[peak] if rows.len() > ROWS_NAMED && !self.finding.rows.truncated => {
                self.label(figure).say(message!("sentence.of_the")).computed(dated.len() as f64, COUNT);
                self.say(message!("sentence.periods_listed", grain = grain.name()));
                self.cell(peak, time).say(message!("sentence.is_highest_at"));
                self.cell(peak, figure);
            }
            _ => self.several_rows(&[time], &[figure]),
        }
    }

    fn several_rows(&mut self, names: &[usize], figures: &[usize]) {
        let finding = self.finding;
        let flat = finding.plan.as_ref().and_then(|plan| plan.flat());
        let rank = flat.as_ref().and_then(|plan| plan.rank.as_ref().map(|rank| (plan, rank)));
        let ranked = rank.and_then(|(plan, rank)| plan.metrics.iter().position(|metric| *metric == rank.metric));
        // With a comparison, each metric has its figure, the earlier one, the change and the relative change.
        let change = rank.and_then(|(plan, _)| plan.rank_change.filter(|_| plan.compare.is_some() && !plan.share));
        let ranked = match change {
            Some(change) => ranked.map(|metric| 4 * metric + if change == Change::Amount { 2 } else { 3 }),
            None => ranked,
        };
        // Of SQL's several figures none is known to be the point.
        let figure = figures.get(ranked.unwrap_or(0)).filter(|_| flat.is_some() || figures.len() == 1);
        let count = finding.rows.rows.len();
        match figure {
            Some(&figure) => _ = self.label(figure),
            None if finding.rows.truncated => _ = self.say(message!("sentence.the_first_rows")),
            None => _ = self.computed(count as f64, COUNT).say(message!("sentence.found")),
        }
        match rank.filter(|(plan, _)| plan.compare.is_none() || change.is_some()).map(|(_, rank)| rank.end) {
            Some(End::Top) => _ = self.say(message!("sentence.highest_first")),
            Some(End::Bottom) => _ = self.say(message!("sentence.lowest_first")),
            None => {}
        }
        if names.is_empty() && figure.is_none() {
            return;
        }
        let named = if count <= FEW_ROWS { count } else { ROWS_NAMED };
        let has_more = named < count || finding.rows.truncated;
        let items: Vec<_> = (0..named).map(Some).chain(has_more.then_some(None)).collect();
        self.say(message!("sentence.colon")).list(&items, |writer, row| {
            match (row, figure) {
                (Some(row), Some(&figure)) if names.is_empty() => writer.cell(row, figure),
                (Some(row), Some(&figure)) => writer
                    .row_name(row, names)
                    .say(message!("sentence.open"))
                    .cell(row, figure)
                    .say(message!("sentence.close")),
                (Some(row), None) => writer.row_name(row, names),
                (None, _) if finding.rows.truncated => writer.say(message!("sentence.others")),
                (None, _) => writer
                    .say(message!("sentence.before_rest"))
                    .computed((count - named) as f64, COUNT)
                    .say(message!("sentence.rest")),
            };
        });
    }

    /// Every group of a plan, since a figure belongs to all of them. Of SQL's columns, the first that tell rows apart.
    pub(super) fn row_name(&mut self, row: usize, names: &[usize]) -> &mut Self {
        let rows = &self.finding.rows.rows;
        let tell_apart = |count: &usize| {
            let is_alike = |other: &&Vec<_>| names[..*count].iter().all(|&at| other[at] == rows[row][at]);
            self.finding.plan.is_none() && rows.iter().filter(is_alike).count() == 1 && rows.len() > 1
        };
        let most = if self.finding.plan.is_some() { names.len() } else { names.len().min(FIGURES_NAMED) };
        for (at, &column) in names[..(1..most).find(tell_apart).unwrap_or(most)].iter().enumerate() {
            self.words(if at == 0 { "" } else { " · " }).cell(row, column);
        }
        self
    }
}
