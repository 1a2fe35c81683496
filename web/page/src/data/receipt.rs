//! One table's receipt: its rows, its columns and their types.

use leptos::prelude::*;
use tieout_bridge::quote_name;
use tieout_catalog::definitions::ReadChoice;
use tieout_catalog::names::{unquote, written};
use tieout_catalog::{DataType, same_name};
use tieout_protocol::{ColumnChoice, ColumnReceipt, Description, Failure, Query, Receipt};

use super::{attempt, exact_text, grid, warning};
use crate::app::app;
use crate::browser::{blob, download, grouped};
use crate::definitions;
use crate::widgets::{button, select};
use crate::workspace::{self, Step};

const EXAMPLE_ROWS: usize = 3;

pub fn card(receipt: &Receipt, description: &Description) -> AnyView {
    let Receipt { table, file, .. } = receipt;
    let is_allowed = description.catalog.schema.table(table).is_some();
    let [read, kept, aside] =
        [receipt.rows_kept + receipt.rows_set_aside, receipt.rows_kept, receipt.rows_set_aside].map(grouped);
    let on_table = |class, label, action: fn(String)| {
        let table = table.clone();
        button(class, label, move || action(table.clone()))
    };
    let denied = (!is_allowed).then(|| {
        let add = on_table("", t!("Add it to the definitions", "加入定义"), |table| {
            attempt(definitions::add_table(table))
        });
        warning(
            t!(
                "The definitions do not list this table, so it cannot be asked about.",
                "定义中没有这张表，因此无法对其提问。"
            ),
            Some(add),
        )
    });
    let kept_total = receipt.doubtful_total.map(|line| {
 warning(t!("Line {line} looks like a total but is not the sum of the other rows, so it was kept and is counted. If it is a total, delete it from the file.", "第 {line} 行像是合计行，但与其他行之和不符，因此被保留并计入。如果它确是合计行，请从文件中删除。"), None)
});
    let second_table = receipt.second_table.clone().map(|cause| super::warning(cause, None));
    let notes = receipt.notes.iter().map(|note| view! { <p class="hint">{note.clone()}</p> }).collect_view();
    view! {
        <section class="card stack" aria-label=table.clone()>
            <div class="row spread">
                <h2>{table.clone()}</h2>
                <div class="row">
                    {is_allowed.then(|| on_table("quiet", t!("Download CSV", "下载 CSV"), |table| attempt(save_as_csv(table))))}
                    {on_table("quiet danger", t!("Remove", "移除"), remove)}
                </div>
            </div>
            <p class="muted">
                {t!("{file}: {read} rows read = {kept} kept + {aside} set aside", "{file}：读取 {read} 行 = 保留 {kept} 行 + 搁置 {aside} 行")}
            </p>
            {denied} {doubts(receipt, description)} {kept_total} {second_table} {notes} {set_aside(receipt)} {columns(receipt, description)}
        </section>
    }
    .into_any()
}

/// Each column whose reading is open, with the ways to settle it.
pub fn doubts(receipt: &Receipt, description: &Description) -> Vec<AnyView> {
    let allowed = description.catalog.schema.table(&receipt.table);
    let ask = |column: &ColumnReceipt| {
        let doubt =
            column.doubt.as_ref().filter(|_| allowed.is_some_and(|table| table.column(&column.name).is_some()))?;
        let choice = |(label, read): &(String, ReadChoice)| {
            let choice = ColumnChoice { table: receipt.table.clone(), column: column.name.clone(), read: read.clone() };
            button("", label.clone(), move || attempt(choose(choice.clone())))
        };
        let choices = doubt.choices.iter().map(choice).collect_view().into_any();
        Some(warning(format!("{}: {}", receipt.table, doubt.problem), Some(choices)))
    };
    receipt.columns.iter().filter_map(ask).collect()
}

fn set_aside(receipt: &Receipt) -> Option<AnyView> {
    let (shown, table) = (receipt.set_aside.len(), &receipt.table);
    let summary = if shown < receipt.rows_set_aside {
        t!("{shown} of the rows set aside", "搁置的行（其中 {shown} 行）")
    } else {
        t!("Rows set aside", "搁置的行")
    };
    let rows = receipt.set_aside.iter().map(|row| {
        [row.line.to_string(), row.reason.clone(), row.cells.join("  ")].into_iter().map(IntoAny::into_any).collect()
    });
    let headings = vec![t!("Line", "行号"), t!("Why", "原因"), t!("Cells", "内容")];
    let rows = grid(t!("Rows set aside from {table}", "{table} 中搁置的行"), headings, rows.collect());
    (shown > 0).then(|| view! { <details><summary>{summary}</summary>{rows}</details> }.into_any())
}

fn columns(receipt: &Receipt, description: &Description) -> AnyView {
    let table = &receipt.table;
    let allowed = description.catalog.schema.table(table);
    let is_readable = |column: &&ColumnReceipt| {
        column.doubt.is_none() && allowed.is_some_and(|table| table.column(&column.name).is_some())
    };
    let readable: Vec<String> = receipt.columns.iter().filter(is_readable).map(|column| column.name.clone()).collect();
    let examples = examples(table, &readable);
    let row = |column: &ColumnReceipt| {
        let place = readable.iter().position(|name| *name == column.name);
        let example = move || place.and_then(|place| examples.read().get(place).cloned());
        let count = |count| if count == 0 { String::new() } else { grouped(count) }.into_any();
        let example = view! { <span class="examples muted">{example}</span> }.into_any();
        vec![
            column.name.clone().into_any(),
            type_picker(table, column),
            count(column.empty_cells),
            count(column.unreadable_cells),
            example,
        ]
    };
    let headings = vec![
        t!("Column", "列"),
        t!("Type", "类型"),
        t!("Empty", "空值"),
        t!("Unreadable", "无法读取"),
        t!("First values", "前几个值"),
    ];
    grid(t!("Columns of {table}", "{table} 的列"), headings, receipt.columns.iter().map(row).collect())
}

/// For each of the columns, its first values in a line.
fn examples(table: &str, columns: &[String]) -> RwSignal<Vec<String>> {
    let examples = RwSignal::new(Vec::new());
    let list: Vec<String> = columns.iter().map(|column| quote_name(column)).collect();
    let query = Query::unaudited(
        format!("SELECT {} FROM {} LIMIT {EXAMPLE_ROWS}", list.join(", "), quote_name(table)),
        EXAMPLE_ROWS,
    );
    app().spawn(async move {
        let _lane = workspace::up_to_date().await;
        let rows = workspace::worker().query(query).await.map(|result| result.rows.rows).unwrap_or_default();
        let line = |place| rows.iter().map(|row: &Vec<_>| exact_text(&row[place])).collect::<Vec<_>>().join(" · ");
        examples.try_set((0..list.len()).map(line).collect());
    });
    examples
}

fn type_picker(table: &str, column: &ColumnReceipt) -> AnyView {
    let read = |data_type, format: &str| ReadChoice { data_type, format: (!format.is_empty()).then(|| format.into()) };
    let dates = if column.data_type == DataType::Timestamp { DataType::Timestamp } else { DataType::Date };
    let options = vec![
        (read(DataType::Text, ""), t!("Text", "文本")),
        (read(DataType::Integer, ""), t!("Whole number", "整数")),
        (read(DataType::Number, ""), t!("Number", "数字")),
        (read(DataType::Number, "1,234.5"), t!("Number as 1,234.5", "数字（1,234.5）")),
        (read(DataType::Number, "1.234,5"), t!("Number as 1.234,5", "数字（1.234,5）")),
        (read(DataType::Date, ""), t!("Date", "日期")),
        (read(DataType::Timestamp, ""), t!("Date and time", "日期和时间")),
        (read(dates, "%d/%m/%Y"), t!("Date, day first", "日期（日在前）")),
        (read(dates, "%m/%d/%Y"), t!("Date, month first", "日期（月在前）")),
        (read(DataType::Boolean, ""), t!("True or false", "是或否")),
    ];
    let (table, name) = (table.to_owned(), column.name.clone());
    let label = t!("Type of {name}", "{name} 的类型");
    let picked = move |read| attempt(choose(ColumnChoice { table: table.clone(), column: name.clone(), read }));
    view! { <label><span class="unseen">{label}</span>{select(options, read(column.data_type, ""), picked)}</label> }
        .into_any()
}

/// Into the definitions if they list the table, and otherwise beside them, so that choosing accepts no draft.
async fn choose(choice: ColumnChoice) -> Result<(), Failure> {
    let catalog = app().description.get_untracked().map(|description| description.catalog.clone());
    if catalog.is_some_and(|catalog| !catalog.drafted && catalog.definitions.table(&choice.table).is_some()) {
        return definitions::amend(move |definitions| {
            let mut tables = definitions.tables.iter_mut().flatten();
            if let Some((_, table)) = tables.find(|(name, _)| same_name(&unquote(name), &choice.table)) {
                table.read.retain(|column, _| !same_name(&unquote(column), &choice.column));
                table.read.insert(written(&choice.column), choice.read);
            }
        })
        .await;
    }
    workspace::change(move |sources| {
        sources.choices.retain(|earlier| (&earlier.table, &earlier.column) != (&choice.table, &choice.column));
        sources.choices.push(choice);
    })
    .await
}

async fn save_as_csv(table: String) -> Result<(), Failure> {
    let _lane = workspace::up_to_date().await;
    let csv = workspace::worker().download(table.clone()).await?;
    download(&format!("{table}.csv"), &blob(csv.as_bytes(), "text/csv"));
    Ok(())
}

fn remove(table: String) {
    let question = t!(
        "Remove {table} from this workspace? Your own file is not touched.",
        "从此工作区移除 {table}？你的原文件不受影响。"
    );
    if window().confirm_with_message(&question).unwrap_or(false) {
        attempt(workspace::change(|sources| sources.steps.push(Step::Remove(table))));
    }
}
