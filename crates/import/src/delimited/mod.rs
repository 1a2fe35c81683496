//! Text with a separator between its cells.

mod plain;
mod records;
mod separator;

use std::borrow::Cow;
use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use tieout_types::TableReading;
use tieout_types::{Progress, message};

use crate::header::{Row, SAMPLE_ROWS};
use crate::sheet::Sheet;
use crate::{Extent, ImportError};
use records::{Dialect, Records};

/// So few that their text is still in the processor's cache when each column takes its share.
const CELLS_PER_BATCH: usize = 1 << 14;
const BYTES_PER_PROGRESS: usize = 1 << 17;
/// Of a text whose headers alone are wanted.
pub const OPENING_BYTES: usize = 8 << 20;
/// How much text before and after the first non-ASCII byte the guess at the encoding sees.
const ENCODING_CONTEXT: usize = 16;
const ENCODING_SAMPLE: usize = 1 << 18;

pub fn read(
    bytes: &[u8],
    extent: Extent,
    locale: &str,
    given: &TableReading,
    progress: &mut dyn FnMut(Progress),
) -> Result<Sheet, ImportError> {
    let bytes = if extent == Extent::Headers { &bytes[..bytes.len().min(OPENING_BYTES)] } else { bytes };
    let encoding = match &given.encoding {
        Some(name) => Encoding::for_label_no_replacement(name.as_bytes())
            .ok_or_else(|| ImportError::UnknownEncoding(name.clone()))?,
        None => guess_encoding(bytes, locale),
    };
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    refuse_other_kinds(&text)?;
    let (text, declared, first_line) = match separator::declared(&text) {
        Some((separator, rest)) => (rest, Some(separator), 2),
        None => (text.as_ref(), None, 1),
    };
    let separator = given.separator.filter(char::is_ascii).map(|separator| separator as u8).or(declared);
    let dialect = separator.map_or_else(|| separator::detect(text), |separator| Dialect::new(separator, text));
    let unpadded = separator::without_padding(text, dialect.separator);
    let text = unpadded.as_deref().unwrap_or(text);

    let mut records = Records::new(text, dialect, first_line);
    let mut row = Row::default();
    let mut sample = Vec::new();
    while sample.len() < SAMPLE_ROWS && records.read(&mut row)? {
        sample.push(row.clone());
    }
    let mut sheet = Sheet::begin(&sample, None, given)?;
    (sheet.reading.encoding, sheet.reading.separator) = (Some(encoding.name().into()), Some(dialect.separator.into()));
    if extent == Extent::Everything {
        sheet.reserve(text.len() as f64 / records.consumed().max(1) as f64);
        let mut cells = vec![0..0; CELLS_PER_BATCH];
        let mut reported = 0;
        while read_batch(&mut records, &mut sheet, &mut cells, &mut row)? {
            if records.consumed() > reported + BYTES_PER_PROGRESS.max(text.len() / 100) {
                reported = records.consumed();
                progress(Progress { done: reported, total: text.len() });
            }
        }
    }
    sheet.setting.point_by_default = dialect.separator == b',' || dialect.separator == separator::NONE;
    if encoding != encoding_rs::UTF_8 {
        sheet.notes.push(message!("import.encoding", encoding = encoding.name()));
    }
    if is_damaged {
        sheet.notes.push(message!("import.unreadable_characters"));
    }
    Ok(sheet)
}

/// A run of plain rows, and the row that ended it. False at the end of the text.
#[inline(never)]
fn read_batch(
    records: &mut Records,
    sheet: &mut Sheet,
    cells: &mut [Range<usize>],
    row: &mut Row,
) -> Result<bool, ImportError> {
    let (text, width) = (records.text, sheet.grid.columns.len());
    let lines = records.read_plain(cells.chunks_exact_mut(width), |row| sheet.is_ordinary(text, row));
    let rows = lines.len();
    sheet.push_ordinary(text, &cells[..rows * width], lines)?;
    if rows == cells.len() / width {
        return Ok(true);
    }
    let has_row = records.read(row)?;
    if has_row {
        sheet.push(row)?;
    }
    Ok(has_row)
}

/// The text of a file, in whichever encoding it was saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    guess_encoding(bytes, "").decode(bytes).0
}

fn guess_encoding(bytes: &[u8], locale: &str) -> &'static Encoding {
    // A fold over a block is compiled to vector instructions, and a search is not.
    let is_ascii = |block: &&[u8]| block.iter().fold(0, |all, byte| all | byte).is_ascii();
    let ascii: usize = bytes.chunks(1 << 10).take_while(is_ascii).map(<[u8]>::len).sum();
    let sample = ascii.saturating_sub(ENCODING_CONTEXT)..bytes.len().min(ascii + ENCODING_SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[sample.clone()], sample.end == bytes.len());
    detector.guess(Some(&country(locale)), Utf8Detection::Allow)
}

/// The hint that `chardetng` takes. With none it reads a `£` as the Polish `Ł`, so the default is a Western one.
fn country(locale: &str) -> [u8; 2] {
    const HOMES: &str = "cs-cz el-gr et-ee he-il ja-jp ko-kr sl-si uk-ua vi-vn zh-cn";
    let locale = locale.to_ascii_lowercase();
    let locale = HOMES.split(' ').find(|home| home[..2] == locale).unwrap_or(&locale);
    let mut codes = locale.rsplit(|c: char| !c.is_ascii_alphanumeric());
    codes.find_map(|code| code.as_bytes().try_into().ok()).unwrap_or(*b"uk")
}

fn refuse_other_kinds(text: &str) -> Result<(), ImportError> {
    let start: String = text.trim_start().chars().take(1024).collect::<String>().to_lowercase();
    let compact: String = start.split_whitespace().collect();
    let controls = start.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    let kind = if start.starts_with("%pdf") {
        message!("import.kind_pdf")
    } else if ["<!doctype", "<html", "<?xml", "<table"].iter().any(|tag| start.starts_with(tag)) {
        message!("import.kind_web_page")
    } else if compact.starts_with("{\"") || compact.starts_with("[{") {
        message!("import.kind_json")
    } else if controls > 2 && controls * 20 > start.len() {
        message!("import.kind_binary")
    } else {
        return Ok(());
    };
    Err(ImportError::NotATable(kind))
}
