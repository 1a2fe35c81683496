//! The choices about a file as a whole: its encoding, its header row and its hidden rows.

use leptos::prelude::*;
use tieout_types::{ENCODINGS, FileRow, Receipt, TableReading};

use super::{attempt, warning};
use crate::browser::grouped;
use crate::widgets::{button, field, select, tick};
use crate::workspace;

const LONGEST_LINE: usize = 80;

pub fn choices(receipt: &Receipt) -> AnyView {
    let hidden = (receipt.hidden_rows > 0).then(|| {
        let (label, read) = (t!("review.leave_out_hidden", count = grouped(receipt.hidden_rows)), reader(receipt));
        let set = move |skips_hidden_rows| read(&|reading| TableReading { skips_hidden_rows, ..reading });
        tick(label, String::new(), receipt.reading.skips_hidden_rows, set)
    });
    view! { <div class="pair">{header(receipt)}{encoding(receipt)}</div>{hidden} }.into_any()
}

/// For names that may be a first row of data.
pub fn header_doubt(receipt: &Receipt) -> Option<AnyView> {
    let place = receipt.reading.header.filter(|_| receipt.is_header_in_doubt)?;
    let names = shortened(receipt.columns.iter().map(|column| column.name.as_str()));
    let answer = |label, rows| {
        let read = reader(receipt);
        button("", label, move || read(&|reading| reading.with_header(place.line, rows)))
    };
    let answers = [answer(t!("review.they_are_names"), place.rows), answer(t!("review.they_are_data"), 0)];
    Some(warning(t!("review.header_in_doubt", table = receipt.table, names), Some(answers.into_any())))
}

fn header(receipt: &Receipt) -> Option<AnyView> {
    let (place, first) = (receipt.reading.header?, receipt.first_rows.first()?);
    let option = |FileRow { line, cells }: &FileRow| {
        let rows = if *line == place.line { place.rows.max(1) } else { 1 };
        ((*line, rows), t!("review.line_of_cells", line, cells = shortened(cells.iter().map(String::as_str))))
    };
    let mut options: Vec<_> = receipt.first_rows.iter().map(option).collect();
    let none = (if place.rows == 0 { place.line } else { first.line }, 0);
    options.push((none, t!("review.no_header")));
    if options.iter().all(|(option, _)| *option != (place.line, place.rows)) {
        let cells = shortened(receipt.columns.iter().map(|column| column.name.as_str()));
        options.push(((place.line, place.rows), t!("review.line_of_cells", line = place.line, cells)));
    }
    let read = reader(receipt);
    let choose = move |(line, rows)| read(&|reading| reading.with_header(line, rows));
    Some(field(t!("review.header_row"), select(options, (place.line, place.rows), choose)))
}

/// A workbook has none to choose.
fn encoding(receipt: &Receipt) -> Option<AnyView> {
    let present = receipt.reading.encoding.clone()?;
    let mut names: Vec<String> = ENCODINGS.map(String::from).into();
    names.extend(Some(present.clone()).filter(|present| !names.contains(present)));
    let (options, read) = (names.into_iter().map(|name| (name.clone(), name)).collect(), reader(receipt));
    let choose = move |name: String| read(&|reading| reading.with_encoding(&name));
    Some(field(t!("review.encoding"), select(options, present, choose)))
}

/// Has the receipt's file read again, in a changed way.
fn reader(receipt: &Receipt) -> impl Fn(&dyn Fn(TableReading) -> TableReading) + use<> {
    let (table, reading) = (receipt.table.clone(), receipt.reading.clone());
    move |change| {
        let (table, reading) = (table.clone(), change(reading.clone()));
        attempt(workspace::change(move |sources| sources.set_reading(&table, reading)));
    }
}

fn shortened<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    let line = cells.take(LONGEST_LINE).collect::<Vec<_>>().join(" · ");
    line.char_indices().nth(LONGEST_LINE).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
