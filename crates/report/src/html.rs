//! The standalone report: one HTML file that runs no script and fetches nothing.

use html_escape::encode_text;
use tieout_messages::{format_cell, label, say};
use tieout_types::{Answer, DisplayRole, Finding, Language};

use crate::{Chart, Since, check_outcome, check_title, figures, route_title, status_title};

const STYLE: &str = concat!(include_str!("report.css"), include_str!("chart.css"));
/// With no script to redraw it, a chart is there twice, and the styles show the one that fits.
const CHART_WIDTHS: [(&str, u32); 2] = [("wide", 700), ("narrow", 340)];
const MOST_ROWS: usize = 1_000;

pub struct ReportEntry<'a> {
    pub answer: &'a Answer,
    pub since: Option<&'a Since>,
}

/// A part of a report whose sentences and cells are worded already.
pub struct ReportSection {
    pub heading: String,
    pub sentences: Vec<String>,
    /// Each is a heading, and whether it is aligned to the right.
    pub columns: Vec<(String, bool)>,
    pub rows: Vec<Vec<String>>,
}

pub fn answer_html(answer: &Answer) -> String {
    let body = wrap("article", &(result(&ReportEntry { answer, since: None }) + &working(answer)));
    document(&answer.question, &body, answer.finding.as_ref(), answer.language)
}

/// All the answers come first, and their checks and SQL after, for whoever wants them.
pub fn report_html(title: &str, entries: &[ReportEntry], language: Language) -> String {
    let article = |entry: &ReportEntry, part: String| wrap("article", &section("h2", &entry.answer.question, &part));
    let results: String = entries.iter().map(|entry| article(entry, result(entry))).collect();
    let workings: String = entries.iter().map(|entry| article(entry, working(entry.answer))).collect();
    let appendix = section("h1", label!(language, "report.how_these_worked_out"), &workings);
    let body = results + &wrap(r#"section class="appendix""#, &appendix);
    document(title, &body, entries.iter().find_map(|entry| entry.answer.finding.as_ref()), language)
}

pub fn sections_html(title: &str, sentence: &str, sections: &[ReportSection], language: Language) -> String {
    let article = |part: &ReportSection| {
        let rows = if part.rows.is_empty() { String::new() } else { grid(&part.columns, &part.rows) };
        wrap("article", &section("h2", &part.heading, &(rows + &list("aside", &part.sentences))))
    };
    let body = wrap("article", &tag(r#"p class="sentence""#, sentence));
    document(title, &(body + &sections.iter().map(article).collect::<String>()), None, language)
}

fn document(title: &str, body: &str, finding: Option<&Finding>, language: Language) -> String {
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
<header><h1>{title}</h1><p>{as_of}{maker}</p></header>
<main>
{body}</main>
</body>
</html>
"#,
        code = language.tag(),
        title = encode_text(title),
        as_of = as_of.map(|date| date.to_string()).unwrap_or_default(),
        maker = label!(language, "report.made_tieout"),
    )
}

fn result(ReportEntry { answer, since }: &ReportEntry) -> String {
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
    let chart = Chart::of(finding, language);
    let charts = CHART_WIDTHS
        .iter()
        .filter_map(|(class, width)| Some(format!(r#"<div class="{class}">{}</div>"#, chart.as_ref()?.html(*width))));
    let table = if figures.is_empty() && !finding.is_empty() { table(finding, language) } else { String::new() };
    [
        figures,
        sentence,
        format!(r#"<p class="reading"><span class="badge {status}">{badge} · {route}</span> {reading}</p>"#),
        list("doubts", doubts),
        since.map(change).unwrap_or_default(),
        charts.collect(),
        table,
        list("aside", &finding.notes),
    ]
    .concat()
}

fn working(Answer { finding, language, .. }: &Answer) -> String {
    let Some(finding) = finding else { return String::new() };
    [
        (label!(*language, "report.models_assumptions"), list("aside", &finding.assumptions)),
        (label!(*language, "report.checks"), checks(finding, *language)),
        ("SQL", tag("pre", &finding.sql)),
        (label!(*language, "report.files"), tag(r#"p class="aside""#, &finding.files.join(", "))),
    ]
    .map(|(title, markup)| wrap("section", &section("h3", title, &markup)))
    .concat()
}

fn big_numbers(finding: &Finding, language: Language) -> String {
    let figures = figures(finding, language).into_iter();
    let figures = figures.map(|figure| format!("<div>{}{}</div>", tag("dt", &figure.label), tag("dd", &figure.text)));
    wrap(r#"dl class="figures""#, &figures.collect::<String>())
}

fn change(since: &Since) -> String {
    let rows = since.movements.iter().map(|movement| {
        let [figures, change] = [&movement.figures, &movement.change].map(|text| amount("td", text));
        format!("<tr>{}{figures}{change}</tr>", wrap_always("td", &encode_text(&movement.label)))
    });
    let notes: String = since.notes.iter().map(|note| tag(r#"p class="aside""#, note)).collect();
    let movements = wrap("table", &rows.collect::<String>());
    format!(r#"<section class="since">{}{movements}{notes}</section>"#, tag("h3", &since.heading))
}

fn table(finding: &Finding, language: Language) -> String {
    let is_figure = |role| matches!(role, DisplayRole::Measure(_) | DisplayRole::Change(_));
    let columns: Vec<_> = finding.columns.iter().map(|column| (column.label.clone(), is_figure(column.role))).collect();
    let rows = finding.rows.rows.iter().take(MOST_ROWS).map(|row| {
        let cells = row.iter().zip(&finding.columns);
        cells.map(|(value, column)| format_cell(value, column.role, finding.currency.as_deref(), language)).collect()
    });
    let all = finding.rows.rows.len();
    let cut = (all > MOST_ROWS).then(|| say!(language, "report.first_rows", MOST_ROWS, all));
    grid(&columns, &rows.collect::<Vec<_>>()) + &tag(r#"p class="aside""#, &cut.unwrap_or_default())
}

fn grid(columns: &[(String, bool)], rows: &[Vec<String>]) -> String {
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

fn checks(finding: &Finding, language: Language) -> String {
    let checks = finding.checks.iter().map(|check| {
        let (class, mark, outcome) = check_outcome(check, language);
        let (title, detail) = (check_title(check.name, language), encode_text(&check.detail));
        format!(
            r#"<li class="{class}"><span role="img" aria-label="{outcome}">{mark}</span> <b>{title}</b> {detail}</li>"#
        )
    });
    wrap(r#"ul class="checks""#, &checks.collect::<String>())
}

fn list<'a>(class: &str, items: impl IntoIterator<Item = &'a String>) -> String {
    wrap(&format!(r#"ul class="{class}""#), &items.into_iter().map(|item| tag("li", item)).collect::<String>())
}

/// Markup under a heading, or nothing when there is none.
fn section(heading: &str, title: &str, markup: &str) -> String {
    if markup.is_empty() { String::new() } else { tag(heading, title) + markup }
}

fn amount(name: &str, text: &str) -> String {
    wrap_always(&format!(r#"{name} class="amount""#), &encode_text(text))
}

/// An element around text, or nothing when there is no text.
fn tag(opening: &str, text: &str) -> String {
    wrap(opening, &encode_text(text))
}

fn wrap(opening: &str, markup: &str) -> String {
    if markup.is_empty() { String::new() } else { wrap_always(opening, markup) }
}

fn wrap_always(opening: &str, markup: &str) -> String {
    format!("<{opening}>{markup}</{}>", opening.split(' ').next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use tieout_types::Status;
    use tieout_types::{Check, CheckName};

    use super::*;
    use crate::Delta;
    use crate::fixture::{LABEL, MONEY, answer, finding};

    #[test]
    fn a_report_has_the_chart_the_rows_the_doubts_and_the_sql() {
        let mut finding = finding(&[("Shop", LABEL), ("Sales", MONEY)], &["North|1200", "South|5"]);
        finding.checks.push(Check::from_faults(CheckName::Coverage, vec!["March is missing.".into()], ""));
        let html = answer_html(&Answer { status: Status::Unverified, ..answer(finding) });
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
        let since = Since { heading: markup(), movements, notes: vec![markup()] };
        let entries = answers.each_ref().map(|answer| ReportEntry { answer, since: Some(&since) });
        let html = report_html(&markup(), &entries, Language::English);
        assert!(html.contains("<svg") && html.contains("&lt;x-y") && !html.contains("<x-y"));
    }
}
