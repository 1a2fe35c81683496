//! What an entry comes to on the data, shown while it is typed.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use tieout_bridge::{plan_sql, quote_name};
use tieout_messages::format_cell;
use tieout_types::definitions::Format;
use tieout_types::names::{split_column, unquote};
use tieout_types::{Catalog, DisplayRole, FailureKind, MetricPlan, Query};

use super::entry::{Entry, Section};
use crate::app::app;
use crate::data::exact_text;
use crate::preferences::{language, worded};
use crate::workspace;

/// So that no query runs for a half-typed word.
const PAUSE_MILLISECONDS: u32 = 250;
const MEMBERS_SHOWN: usize = 6;

pub fn preview(entry: RwSignal<Entry>, outcome: Memo<Result<Catalog, String>>) -> AnyView {
    let (words, round) = (RwSignal::new(String::new()), StoredValue::new(0));
    Effect::new(move || {
        let (outcome, entry) = (outcome.get(), entry.get_untracked());
        *round.write_value() += 1;
        let own_round = round.get_value();
        let is_latest = move || round.try_get_value() == Some(own_round);
        words.set(String::new());
        app().spawn(async move {
            TimeoutFuture::new(PAUSE_MILLISECONDS).await;
            if !is_latest() {
                return;
            }
            let found = match outcome {
                Ok(catalog) => on_the_data(&entry, &catalog).await,
                Err(problems) => Err(problems),
            };
            if is_latest() {
                words.set(found.unwrap_or_else(|problem| problem));
            }
        });
    });
    view! { <p class="note preview" class:good=move || outcome.read().is_ok() role="status">{words}</p> }.into_any()
}

async fn on_the_data(entry: &Entry, catalog: &Catalog) -> Result<String, String> {
    let compile = |plan: MetricPlan| plan_sql(&plan.steps(), catalog, &language());
    let name = entry.written_name();
    let sql = match entry.section {
        Section::Metrics => compile(MetricPlan { metrics: vec![name.clone()], ..MetricPlan::default() })?,
        Section::Dimensions => compile(MetricPlan { by: vec![name.clone()], ..MetricPlan::default() })?,
        Section::Filters => {
            format!(
                "SELECT COUNT(*) FILTER (WHERE {}), COUNT(*) FROM {}",
                entry.text("where"),
                quote_name(&unquote(&entry.text("table")))
            )
        }
        Section::Relationships => {
            match (matches_query(&entry.text("from"), &entry.text("to")), entry.list("from").len()) {
                (Some(sql), 0 | 1) => sql,
                _ => return Ok(String::new()),
            }
        }
        Section::Tables | Section::Saved | Section::General => return Ok(String::new()),
    };
    let _lane = workspace::up_to_date().await;
    let rows = match workspace::worker().query(Query::unaudited(sql, MEMBERS_SHOWN)).await {
        Ok(result) => result.rows,
        // A filter may name a parent's column, which only a metric's query joins in.
        Err(failure) if entry.section == Section::Filters && failure.kind == FailureKind::Refused => {
            return Ok(String::new());
        }
        Err(failure) => return Err(worded(&failure.message)),
    };
    Ok(match (entry.section, rows.rows.first().map(Vec::as_slice)) {
        (Section::Metrics, Some([value])) => {
            let format =
                catalog.definitions.metric(&name).and_then(|(_, metric)| metric.format).unwrap_or(Format::Number);
            let value =
                format_cell(value, DisplayRole::Measure(format), catalog.definitions.currency.as_deref(), language());
            t!("page.definitions.over_all_rows", value)
        }
        (Section::Filters | Section::Relationships, Some([some, all])) => {
            let (some, all) = (exact_text(some), exact_text(all));
            t!("page.definitions.rows_match", some, all)
        }
        _ => {
            let members = rows.rows.iter().filter_map(|row| row.first()).map(exact_text);
            members.chain(rows.truncated.then(|| "…".into())).collect::<Vec<_>>().join(", ")
        }
    })
}

/// Counts the child's rows that have a parent, and all of them.
fn matches_query(from: &str, to: &str) -> Option<String> {
    let in_sql = |column| {
        let (table, column) = split_column(column);
        Some((quote_name(&table?), quote_name(&column)))
    };
    let ((child, from), (parent, to)) = (in_sql(from)?, in_sql(to)?);
    let matched = format!("SELECT COUNT(*) FROM {child} WHERE {from} IN (SELECT {to} FROM {parent})");
    Some(format!("SELECT ({matched}), (SELECT COUNT(*) FROM {child})"))
}
