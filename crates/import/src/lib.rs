//! Bytes to typed tables, with a note for each decision. A clean file is read as written; cleverness needs evidence.
//!
//! ```text
//! bytes ──delimited | workbook──► rows ──stacked, header──► Sheet (columns of text) ──wrapping, records──► ──columns──► Table
//!       ──stored (Parquet, JSON)──────────────────────────► Sheet (named columns) ───────────────────────►
//! ```

mod cell;
mod columns;
mod delimited;
mod error;
mod formats;
mod grid;
mod groups;
mod header;
mod header_doubt;
mod neighbours;
mod records;
mod remarks;
mod run_on;
mod sheet;
mod stacked;
mod stored;
mod table;
mod texts;
mod totals;
mod workbook;
mod wrapping;
mod zone;

use std::path::Path;

use tieout_formats::FileKind;
use tieout_types::{MAX_FILE_BYTES, Progress, SourceFile, TableReading};

pub use cell::date::month_named;
pub use cell::number::distinct_currencies;
pub use columns::{ImportOptions, read_value};
pub use delimited::decode;
pub use error::ImportError;
pub use sheet::Sheet;
pub use table::{Cells, DateOrder, ImportedTable, Values};
pub use texts::Texts;
pub use tieout_formats::{MAX_CELL_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_UNPACKED_BYTES, extension, starts_json_list};
pub use zone::TimeZone;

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
    let name = file.name.clone();
    let mut sheets = formats::FileOpener { extent, locale, progress, is_in_archive: false }.open(file, readings)?;
    sheets.iter_mut().for_each(|sheet| sheet.file.clone_from(&name));
    Ok(sheets)
}

/// Those for this sheet, or else those for any. There is at least one.
fn readings_of(sheet: Option<&str>, readings: &[TableReading]) -> Vec<TableReading> {
    let of = |sheet| readings.iter().filter(|reading| reading.sheet.as_deref() == sheet).cloned().collect::<Vec<_>>();
    [of(sheet), of(None)].into_iter().find(|own| !own.is_empty()).unwrap_or_else(|| vec![TableReading::default()])
}

/// How much [`Extent::Headers`] needs of a file that starts with these bytes.
pub fn bytes_for_headers(file_name: &str, start: &[u8]) -> usize {
    if FileKind::of(file_name, start).is_some() { MAX_FILE_BYTES } else { delimited::OPENING_BYTES }
}

/// Both `orders.csv` and `orders.csv.gz` give `orders`.
pub fn stem(file_name: &str) -> &str {
    let name = formats::without_gzip(file_name);
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file_name).trim()
}

/// Whether a file in a folder or an archive is meant as data. Hidden files and a spreadsheet's lock files are not.
pub fn is_data_file(file_name: &str) -> bool {
    const EXTENSIONS: &str = "csv tsv tab psv xlsx xlsm xlsb xls ods parquet json jsonl ndjson";
    let own = extension(formats::without_gzip(file_name));
    !file_name.starts_with(['.', '~']) && EXTENSIONS.split(' ').any(|known| known == own)
}
