//! The source rows behind a figure, and what they come to.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use tieout_messages::format_cell;
use tieout_semantic::{Drill, Tally};
use tieout_types::definitions::Format;
use tieout_types::names::phrase;
use tieout_types::{Answer, Ask, Catalog, DisplayRole, Value};

use super::{Card, Cell, export, is_amount, table};
use crate::app::app;
use crate::ask::answer_aside;
use crate::browser::reveal;
use crate::preferences::language;
use crate::widgets::{Icon, button, icon_button};

const CLOCK_WORDS: [&str; 4] = ["current_date", "current_timestamp", "now(", "today("];

/// The rows of one aggregate. A ratio has several.
#[derive(Clone)]
struct Listing {
    summary: String,
    rows: Arc<Answer>,
}

pub(super) fn sources(card: &Card) -> AnyView {
    let card = card.clone();
    (move || card.opened.get().map(|cell| untrack(|| panel(&card, cell)))).into_any()
}

fn panel(card: &Card, cell: Cell) -> AnyView {
    let (listings, element) = (RwSignal::new(None), NodeRef::<html::Section>::new());
    let (asked, opened, data_version) = (card.clone(), card.opened, card.data_version);
    app().spawn(async move {
        listings.try_set(Some(list_sources(&asked, cell).await));
    });
    Effect::new(move || {
        if let Some(element) = element.get().filter(|_| listings.read().is_some()) {
            request_animation_frame(move || reveal(&element));
        }
    });
    let body = move || match listings.get() {
        None => view! { <p class="hint">{t!("page.answer.finding_rows")}</p> }.into_any(),
        Some(Err(reason)) => view! { <p class="note warn" role="status">{reason}</p> }.into_any(),
        Some(Ok(all)) => {
            untrack(|| all.into_iter().map(|one| listing(one, data_version)).collect::<Vec<_>>().into_any())
        }
    };
    let title = title(card, cell);
    view! {
        <section class="sources stack" node_ref=element>
            <div class="sources-head">
                <h3>{title}</h3>
                {icon_button(Icon::Close, t!("page.answer.close_rows"), move || opened.set(None))}
            </div>
            {body}
        </section>
    }
    .into_any()
}

fn title(card: &Card, (row, column): Cell) -> String {
    let columns = card.finding().columns.iter().enumerate();
    let names = columns.filter(|(_, it)| !is_amount(it.role)).map(|(name, _)| table::text_of(card, (row, name)));
    let place = names.chain([card.finding().columns[column].label.clone()]).collect::<Vec<_>>().join(" · ");
    let figure = table::text_of(card, (row, column));
    t!("page.answer.rows_behind", figure, place)
}

fn listing(Listing { summary, rows }: Listing, data_version: u64) -> AnyView {
    let card = Card::new(rows, data_version);
    let table = (!card.finding().rows.rows.is_empty()).then(|| table::table(&card));
    let download = button("quiet", t!("page.answer.download_rows"), move || export::download_csv(&card));
    view! { <div class="sources-head"><p role="status">{summary}</p>{download}</div>{table} }.into_any()
}

async fn list_sources(card: &Card, (row, column): Cell) -> Result<Vec<Listing>, String> {
    let finding = card.finding();
    let (Some(plan), Some(description)) = (&finding.plan, app().description.get_untracked()) else {
        return Ok(Vec::new());
    };
    is_current(card)?;
    let catalog = Catalog { as_of: finding.as_of, ..description.catalog.clone() };
    let drills = tieout_bridge::drill(plan, &catalog, &finding.rows.rows[row], &column)
        .map_err(|fault| tieout_messages::words(&fault, card.answer.language))?;
    let reads_the_clock = |drill: &Drill| CLOCK_WORDS.iter().any(|word| drill.sql.to_lowercase().contains(word));
    if finding.as_of != description.catalog.as_of && drills.iter().any(reads_the_clock) {
        return Err(t!("page.answer.figure_depends_todays_date"));
    }
    let mut listings = Vec::new();
    for drill in drills {
        let format = catalog.definitions.metric(&drill.metric).and_then(|(_, metric)| metric.format);
        listings.push(list_rows(&drill, DisplayRole::Measure(format.unwrap_or(Format::Number))).await?);
    }
    is_current(card).map(|()| listings)
}

fn is_current(card: &Card) -> Result<(), String> {
    match app().record.read_untracked().data_version == card.data_version {
        true => Ok(()),
        false => Err(t!("page.answer.data_has_changed_since")),
    }
}

/// The total is a query of its own over the listing, so it holds even where only the first rows are shown.
async fn list_rows(drill: &Drill, role: DisplayRole) -> Result<Listing, String> {
    let name = phrase(&drill.metric);
    let name = if drill.earlier { t!("page.answer.earlier_period", name) } else { name };
    let mut rows = run(&name, drill.sql.clone()).await?;
    let Some(finding) = &mut rows.finding else { return Err(rows.sentence.to_string()) };
    let part = tieout_bridge::quote_name(finding.rows.columns.last().map_or("", |column| &column.name));
    let total = match drill.tally {
        Tally::Sum => format!("coalesce(sum({part}), 0)"),
        Tally::Mean => format!("avg({part})"),
        Tally::Count | Tally::Other => "NULL".to_owned(),
    };
    let totals =
        run(&name, format!("SELECT count(*) AS listed, {total} AS total FROM ({}) AS listing", drill.sql)).await?;
    let Some([count, total]) = totals.finding.as_ref().and_then(|it| it.rows.rows.first()).map(Vec::as_slice) else {
        return Err(totals.sentence.to_string());
    };
    if let (Tally::Sum | Tally::Mean, Some(part)) = (drill.tally, finding.columns.last_mut()) {
        part.role = role;
    }
    let show = |value: &Value, role| format_cell(value, role, finding.currency.as_deref(), language());
    let noun = if *count == Value::Integer(1) { "row" } else { "rows" };
    let (count, total) = (show(count, DisplayRole::Measure(Format::Integer)), show(total, role));
    let mut summary = match drill.tally {
        Tally::Sum => t!("page.answer.count_noun_total_total", count, noun, total, name),
        Tally::Mean => t!("page.answer.count_noun_mean_total", count, noun, total, name),
        Tally::Count => t!("page.answer.each_counted_once", count, noun, name),
        Tally::Other => t!("page.answer.count_noun_under_name", count, noun, name),
    };
    if finding.rows.truncated {
        let shown = crate::browser::grouped(finding.rows.rows.len());
        summary += &t!("page.answer.first_listed", shown);
    }
    Ok(Listing { summary, rows: Arc::new(rows) })
}

async fn run(title: &str, sql: String) -> Result<Answer, String> {
    answer_aside(Ask::Sql { question: title.to_owned(), sql }).await.ok_or_else(String::new)
}
