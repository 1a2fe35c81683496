//! The source rows behind a figure, and what they come to.

use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use tieout_analyst::{Answer, Ask, Role, format_cell};
use tieout_catalog::definitions::Format;
use tieout_catalog::names::phrase;
use tieout_catalog::{Catalog, Value};
use tieout_metrics::{Drill, Tally};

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
        None => view! { <p class="hint">{t!("Finding the rows…", "正在查找明细…")}</p> }.into_any(),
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
                {icon_button(Icon::Close, t!("Close the rows", "关闭明细"), move || opened.set(None))}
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
    t!("The rows behind {figure} ({place})", "{figure} 背后的明细（{place}）")
}

fn listing(Listing { summary, rows }: Listing, data_version: u64) -> AnyView {
    let card = Card::new(rows, data_version);
    let table = (!card.finding().rows.rows.is_empty()).then(|| table::table(&card));
    let download = button("quiet", t!("Download the rows", "下载明细"), move || export::download_csv(&card));
    view! { <div class="sources-head"><p role="status">{summary}</p>{download}</div>{table} }.into_any()
}

async fn list_sources(card: &Card, (row, column): Cell) -> Result<Vec<Listing>, String> {
    let finding = card.finding();
    let (Some(plan), Some(description)) = (&finding.plan, app().description.get_untracked()) else {
        return Ok(Vec::new());
    };
    is_current(card)?;
    let catalog = Catalog { as_of: finding.as_of, ..description.catalog.clone() };
    let drills = tieout_bridge::drill(plan, &catalog, &finding.rows.rows[row], &column)?;
    let reads_the_clock = |drill: &Drill| CLOCK_WORDS.iter().any(|word| drill.sql.to_lowercase().contains(word));
    if finding.as_of != description.catalog.as_of && drills.iter().any(reads_the_clock) {
        return Err(t!(
            "This figure depends on today's date, and it is from another day. Ask again first.",
            "这个数字取决于当天日期，而此回答不是今天给出的。请先重新提问。"
        ));
    }
    let mut listings = Vec::new();
    for drill in drills {
        let format = catalog.definitions.metric(&drill.metric).and_then(|(_, metric)| metric.format);
        listings.push(list_rows(&drill, Role::Measure(format.unwrap_or(Format::Number))).await?);
    }
    is_current(card).map(|()| listings)
}

fn is_current(card: &Card) -> Result<(), String> {
    match app().record.read_untracked().data_version == card.data_version {
        true => Ok(()),
        false => Err(t!(
            "The data has changed since this answer, so its rows would not add up to it. Ask again first.",
            "此回答之后数据已有变化，明细会与它对不上。请先重新提问。"
        )),
    }
}

/// The total is a query of its own over the listing, so it holds even where only the first rows are shown.
async fn list_rows(drill: &Drill, role: Role) -> Result<Listing, String> {
    let name = phrase(&drill.metric);
    let name = if drill.earlier { t!("{name}, earlier period", "{name}（对比期间）") } else { name };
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
    let (count, total) = (show(count, Role::Measure(Format::Integer)), show(total, role));
    let mut summary = match drill.tally {
        Tally::Sum => t!("{count} {noun} with a total of {total} in {name}.", "{count} 行，{name}合计 {total}。"),
        Tally::Mean => t!("{count} {noun} with a mean of {total} in {name}.", "{count} 行，{name}为 {total}。"),
        Tally::Count => t!("{count} {noun}, each counted once in {name}.", "{count} 行，每行在{name}中计一次。"),
        Tally::Other => t!("{count} {noun} under {name}.", "{name}由 {count} 行算出。"),
    };
    if finding.rows.truncated {
        let shown = crate::browser::grouped(finding.rows.rows.len());
        summary += &t!(" The first {shown} are listed.", "仅列出前 {shown} 行。");
    }
    Ok(Listing { summary, rows: Arc::new(rows) })
}

async fn run(title: &str, sql: String) -> Result<Answer, String> {
    answer_aside(Ask::Sql { question: title.to_owned(), sql }).await.ok_or_else(String::new)
}
