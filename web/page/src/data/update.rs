//! Next week's export: a file that looks like a loaded table is offered as its replacement or as more rows.

use std::collections::HashMap;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use leptos::prelude::*;
use tieout_catalog::same_name;
use tieout_protocol::{Failure, Merge, Placement, Recognition, Request, Response, SourceFile};
use web_sys::File;

use crate::app::app;
use crate::widgets::{button, dialog};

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
pub async fn place(file: &File, batch: &mut Batch) -> Result<Option<Vec<Placement>>, Failure> {
    let description = app().description.get_untracked();
    let had: Vec<&String> = description.iter().flat_map(|it| &it.receipts).map(|receipt| &receipt.table).collect();
    if had.is_empty() && batch.tables.is_empty() {
        return Ok(Some(Vec::new()));
    }
    let request = Request::Recognise(SourceFile { name: file.name(), bytes: Vec::new() });
    let Response::Recognised(recognitions) = app().engine.send_with_file(request, Some(file)).await? else {
        return Ok(None);
    };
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
            true => t!("Parts of one table?", "是同一张表的几个部分吗？"),
            false => t!("A newer export?", "是更新的导出文件吗？"),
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
        let hint = t!("Only the new file's rows count.", "只保留新文件的行。");
        choices.push(choice("primary", t!("Replace", "替换"), hint, table, Merge::Replace));
    }
    if !key.is_empty() {
        let columns = key.join(", ");
        let hint = t!(
            "Rows with the same {columns} count once, and the newer wins.",
            "{columns} 相同的行只计一次，以新的为准。"
        );
        choices.push(choice("", t!("Append", "追加"), hint, table, Merge::Append { key: key.clone() }));
    }
    let hint = t!("A row that is in both files counts twice.", "两个文件中都有的行会计两次。");
    choices.push(choice("", t!("Append every row", "追加所有行"), hint, table, Merge::Append { key: Vec::new() }));
    let hint = t!("It becomes the table {free_name}.", "它将成为表 {free_name}。");
    choices.push(choice("", t!("Keep both", "两者都保留"), hint, free_name, Merge::Replace));

    let (added, missing) = (recognition.added_columns.join(", "), recognition.missing_columns.join(", "));
    let changes = [
        (!added.is_empty()).then(|| t!("New columns: {added}.", "新增的列：{added}。")),
        (!missing.is_empty()).then(|| t!("Missing columns: {missing}.", "缺少的列：{missing}。")),
    ];
    let changes = changes.into_iter().flatten().map(|change| super::warning(change, None)).collect_view();
    view! { <p>{t!("{file} looks like the table {table}.", "{file} 看起来是表 {table}。")}</p> {changes} {choices} }
        .into_any()
}
