//! Text with a separator between its cells.

mod records;
mod separator;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use records::{Dialect, Records};
use tieout_protocol::Progress;

use crate::header::{Row, SAMPLE_ROWS};
use crate::sheet::Sheet;
use crate::{Extent, ImportError};

const ROWS_PER_BATCH: usize = 1 << 14;
/// How much text past the first non-ASCII byte the guess at the encoding sees.
const ENCODING_SAMPLE: usize = 1 << 20;

pub fn read(bytes: &[u8], extent: Extent, progress: &mut dyn FnMut(Progress)) -> Result<Sheet, ImportError> {
    let (text, encoding, is_damaged) = guess_encoding(bytes).decode(bytes);
    refuse_other_kinds(&text)?;
    let (text, dialect, first_line) = match separator::declared(&text) {
        Some((separator, rest)) => (rest, Dialect::new(separator, rest), 2),
        None => (text.as_ref(), separator::detect(&text), 1),
    };
    let unpadded = separator::without_padding(text, dialect.separator);
    let text = unpadded.as_deref().unwrap_or(text);

    let mut records = Records::new(text, dialect, first_line);
    let mut row = Row::default();
    let mut sample = Vec::new();
    while sample.len() < SAMPLE_ROWS && records.read(&mut row)? {
        sample.push(row.clone());
    }
    let mut sheet = Sheet::begin(&sample)?;
    if extent == Extent::Everything {
        sheet.reserve(text.len() as f64 / records.consumed().max(1) as f64);
        while read_batch(&mut records, &mut sheet, &mut row)? {
            progress(Progress { done: records.consumed(), total: text.len() });
        }
    }
    sheet.setting.point_by_default = dialect.separator == b',' || dialect.separator == separator::NONE;
    if encoding != encoding_rs::UTF_8 {
        sheet.notes.push(format!("The text was read as {}.", encoding.name()));
    }
    if is_damaged {
        sheet.notes.push("Some characters could not be read, and show as \u{FFFD}. Save the file as CSV UTF-8.".into());
    }
    Ok(sheet)
}

/// False at the end of the text. It is a function of its own because a browser switches to optimized code only
/// between calls.
#[inline(never)]
fn read_batch(records: &mut Records, sheet: &mut Sheet, row: &mut Row) -> Result<bool, ImportError> {
    for _ in 0..ROWS_PER_BATCH {
        if !records.read(row)? {
            return Ok(false);
        }
        sheet.push(row)?;
    }
    Ok(true)
}

/// The text of a file, in whichever encoding it was saved.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    guess_encoding(bytes).decode(bytes).0
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let sample = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + ENCODING_SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..sample], sample == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

fn refuse_other_kinds(text: &str) -> Result<(), ImportError> {
    let start: String = text.trim_start().chars().take(1024).collect::<String>().to_lowercase();
    let compact: String = start.split_whitespace().collect();
    let controls = start.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    let kind = if start.starts_with("%pdf") {
        "a PDF"
    } else if ["<!doctype", "<html", "<?xml", "<table"].iter().any(|tag| start.starts_with(tag)) {
        "a web page or XML"
    } else if compact.starts_with("{\"") || compact.starts_with("[{") {
        "JSON"
    } else if controls > 2 && controls * 20 > start.len() {
        "binary data"
    } else {
        return Ok(());
    };
    Err(ImportError::NotATable(kind))
}
