//! Padding and wrappers that an export puts around its cells, which are no part of their values.

use tieout_types::{Message, message};

use crate::cell;
use crate::grid::{Grid, RawColumn};
use crate::header::SAMPLE_ROWS;

const PADDING: [char; 4] = [' ', '\t', '\u{A0}', '\u{3000}'];

/// Takes them off where a whole column or file has them, and says so. A few cells with spaces stay as they are.
pub fn remove(grid: &mut Grid) -> Option<Message> {
    let rows: Vec<usize> = (0..grid.lines.len()).filter(|&row| !grid.is_lone(row)).take(SAMPLE_ROWS).collect();
    let habits: Vec<Option<Habits>> = grid.columns.iter().map(|column| Habits::of(column, &rows)).collect();
    let filled = || habits.iter().flatten();
    let padded = filled().filter(|habits| habits.mostly_pads).count();
    let file_pads = padded > 1 && padded * 2 >= filled().count();
    let file_wraps = filled().all(|habits| habits.wraps);
    let mut has_changed = false;
    for (column, habits) in grid.columns.iter_mut().zip(&habits) {
        let wraps = habits.as_ref().is_some_and(|habits| habits.wraps);
        let pads = file_pads || habits.as_ref().is_some_and(|habits| habits.always_pads);
        if (wraps || pads) && column.texts.entries().any(|text| bare(text, wraps, pads) != text) {
            column.texts = column.texts.iter().map(|text| bare(text, wraps, pads)).collect();
            // An apostrophe before a minus only keeps a spreadsheet from running it as a formula.
            let is_signed = column.texts.entries().any(|text| text.starts_with('-'));
            column.is_marked_as_text =
                wraps && !is_signed && (!file_wraps || tieout_headers::is_identifier(&column.name));
            has_changed = true;
        }
    }
    has_changed.then(|| message!("import.cells_unwrapped"))
}

fn bare(text: &str, wraps: bool, pads: bool) -> &str {
    let text = if pads { text.trim_matches(PADDING) } else { text };
    let text = cell::unwrapped(text).filter(|_| wraps).unwrap_or(text);
    if pads { text.trim_matches(PADDING) } else { text }
}

struct Habits {
    wraps: bool,
    mostly_pads: bool,
    /// Or pads each cell that is short of one width.
    always_pads: bool,
}

impl Habits {
    /// `None` if these rows are all empty.
    fn of(column: &RawColumn, rows: &[usize]) -> Option<Self> {
        let cells: Vec<&str> = rows.iter().map(|&row| column.texts.get(row)).filter(|text| !text.is_empty()).collect();
        let width = cells.first()?.chars().count();
        let is_most = |count: usize| count * 3 >= cells.len() * 2;
        let values = || cells.iter().filter_map(|text| cell::unwrapped(text.trim_matches(PADDING)));
        let is_padded = |text: &&&str| text.trim_matches(PADDING).len() < text.len();
        let padded = cells.iter().filter(is_padded).count();
        // Some exports wrap only the codes that a spreadsheet would spoil.
        let wraps_codes = || {
            values().next().is_some()
                && values().all(|value| value.contains(|c: char| c.is_ascii_digit()))
                && tieout_headers::is_identifier(&column.name)
        };
        let has_one_width = || padded > 1 && cells.len() > 2 && cells.iter().all(|text| text.chars().count() == width);
        Some(Self {
            wraps: is_most(values().count()) || wraps_codes(),
            mostly_pads: is_most(padded),
            always_pads: (padded == cells.len() && (padded > 1 || cells[0].ends_with('\t'))) || has_one_width(),
        })
    }
}
