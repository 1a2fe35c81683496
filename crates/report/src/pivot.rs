//! One figure by two keys, as a shaded table with its totals.

use html_escape::encode_text;
use indexmap::IndexSet;
use tieout_messages::{NOISE, format_cell, label, raw_cell};
use tieout_types::definitions::Format;
use tieout_types::{DisplayRole, Finding, Language, MOST_PIVOT_MEMBERS, Value};

use crate::CellWriter;
use crate::cells::with_places;
use crate::markup::{tag, wrap};

const MOST_COLUMNS: usize = 40;

pub struct Pivot<'a> {
    finding: &'a Finding,
    language: Language,
    figure: usize,
    down: PivotKey,
    across: PivotKey,
    /// The result's row for each cell.
    cells: Vec<Vec<Option<usize>>>,
}

struct PivotKey {
    /// Among the two keys.
    place: usize,
    column: usize,
    members: Vec<Value>,
    /// One for each member, or none for SQL, whose totals cannot be known.
    totals: Vec<Value>,
}

/// What each cell is shown as a share of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PivotShare {
    None,
    OfRow,
    OfColumn,
}

impl<'a> Pivot<'a> {
    /// A plan that keeps only some of its groups has none, since an empty cell would read as a group without rows.
    pub fn of(finding: &'a Finding, language: Language) -> Option<Self> {
        let (keys, figure) = finding.pivot_columns().filter(|_| finding.plan.is_none() || finding.totals.is_some())?;
        let [first, second] = [0, 1].map(|place| PivotKey::of(finding, keys[place], place));
        let (first, second) = (first?, second?);
        let is_time = |key: &PivotKey| matches!(finding.columns[key.column].role, DisplayRole::Time(_));
        let is_number = |key: &PivotKey| key.members.iter().all(|member| member.as_f64().is_some());
        // A cohort goes down, and the months since it began go across.
        let is_turned = match () {
            () if is_time(&first) && (is_time(&second) || is_number(&second)) => false,
            () if is_time(&second) && is_number(&first) => true,
            () => second.members.len() > first.members.len(),
        };
        let (down, across) = if is_turned { (second, first) } else { (first, second) };
        let (rows, sizes) = (&finding.rows.rows, [down.members.len(), across.members.len()]);
        // An id beside a name is one key written twice.
        let is_sparse = finding.totals.is_none() && sizes[0] * sizes[1] > rows.len() * 3;
        if sizes.iter().any(|&size| size < 2 || size >= rows.len()) || sizes[1] > MOST_COLUMNS || is_sparse {
            return None;
        }
        let mut cells = vec![vec![None; sizes[1]]; sizes[0]];
        let [downs, acrosses] = [&down, &across].map(|key| key.members.iter().map(identity).collect::<IndexSet<_>>());
        for (place, row) in rows.iter().enumerate() {
            let at =
                [(&downs, &down), (&acrosses, &across)].map(|(all, key)| all.get_index_of(&identity(&row[key.column])));
            if cells[at[0]?][at[1]?].replace(place).is_some() {
                return None;
            }
        }
        Some(Self { finding, language, figure, down, across, cells })
    }

    /// In columns.
    pub fn width(&self) -> usize {
        self.across.members.len() + 2
    }

    pub fn height(&self) -> usize {
        self.down.members.len()
    }

    /// A share is offered of parts that make up their total, and of a count that they are part of.
    pub fn shares(&self) -> Vec<PivotShare> {
        let counts_once = self.finding.totals.as_ref().is_some_and(|totals| totals.counts_once);
        let has_negative =
            self.finding.rows.rows.iter().any(|row| row[self.figure].as_f64().is_some_and(|it| it < 0.0));
        let is_sound = |key: &PivotKey| !has_negative && (counts_once || self.adds_up_within(key.column));
        let shares = [(PivotShare::OfRow, &self.down), (PivotShare::OfColumn, &self.across)];
        [PivotShare::None]
            .into_iter()
            .chain(shares.into_iter().filter(|(_, key)| is_sound(key)).map(|it| it.0))
            .collect()
    }

    /// The one that the question asks for.
    pub fn usual_share(&self) -> PivotShare {
        let is_asked = self.finding.is_retention() && self.shares().contains(&PivotShare::OfRow);
        if is_asked { PivotShare::OfRow } else { PivotShare::None }
    }

    /// Whether the cells of each member of the key in this column come to the member's total.
    pub(crate) fn adds_up_within(&self, column: usize) -> bool {
        let is_down = column == self.down.column;
        let (key, other) = if is_down { (&self.down, &self.across) } else { (&self.across, &self.down) };
        let ties_out = |(own, total): (usize, &Value)| {
            let cell = |at: usize| if is_down { self.value(own, at) } else { self.value(at, own) };
            let parts = || (0..other.members.len()).filter_map(cell);
            let size: f64 = parts().map(f64::abs).sum();
            (parts().sum::<f64>() - total.as_f64().unwrap_or(0.0)).abs() <= NOISE * size.max(1.0)
        };
        !key.totals.is_empty() && key.totals.iter().enumerate().all(ties_out)
    }

    /// With `is_live`, each figure is a button that names its cell of the result in `data-row` and `data-column`.
    /// A total has `data-total`, and names its key and member, if any, in `data-key` and `data-member`.
    pub fn html(&self, share: PivotShare, is_live: bool) -> String {
        let (writer, columns) = (CellWriter::new(self.finding, self.language), &self.finding.columns);
        let (rows, across) = (self.down.members.len(), self.across.members.len());
        let text = |row, column| match (share, self.shown(share, row, column)) {
            (_, None) => "–".to_owned(),
            (PivotShare::None, Some(figure)) => writer.like(self.figure, &Value::Number(figure)),
            (_, Some(share)) => {
                let percent = DisplayRole::Measure(Format::Percent);
                with_places(format_cell(&Value::Number(share), percent, None, self.language), 1)
            }
        };
        let all_cells =
            || (0..rows).flat_map(|row| (0..across).filter_map(move |at| self.shown(share, Some(row), Some(at))));
        let (least, most) =
            all_cells().map(f64::abs).fold((f64::MAX, 0.0), |(low, high), it| (it.min(low), it.max(high)));
        let figure_in = |place: String, text: String| match (is_live, encode_text(&text)) {
            (true, text) => format!(r#"<button type="button" class="cell" tabindex="-1" {place}>{text}</button>"#),
            (false, text) => text.into_owned(),
        };
        let cell = |row: usize, column: usize| {
            let Some(source) = self.cells[row][column] else { return r#"<td class="none">–</td>"#.to_owned() };
            let figure = self.shown(share, Some(row), Some(column)).unwrap_or(0.0);
            let heat = if most > least { ((figure.abs() - least) / (most - least)).clamp(0.0, 1.0) } else { 0.0 };
            let place = format!(r#"data-row="{source}" data-column="{}""#, self.figure);
            let inner = figure_in(place, text(Some(row), Some(column)));
            let counts = tag("small", &writer.counts(source, self.figure).unwrap_or_default());
            format!(
                r#"<td{} style="--heat:{heat:.2}">{inner}{counts}</td>"#,
                if figure < 0.0 { r#" class="below""# } else { "" }
            )
        };
        let has_totals = self.finding.totals.is_some();
        let total = |row: Option<usize>, column: Option<usize>| {
            let within = row.map(|at| (&self.down, at)).or(column.map(|at| (&self.across, at)));
            let within = within.map(|(key, at)| format!(r#" data-key="{}" data-member="{at}""#, key.place));
            let place = format!("data-total{}", within.unwrap_or_default());
            if has_totals { wrap(r#"td class="total""#, &figure_in(place, text(row, column))) } else { String::new() }
        };
        let heading = |scope: &str, key: &PivotKey, place: usize| {
            format!(r#"<th scope="{scope}">{}</th>"#, encode_text(&writer.like(key.column, &key.members[place])))
        };
        let all = |scope: &str, key: &PivotKey| match (has_totals, self.adds_up_within(key.column)) {
            (false, _) => String::new(),
            (_, true) => format!(r#"<th scope="{scope}" class="total">{}</th>"#, label!(self.language, "board.total")),
            (_, false) => format!(r#"<th scope="{scope}" class="total">{}</th>"#, label!(self.language, "board.all")),
        };
        let joined = |cell: &dyn Fn(usize) -> String| (0..across).map(cell).collect::<String>();
        let corner = format!("{} / {}", columns[self.down.column].label, columns[self.across.column].label);
        let head = tag(r#"th scope="col""#, &corner)
            + &joined(&|at| heading("col", &self.across, at))
            + &all("col", &self.down);
        let body = (0..rows).map(|row| {
            format!(
                "<tr>{}{}{}</tr>\n",
                heading("row", &self.down, row),
                joined(&|at| cell(row, at)),
                total(Some(row), None)
            )
        });
        // A share of all cohorts would count against those that are too young to have the month.
        let foot = match share == PivotShare::OfRow && self.finding.is_retention() {
            true => String::new(),
            false => all("row", &self.across) + &joined(&|at| total(None, Some(at))) + &total(None, None),
        };
        format!(
            r#"<div class="pivot" tabindex="0" role="group" aria-label="{}"><table><thead><tr>{head}</tr></thead><tbody>{}</tbody>{}</table></div>"#,
            html_escape::encode_double_quoted_attribute(&columns[self.figure].label),
            body.collect::<String>(),
            wrap("tfoot", &wrap("tr", &foot)),
        )
    }

    fn shown(&self, share: PivotShare, row: Option<usize>, column: Option<usize>) -> Option<f64> {
        let base = match share {
            PivotShare::None => 1.0,
            PivotShare::OfRow => self.figure_at(row, None)?,
            PivotShare::OfColumn => self.figure_at(None, column)?,
        };
        Some(self.figure_at(row, column)? / base).filter(|figure| figure.is_finite())
    }

    /// Without a row or a column, the total over them.
    fn figure_at(&self, row: Option<usize>, column: Option<usize>) -> Option<f64> {
        match (row, column) {
            (Some(row), Some(column)) => self.value(row, column),
            (Some(row), None) => self.down.totals.get(row)?.as_f64(),
            (None, Some(column)) => self.across.totals.get(column)?.as_f64(),
            (None, None) => self.finding.totals.as_ref()?.whole.as_f64(),
        }
    }

    fn value(&self, row: usize, column: usize) -> Option<f64> {
        self.finding.rows.rows[self.cells[row][column]?][self.figure].as_f64()
    }
}

impl PivotKey {
    /// The totals come in the key's own order: weekdays and bands as they run, and names from the largest down.
    fn of(finding: &Finding, column: usize, place: usize) -> Option<Self> {
        if let Some(totals) = &finding.totals {
            let pairs =
                totals.by_key.get(place)?.iter().filter_map(|row| row.first().cloned().zip(row.last().cloned()));
            let (members, totals) = pairs.unzip();
            return Some(Self { place, column, members, totals });
        }
        let mut seen = IndexSet::new();
        let cells = finding.rows.rows.iter().map(|row| &row[column]).filter(|cell| seen.insert(identity(cell)));
        let mut members: Vec<Value> = cells.take(MOST_PIVOT_MEMBERS + 1).cloned().collect();
        members.sort_by(|a, b| position(a).total_cmp(&position(b)));
        (members.len() <= MOST_PIVOT_MEMBERS).then_some(Self { place, column, members, totals: Vec::new() })
    }
}

impl PivotShare {
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::None => label!(language, "board.pivot"),
            Self::OfRow => label!(language, "board.percent_of_row"),
            Self::OfColumn => label!(language, "board.percent_of_column"),
        }
    }
}

fn identity(member: &Value) -> String {
    raw_cell(member).to_string()
}

/// Names all have the same one, and so stay as they came.
fn position(member: &Value) -> f64 {
    match member {
        Value::Date(day) => day.and_time(chrono::NaiveTime::MIN).and_utc().timestamp() as f64,
        Value::Timestamp(at) => at.and_utc().timestamp() as f64,
        other => other.as_f64().unwrap_or(f64::MAX),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::{LABEL, MONEY, finding, with_totals};

    const COLUMNS: [(&str, DisplayRole); 3] = [("Shop", LABEL), ("Kind", LABEL), ("Sales", MONEY)];
    const ROWS: [&str; 5] = ["a|x|10", "a|y|30", "b|x|20", "b|y|20", "c|y|20"];

    fn lines(pivot: &Pivot, share: PivotShare) -> Vec<String> {
        let html = pivot.html(share, true);
        let words = |row: &str| {
            let texts = row.split('<').filter_map(|piece| Some(piece.split_once('>')?.1.trim()));
            texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ")
        };
        html.split("<tr>").skip(1).map(words).collect()
    }

    #[test]
    fn sums_have_totals_and_shares_either_way() {
        let sums = with_totals(finding(&COLUMNS, &ROWS), &["a|40", "b|40", "c|20"], &["y|70", "x|30"], 100.0);
        let pivot = Pivot::of(&sums, Language::English).unwrap();
        assert_eq!(pivot.shares(), [PivotShare::None, PivotShare::OfRow, PivotShare::OfColumn]);
        let figures =
            ["Shop / Kind y x Total", "a $30.00 $10.00 $40.00", "b $20.00 $20.00 $40.00", "c $20.00 – $20.00"];
        assert_eq!(lines(&pivot, PivotShare::None)[..4], figures);
        let of_row = ["a 75.0% 25.0% 100.0%", "b 50.0% 50.0% 100.0%", "c 100.0% – 100.0%", "Total 70.0% 30.0% 100.0%"];
        assert_eq!(lines(&pivot, PivotShare::OfRow)[1..], of_row);
        assert_eq!(lines(&pivot, PivotShare::OfColumn)[1], "a 42.9% 33.3% 40.0%");
    }

    #[test]
    fn averages_show_the_figure_of_all_rows_and_have_no_shares() {
        let means = with_totals(finding(&COLUMNS, &ROWS), &["a|12", "b|20", "c|20"], &["y|21", "x|11"], 14.0);
        let pivot = Pivot::of(&means, Language::English).unwrap();
        assert_eq!(pivot.shares(), [PivotShare::None]);
        assert_eq!(lines(&pivot, PivotShare::None)[4], "All $21.00 $11.00 $14.00");
    }

    #[test]
    fn sql_gets_no_totals_and_rows_that_share_a_cell_get_no_pivot() {
        let sql = finding(&COLUMNS, &ROWS);
        assert_eq!(lines(&Pivot::of(&sql, Language::English).unwrap(), PivotShare::None)[3..], ["c – $20.00"]);
        assert!(Pivot::of(&finding(&COLUMNS, &[&ROWS[..], &["a|x|1"]].concat()), Language::English).is_none());
        assert!(Pivot::of(&finding(&COLUMNS, &["a|1|5", "b|2|6"]), Language::English).is_none());
    }
}
