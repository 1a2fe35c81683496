//! Bytes to typed tables, with a note for each decision. A clean file is read as written; cleverness needs evidence.
//!
//! ```text
//! bytes ──delimited | workbook──► rows ──header──► Sheet (columns of text) ──remarks, totals──► ──columns──► Table
//! ```

mod cell;
mod columns;
mod delimited;
mod error;
mod header;
mod neighbours;
mod remarks;
mod sheet;
mod table;
mod texts;
mod totals;
mod workbook;

use std::path::Path;

use tieout_types::{MAX_FILE_BYTES, Progress, SourceFile, TableReading};

pub use chrono_tz::Tz as TimeZone;
pub use columns::{ImportOptions, read_value};
pub use delimited::decode;
pub use error::{ImportError, MAX_CELL_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_UNPACKED_BYTES};
pub use sheet::Sheet;
pub use table::{Cells, DateOrder, ImportedTable, Values};
pub use texts::Texts;

/// A long loop is cut into calls of this many rows, because a browser switches to optimized code only between calls.
const ROWS_PER_CALL: usize = 1 << 12;

/// How much of a file is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Enough rows to find the column names.
    Headers,
    Everything,
}

/// Finds the tables of a file, telling its kind by content. [`Sheet::into_table`] then gives the columns their types.
///
/// `locale` is the user's, such as `pl-PL`, or empty. It tips the guess at the encoding of a text that is not Unicode.
/// Whatever `readings` settle is not guessed.
pub fn open(
    file: SourceFile,
    extent: Extent,
    locale: &str,
    readings: &[TableReading],
    progress: &mut dyn FnMut(Progress),
) -> Result<Vec<Sheet>, ImportError> {
    if file.bytes.len() > MAX_FILE_BYTES {
        return Err(ImportError::FileTooLarge);
    }
    let mut sheets = if workbook::is_workbook(&file.bytes) {
        workbook::read(&file.bytes, readings, progress)?
    } else {
        vec![delimited::read(&file.bytes, extent, locale, &readings.first().cloned().unwrap_or_default(), progress)?]
    };
    if let [only] = sheets.as_mut_slice() {
        only.name = stem(&file.name).to_owned();
    }
    for sheet in &mut sheets {
        sheet.file.clone_from(&file.name);
    }
    Ok(sheets)
}

/// How much [`Extent::Headers`] needs of a file that starts with these bytes.
pub fn bytes_for_headers(start: &[u8]) -> usize {
    if workbook::is_workbook(start) { MAX_FILE_BYTES } else { delimited::OPENING_BYTES }
}

pub fn stem(file_name: &str) -> &str {
    Path::new(file_name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file_name).trim()
}

/// Whether a file in a folder is meant as data. Hidden files and a spreadsheet's lock files are not.
pub fn is_data_file(file_name: &str) -> bool {
    const EXTENSIONS: [&str; 9] = ["csv", "tsv", "tab", "psv", "xlsx", "xlsm", "xlsb", "xls", "ods"];
    let extension = file_name.rsplit_once('.').map_or("", |(_, extension)| extension);
    !file_name.starts_with(['.', '~']) && EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
}
