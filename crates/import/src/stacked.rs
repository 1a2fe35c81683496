//! Several tables, one under another, in a file or on a sheet. Each becomes a table of its own.

use std::ops::Range;

use tieout_types::{Caution, HeaderPlace, TableReading, message};

use crate::ImportError;
use crate::sheet::Sheet;

/// Each cut reads the lines again.
const MOST_CUTS: usize = 15;
const MOST_TITLE_RECORDS: usize = 2;
pub const ALL_LINES: Range<usize> = 1..usize::MAX;

/// Reads one table from these lines.
type ReadLines<'a> = dyn FnMut(Range<usize>, &TableReading) -> Result<Sheet, ImportError> + 'a;

/// Takes at least one reading. Stored ones say where the tables start.
pub fn read(readings: &[TableReading], read_lines: &mut ReadLines) -> Result<Vec<Sheet>, ImportError> {
    let given = &readings[0];
    let mut sheets = if given.first_line.is_some() || !given.columns.is_empty() || given.is_from_first_release {
        let start = |place: usize| readings.get(place).and_then(|reading| reading.first_line);
        let lines = |place: usize| start(place).unwrap_or(ALL_LINES.start)..start(place + 1).unwrap_or(ALL_LINES.end);
        let stored = readings.iter().enumerate().map(|(place, reading)| read_lines(lines(place), reading));
        stored.collect::<Result<_, _>>()?
    } else {
        let mut cuts_left = MOST_CUTS;
        cut(ALL_LINES, given, read_lines, &mut cuts_left)?
    };
    let count = sheets.len();
    for (place, sheet) in (1..).zip(&mut sheets).filter(|_| count > 1) {
        sheet.grid.is_above_table = place < count;
        let message = message!("import.one_of_stacked", place, count);
        sheet.cautions.push(Caution { column: None, message, needs_look: false });
    }
    Ok(sheets)
}

/// The first takes the name, and the others a number after it.
pub fn named(name: &str, mut sheets: Vec<Sheet>) -> Vec<Sheet> {
    for (place, sheet) in (1..).zip(&mut sheets) {
        sheet.name = if place == 1 { name.to_owned() } else { format!("{name}_{place}") };
    }
    sheets
}

fn cut(
    lines: Range<usize>,
    given: &TableReading,
    read_lines: &mut ReadLines,
    cuts_left: &mut usize,
) -> Result<Vec<Sheet>, ImportError> {
    let line = match read_lines(lines.clone(), given) {
        Ok(sheet) => match sheet.neighbour() {
            Some(ImportError::SecondTable { line }) => line,
            // Stored readings say only where each table starts, so none of a stack can be left out.
            Some(error) if given.first_line.is_some() => return Err(error),
            _ => return Ok(vec![sheet]),
        },
        Err(ImportError::SecondTable { line }) => line,
        Err(error) => return Err(error),
    };
    let refusal = ImportError::SecondTable { line };
    *cuts_left = cuts_left.checked_sub(1).ok_or_else(|| refusal.clone())?;
    let upper = TableReading { first_line: Some(lines.start), ..given.clone() };
    let lower = TableReading { first_line: Some(line), header: None, is_header_confirmed: false, ..given.clone() };
    let upper = cut(lines.start..line, &upper, read_lines, cuts_left).map_err(|_| refusal.clone())?;
    // A line or two with no header, such as a bank's file record, are the titles of what follows.
    if let [only] = upper.as_slice()
        && only.reading.header.is_some_and(|header| header.rows == 0)
        && only.grid.lines.len() <= MOST_TITLE_RECORDS
        && !given.is_header_confirmed
    {
        let header = Some(HeaderPlace { line, rows: 1, has_units: false });
        return cut(lines, &TableReading { header, ..given.clone() }, read_lines, cuts_left);
    }
    let lower = cut(line..lines.end, &lower, read_lines, cuts_left).map_err(|_| refusal.clone())?;
    let has_header = lower[0].reading.header.is_some_and(|header| header.rows > 0 && header.line == line);
    has_header.then(|| upper.into_iter().chain(lower).collect()).ok_or(refusal)
}
