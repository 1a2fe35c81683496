//! Next week's export: a file that looks like a loaded table is offered as its replacement or as more rows.

use std::collections::HashMap;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use leptos::prelude::*;
use tieout_types::{Failure, Merge, Placement, Recognition, same_name};
use web_sys::File;

use crate::app::app;
use crate::widgets::{button, dialog};
use crate::workspace::Transaction;

/// A question that waits for the user. Dropping it answers "cancel".
#[derive(Clone)]
pub struct Offer {
    file: String,
    recognition: Recognition,
    /// The table is from the same drop, so its rows are wanted too.
    came_together: bool,
    /// The name that it would have as a table of its own.
    free_name: String,
    reply: UnboundedSender<(String, Merge)>,
}

/// The tables that earlier files of one drop made, and how the user chose to add to each.
#[derive(Default)]
pub struct Batch {
    pub tables: Vec<String>,
    merges: HashMap<String, Merge>,
}

/// Asks where the file's tables go, if they look like any that the workspace had, or have just the columns of one
/// that came in the same drop. `None` when the user cancels.
pub async fn place(
    transaction: &mut Transaction,
    file: &File,
    batch: &mut Batch,
) -> Result<Option<Vec<Placement>>, Failure> {
    let description = app().description.get_untracked();
    let had: Vec<&String> = description.iter().flat_map(|it| &it.receipts).map(|receipt| &receipt.table).collect();
    if had.is_empty() && batch.tables.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let recognitions = transaction.recognise(file).await?;
    let is_loaded = |name: &str| had.iter().copied().chain(&batch.tables).any(|table| same_name(table, name));
    let mut placements = Vec::new();
    for recognition in recognitions {
        let Recognition { incoming, table, added_columns, missing_columns, .. } = recognition.clone();
        let came_together = !had.iter().any(|old| same_name(old, &table));
        if came_together && !(is_loaded(&table) && added_columns.is_empty() && missing_columns.is_empty()) {
            continue;
        }
        if let Some(merge) = batch.merges.get(&table) {
            placements.push(Placement { incoming, merge: merge.clone(), table });
            continue;
        }
        let mut names = std::iter::once(incoming.clone()).chain((2..).map(|copy| format!("{incoming}_{copy}")));
        let free_name = names.find(|name| !is_loaded(name)).unwrap_or_default();
        let (reply, mut replies) = unbounded();
        let _withdraw = Withdraw;
        app().offer.set(Some(Offer { file: file.name(), recognition, came_together, free_name, reply }));
        let Some((table, merge)) = replies.next().await else { return Ok(None) };
        if came_together && merge != Merge::Replace {
            batch.merges.insert(table.clone(), merge.clone());
        }
        placements.push(Placement { incoming, table, merge });
    }
    Ok(Some(placements))
}

/// Takes the question away however the wait for its answer ends.
struct Withdraw;

impl Drop for Withdraw {
    fn drop(&mut self) {
        app().offer.set(None);
    }
}

pub fn update_dialog() -> AnyView {
    let draw = || {
        let offer = app().offer.get()?;
        let (open, reply) = (RwSignal::new(true), offer.reply.clone());
        Effect::new(move || {
            if !open.get() {
                reply.close_channel();
            }
        });
        let title = match offer.came_together {
            true => t!("page.data.parts_one_table"),
            false => t!("page.data.newer_export"),
        };
        Some(dialog(title, open, move || choices(&offer)))
    };
    draw.into_any()
}

fn choices(Offer { file, recognition, came_together, free_name, reply }: &Offer) -> AnyView {
    let Recognition { table, key, .. } = recognition;
    let choice = |class, label, hint: String, table: &String, merge| {
        let (reply, answer) = (reply.clone(), (table.clone(), merge));
        let pick = button(class, label, move || drop(reply.unbounded_send(answer.clone())));
        view! { <div class="option">{pick}<span class="hint">{hint}</span></div> }.into_any()
    };
    let mut choices = Vec::new();
    if !came_together {
        let hint = t!("page.data.only_new_files_rows");
        choices.push(choice("primary", t!("page.data.replace"), hint, table, Merge::Replace));
    }
    if !key.is_empty() {
        let columns = key.join(", ");
        let hint = t!("page.data.rows_same_count_once", columns);
        choices.push(choice("", t!("page.data.append"), hint, table, Merge::Append { key: key.clone() }));
    }
    let hint = t!("page.data.row_both_files_counts");
    choices.push(choice("", t!("page.data.append_every_row"), hint, table, Merge::Append { key: Vec::new() }));
    let hint = t!("page.data.becomes_table", free_name);
    choices.push(choice("", t!("page.data.keep_both"), hint, free_name, Merge::Replace));

    let (added, missing) = (recognition.added_columns.join(", "), recognition.missing_columns.join(", "));
    let changes = [
        (!added.is_empty()).then(|| t!("page.data.new_columns", added)),
        (!missing.is_empty()).then(|| t!("page.data.missing_columns", missing)),
    ];
    let changes = changes.into_iter().flatten().map(|change| super::warning(change, None)).collect_view();
    view! { <p>{t!("page.data.looks_like_table", file, table)}</p> {changes} {choices} }.into_any()
}
