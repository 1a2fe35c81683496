//! The standalone report: one HTML file that runs no script and fetches nothing.

use html_escape::encode_text;
use tieout_messages::{label, say};
use tieout_types::{Answer, Check, DisplayRole, Finding, Language};

use crate::markup::{amount, list, section, tag, wrap, wrap_always};
use crate::{
    CellWriter, Chart, ChartForm, Pivot, check_outcome, check_title, figures, route_title, status_title, title_of,
};

const STYLE: &str = concat!(include_str!("report.css"), include_str!("chart.css"), include_str!("tile.css"));
const WIDE_CHART: u32 = 700;
const NARROW_CHART: u32 = 320;
const MOST_ROWS: usize = 1_000;

/// A part of a report whose sentences and cells are worded already.
pub struct ReportSection {
    pub heading: String,
    pub sentences: Vec<String>,
    /// Each is a heading, and whether it is aligned to the right.
    pub columns: Vec<(String, bool)>,
    pub rows: Vec<Vec<String>>,
}

/// `form` is the chart that the user chose, if any.
pub fn answer_html(answer: &Answer, form: Option<ChartForm>) -> String {
    let body = wrap("article", &(result(answer, form) + &working(answer)));
    let finding = answer.finding.as_ref();
    document(&title_of(answer), finding.map_or("", |it| &it.dates), &body, finding, answer.language)
}

pub fn sections_html(title: &str, sentence: &str, sections: &[ReportSection], language: Language) -> String {
    let article = |part: &ReportSection| {
        let rows = if part.rows.is_empty() { String::new() } else { grid(&part.columns, &part.rows) };
        wrap("article", &section("h2", &part.heading, &(rows + &list("aside", &part.sentences))))
    };
    let body = wrap("article", &tag(r#"p class="sentence""#, sentence));
    document(title, "", &(body + &sections.iter().map(article).collect::<String>()), None, language)
}

pub(crate) fn document(
    title: &str,
    subtitle: &str,
    body: &str,
    finding: Option<&Finding>,
    language: Language,
) -> String {
    let as_of = finding.map(|finding| finding.as_of.format(label!(language, "report.d_b_y")));
    format!(
        r#"<!doctype html>
<html lang="{code}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{STYLE}</style>
</head>
<body>
<header><h1>{title}</h1>{subtitle}<p>{as_of}{maker}</p></header>
<main>
{body}</main>
</body>
</html>
"#,
        code = language.tag(),
        title = encode_text(title),
        subtitle = tag(r#"p class="subtitle""#, subtitle),
        as_of = as_of.map(|date| date.to_string()).unwrap_or_default(),
        maker = label!(language, "report.made_tieout"),
    )
}

fn result(answer: &Answer, form: Option<ChartForm>) -> String {
    let language = answer.language;
    let (status, badge) = (answer.status.name(), status_title(answer.status, language));
    let sentence = tag(r#"p class="sentence""#, &answer.sentence.to_string());
    let Some(finding) = &answer.finding else {
        return format!(r#"{sentence}<p><span class="badge">{badge}</span></p>"#);
    };
    let figures = big_numbers(finding, language);
    let sentence = if crate::is_lone_figure(answer) { String::new() } else { sentence };
    let doubts = finding.checks.iter().filter(|check| check.passed != Some(true)).map(|check| &check.detail);
    let (route, reading) = (route_title(finding.route, language), encode_text(&finding.reading));
    let chart = Chart::in_form(finding, language, form).map(|chart| at_two_widths(&chart, WIDE_CHART));
    let table = if figures.is_empty() && !finding.is_empty() { result_table(finding, language) } else { String::new() };
    [
        figures,
        sentence,
        format!(r#"<p class="reading"><span class="badge {status}">{badge} · {route}</span> {reading}</p>"#),
        list("doubts", doubts),
        chart.unwrap_or_default(),
        table,
        list("aside", &finding.notes),
    ]
    .concat()
}

fn working(Answer { finding, language, .. }: &Answer) -> String {
    let Some(finding) = finding else { return String::new() };
    [
        (label!(*language, "report.models_assumptions"), list("aside", &finding.assumptions)),
        (label!(*language, "report.checks"), checks(finding.checks.iter(), *language)),
        ("SQL", tag("pre", &finding.sql)),
        (label!(*language, "report.files"), tag(r#"p class="aside""#, &finding.files.join(", "))),
    ]
    .map(|(title, markup)| wrap("section", &section("h3", title, &markup)))
    .concat()
}

/// With no script to redraw it, a chart is there twice, and the styles show the one that fits.
pub(crate) fn at_two_widths(chart: &Chart, wide: u32) -> String {
    format!(r#"<div class="wide">{}</div><div class="narrow">{}</div>"#, chart.html(wide), chart.html(NARROW_CHART))
}

pub(crate) fn big_numbers(finding: &Finding, language: Language) -> String {
    let figures = figures(finding, language).into_iter();
    let figures = figures.map(|figure| format!("<div>{}{}</div>", tag("dt", &figure.label), tag("dd", &figure.text)));
    wrap(r#"dl class="figures""#, &figures.collect::<String>())
}

pub(crate) fn result_table(finding: &Finding, language: Language) -> String {
    let pivot = Pivot::of(finding, language);
    pivot.map_or_else(|| table(finding, language, MOST_ROWS), |pivot| pivot.html(pivot.usual_share(), false))
}

pub(crate) fn table(finding: &Finding, language: Language, most: usize) -> String {
    let is_figure = |role| matches!(role, DisplayRole::Measure(_) | DisplayRole::Change(_));
    let columns: Vec<_> = finding.columns.iter().map(|column| (column.label.clone(), is_figure(column.role))).collect();
    let (cells, all) = (CellWriter::new(finding, language), finding.rows.rows.len());
    let rows = (0..all.min(most)).map(|row| (0..columns.len()).map(|column| cells.with_counts(row, column)).collect());
    let cut = (all > most).then(|| say!(language, "report.first_rows", MOST_ROWS = most, all));
    grid(&columns, &rows.collect::<Vec<_>>()) + &tag(r#"p class="tile-aside""#, &cut.unwrap_or_default())
}

pub(crate) fn grid(columns: &[(String, bool)], rows: &[Vec<String>]) -> String {
    let cell = |name: &str, text: &str, is_figure: bool| {
        if is_figure { amount(name, text) } else { wrap_always(name, &encode_text(text)) }
    };
    let header: String = columns.iter().map(|(heading, is_figure)| cell("th", heading, *is_figure)).collect();
    let row = |row: &Vec<String>| {
        let cells = row.iter().zip(columns).map(|(text, (_, is_figure))| cell("td", text, *is_figure));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let rows: String = rows.iter().map(row).collect();
    format!(
        r#"<div class="scroll" tabindex="0"><table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table></div>"#
    )
}

pub(crate) fn checks<'a>(checks: impl Iterator<Item = &'a Check>, language: Language) -> String {
    let checks = checks.map(|check| {
        let (class, mark, outcome) = check_outcome(check, language);
        let (title, detail) = (check_title(check.name, language), encode_text(&check.detail));
        format!(
            r#"<li class="{class}"><span role="img" aria-label="{outcome}">{mark}</span> <b>{title}</b> {detail}</li>"#
        )
    });
    wrap(r#"ul class="checks""#, &checks.collect::<String>())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tieout_types::{Ask, CheckName, ScopedAsk, Status};

    use super::*;
    use crate::fixture::{LABEL, MONEY, answer, finding};
    use crate::{Delta, Since, Tile, TileLook, board_html};

    #[test]
    fn a_report_has_the_chart_the_rows_the_doubts_and_the_sql() {
        let mut finding = finding(&[("Shop", LABEL), ("Sales", MONEY)], &["North|1200", "South|5"]);
        finding.checks.push(Check::from_faults(CheckName::Coverage, vec!["March is missing.".into()], ""));
        let html = answer_html(&Answer { status: Status::Unverified, ..answer(finding) }, None);
        for part in [
            "<svg",
            r#"<td>North</td><td class="amount">$1,200.00</td>"#,
            "Needs a look · from metrics",
            r#"<ul class="doubts"><li>March is missing.</li>"#,
            "<pre>SELECT 1</pre>",
            "As of 15 October 2026",
        ] {
            assert!(html.contains(part), "{part}");
        }
    }

    fn tile(answer: Answer, title: String) -> Tile {
        let scoped = ScopedAsk { ask: Ask::Local(title.clone()), title: None, scope: Default::default() };
        let look = TileLook { title: Some(title), ..TileLook::default() };
        Tile { answer: Arc::new(answer), scoped, scope: Default::default(), since: None, look }
    }

    #[test]
    fn a_boards_report_says_once_what_holds_for_several_tiles() {
        let tiles = [("First", "11"), ("Second", "22"), ("Third", "33")].map(|(title, figure)| {
            let mut finding = finding(&[("Sales", MONEY)], &[figure]);
            finding.checks.push(Check::from_faults(CheckName::Sanity, Vec::new(), "In range."));
            finding.notes.push("Without voids.".into());
            finding.notes.extend((title != "Third").then(|| "Without tips.".to_owned()));
            finding.files.push("till.csv".into());
            tile(answer(finding), title.into())
        });
        let html = board_html("Mondays", "", &tiles, &[], Language::English);
        for once in ["$22.00", "Without voids.", "Without tips.", ">Note 1<", "till.csv", "Sanity"] {
            assert_eq!(html.matches(once).count(), 1, "{once}");
        }
        assert_eq!(html.matches(">Notes 1, 2<").count(), 2);
    }

    #[test]
    fn markup_stays_text_wherever_it_comes_from() {
        let markup = || r#""><x-y onload=z>"#.to_owned();
        let rows = [format!("{0}|{0}|1", markup()), format!("{0}|b|2", markup())];
        let columns = [(&*markup(), LABEL), (&*markup(), LABEL), (&*markup(), MONEY)];
        let of_rows = |columns: &[_], rows: &[&str]| {
            let finding = Finding {
                reading: markup(),
                sql: markup(),
                currency: Some(markup()),
                checks: vec![Check::not_run(CheckName::Shape, markup())],
                notes: vec![markup()],
                assumptions: vec![markup()],
                files: vec![markup()],
                ..finding(columns, rows)
            };
            Answer { finding: Some(finding), ..Answer::said(&markup(), Status::Verified, markup()) }
        };
        let answers = [of_rows(&columns, &[&rows[0], &rows[1]]), of_rows(&columns[2..], &["1"])];
        let movements = vec![Delta { label: markup(), figures: markup(), change: markup() }];
        let since = Since { heading: markup(), movements, notes: vec![markup()], is_of_other_days: false };
        let tiles = answers.clone().map(|answer| Tile { since: Some(since.clone()), ..tile(answer, markup()) });
        let html = board_html(&markup(), &markup(), &tiles, &[], Language::English) + &answer_html(&answers[0], None);
        assert!(html.contains("<svg") && html.contains("&lt;x-y") && !html.contains("<x-y"));
    }
}
