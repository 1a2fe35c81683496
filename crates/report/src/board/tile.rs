//! One answer as a tile. The page and the report show the same markup, styled by `tile.css`.

use std::sync::Arc;

use tieout_messages::{NOISE, label, say};
use tieout_types::definitions::Format;
use tieout_types::{Answer, BoardScope, DisplayRole, Finding, ScopedAsk, Status};

use super::{Since, TileLook};
use crate::html::{big_numbers, table};
use crate::markup::{amount, tag, wrap, wrap_always};
use crate::{CellWriter, Chart, ChartForm, Pivot, figures, status_title, title_of};

pub(super) const ROWS_SHOWN: usize = 10;
/// A table with more columns takes a whole row of the board.
const COLUMNS_IN_HALF: usize = 6;

#[derive(Clone)]
pub struct Tile {
    pub answer: Arc<Answer>,
    /// As it was asked.
    pub scoped: ScopedAsk,
    /// The board's, which the tile may not have taken.
    pub scope: BoardScope,
    pub since: Option<Since>,
    pub look: TileLook,
}

impl Tile {
    pub fn title(&self) -> String {
        self.look.title.clone().unwrap_or_else(|| self.usual_title())
    }

    pub fn usual_title(&self) -> String {
        let of_plan = self.scoped.title.clone().filter(|_| self.answer.finding.is_none() || self.is_filtered());
        of_plan.unwrap_or_else(|| title_of(&self.answer))
    }

    /// Where it differs from what the board says at its top.
    pub fn subtitle(&self) -> String {
        let (Some(finding), language) = (&self.answer.finding, self.answer.language) else { return String::new() };
        let is_over_time = finding.plan.as_ref().is_some_and(|plan| plan.grain().is_some());
        let dates = match (&self.scoped.scope.period, &self.scope.period) {
            (Some(_), _) if !is_over_time => None,
            (None, Some(_)) if finding.dates.is_empty() => Some(label!(language, "board.not_in_period")),
            _ => Some(finding.dates.as_str()).filter(|dates| !dates.is_empty()),
        };
        let unfiltered =
            (self.scope.filter.is_some() && !self.is_filtered()).then(|| label!(language, "board.not_filtered"));
        dates.into_iter().chain(unfiltered).collect::<Vec<_>>().join(" · ")
    }

    /// The class that says how much of a row it takes.
    pub fn span(&self) -> &'static str {
        let Some(finding) = &self.answer.finding else { return "half" };
        let columns = Pivot::of(finding, self.answer.language).map_or(finding.columns.len(), |pivot| pivot.width());
        let is_small =
            finding.is_empty() || self.comparison(finding).is_some() || (finding.rows.rows.len(), columns) == (1, 1);
        match (is_small, self.look.is_wide) {
            (true, false) => "quarter",
            (true, true) => "half",
            (false, false) if columns <= COLUMNS_IN_HALF || self.chart().is_some() => "half",
            (false, _) => "whole",
        }
    }

    pub fn chart(&self) -> Option<Chart> {
        let (finding, language) = (self.answer.finding.as_ref()?, self.answer.language);
        // Unless the user chose it, a picture gives way to a table that says more.
        let says_all = |chart: &Chart| Pivot::of(finding, language).is_none() && !chart.leaves_out_figures(finding);
        Chart::in_form(finding, language, self.look.form).filter(|chart| self.look.form.is_some() || says_all(chart))
    }

    /// The forms that the user can choose among. There are none where a table is the only one.
    pub fn forms(&self) -> Vec<ChartForm> {
        let charts = self.answer.finding.iter().flat_map(|finding| Chart::all(finding, self.answer.language));
        let mut forms: Vec<_> = charts.map(|chart| chart.form()).collect();
        forms.extend((!forms.is_empty()).then_some(ChartForm::Table));
        forms
    }

    pub fn badge(&self) -> String {
        let mark = if self.answer.status == Status::Verified { "✓" } else { "!" };
        let (status, words) = (self.answer.status.name(), status_title(self.answer.status, self.answer.language));
        format!(r#"<span class="mark {status}"><span aria-hidden="true">{mark}</span> {words}</span>"#)
    }

    /// With its title and badge, and no controls. `aside` stands beside the badge.
    pub fn html(&self, aside: &str, draw: &dyn Fn(&Chart) -> String) -> String {
        let head = tag("h2", &self.title()) + &tag(r#"p class="tile-aside""#, &self.subtitle());
        let (span, body, badge) = (self.span(), self.body(draw), self.badge() + &tag("small", aside));
        format!(
            r#"<article class="tile {span}"><div>{head}</div><div class="tile-body">{body}</div><footer>{badge}</footer></article>"#
        )
    }

    /// All that stands under its title. `draw` gives the markup of a chart.
    pub fn body(&self, draw: &dyn Fn(&Chart) -> String) -> String {
        let (answer, language) = (&self.answer, self.answer.language);
        let sentence = tag(r#"p class="tile-words""#, &answer.sentence.to_string());
        let Some(finding) = answer.finding.as_ref().filter(|finding| !finding.is_empty()) else { return sentence };
        let result = match (self.comparison(finding), self.chart(), Pivot::of(finding, language)) {
            (Some(comparison), ..) => comparison,
            _ if !figures(finding, language).is_empty() => self.figures(finding),
            (_, Some(chart), _) => draw(&chart.untitled()),
            (_, _, Some(pivot)) => pivot.html(pivot.usual_share(), false),
            _ => table(finding, language, ROWS_SHOWN),
        };
        // Where the period has moved on, a comparison or a trend has said already how it went.
        let tells_change = finding.plan.as_ref().is_some_and(|it| it.comparison().is_some() || it.grain().is_some());
        let since = self.since.as_ref().filter(|since| !(tells_change && since.is_of_other_days));
        result + &since.map(change).unwrap_or_default()
    }

    fn is_filtered(&self) -> bool {
        self.scoped.scope.filter.is_some()
    }

    /// A lone figure is named by the tile's title.
    fn figures(&self, finding: &Finding) -> String {
        if finding.columns.len() > 1 {
            return big_numbers(finding, self.answer.language);
        }
        let cells = CellWriter::new(finding, self.answer.language);
        tag(r#"p class="tile-figure""#, &cells.text(0, 0))
            + &tag(r#"p class="tile-aside""#, &cells.counts(0, 0).unwrap_or_default())
    }

    /// One figure against the period before.
    fn comparison(&self, finding: &Finding) -> Option<String> {
        let ([row], [now, before, change, _]) = (finding.rows.rows.as_slice(), finding.columns.as_slice()) else {
            return None;
        };
        let DisplayRole::Change(format) = change.role else { return None };
        finding.plan.as_ref()?.comparison().filter(|_| now.role == before.role)?;
        let (language, cells) = (self.answer.language, CellWriter::new(finding, self.answer.language));
        let arrow = match row[2].as_f64() {
            Some(change) if change > NOISE => "▲ ",
            Some(change) if change < -NOISE => "▼ ",
            _ => "",
        };
        // A percentage of a figure that was below zero says nothing.
        let is_relative = format != Format::Percent && row[1].as_f64().is_some_and(|before| before > 0.0);
        let relative = is_relative.then(|| format!(" ({})", cells.signed(0, 3))).filter(|_| row[3].as_f64().is_some());
        let moved = row[2].as_f64().map(|_| format!("{arrow}{}{}", cells.text(0, 2), relative.unwrap_or_default()));
        let (period, figure) = (crate::chart::earlier_period(&now.label, &before.label), cells.text(0, 1));
        let lines = [
            tag(r#"p class="tile-figure""#, &cells.text(0, 0)),
            tag(r#"p class="tile-aside""#, &cells.counts(0, 0).unwrap_or_default()),
            tag(r#"p class="tile-change""#, &moved.unwrap_or_default()),
            tag(r#"p class="tile-aside""#, &say!(language, "board.earlier_figure", figure, period)),
        ];
        Some(lines.concat())
    }
}

fn change(since: &Since) -> String {
    let rows = since.movements.iter().map(|movement| {
        let [figures, change] = [&movement.figures, &movement.change].map(|text| amount("td", text));
        format!("<tr>{}{figures}{change}</tr>", wrap_always("td", &html_escape::encode_text(&movement.label)))
    });
    let notes: String = since.notes.iter().map(|note| tag("p", note)).collect();
    let movements = wrap("table", &rows.collect::<String>());
    format!(r#"<section class="since">{}{movements}{notes}</section>"#, tag("h3", &since.heading))
}
