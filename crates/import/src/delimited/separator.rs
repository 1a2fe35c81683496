//! Which character separates the cells.

use super::records::{Dialect, Records};
use crate::cell::{is_blank, number};
use crate::header::{Row, SAMPLE_ROWS, commonest};

/// For a file of one column: the unit separator, which ordinary text never holds.
pub const NONE: u8 = 0x1F;
/// On a tie the later wins, since commas are the likeliest to stand inside cells.
const CANDIDATES: [u8; 4] = *b",|;\t";
const SAMPLE_BYTES: usize = 4 << 20;

/// The separator that a first line such as `sep=;` names, and the text after that line.
pub fn declared(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_at(text.find(['\r', '\n'])?);
    let (key, named) = line.trim_matches('"').split_once('=')?;
    let separator = named.bytes().next().filter(|byte| byte.is_ascii() && key.eq_ignore_ascii_case("sep"))?;
    Some((separator, rest.strip_prefix("\r\n").unwrap_or(&rest[1..])))
}

/// The separator that cuts the first rows most evenly.
pub fn detect(text: &str) -> Dialect {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let scored =
        CANDIDATES.map(|separator| Dialect::new(separator, sample)).map(|dialect| (evenness(sample, dialect), dialect));
    match scored.into_iter().max_by_key(|&(score, _)| score) {
        Some((score, dialect)) if score > 0 && !is_list_of_amounts(sample) => dialect,
        _ => Dialect::new(NONE, sample),
    }
}

fn evenness(sample: &str, dialect: Dialect) -> usize {
    let (mut records, mut row) = (Records::new(sample, dialect, 1), Row::default());
    let mut widths = Vec::new();
    while widths.len() < SAMPLE_ROWS && records.read(&mut row).unwrap_or(false) {
        widths.extend(Some(row.cells.len()).filter(|&width| width > 1 || !is_blank(row.cells.as_slice())));
    }
    let Some(usual) = commonest(widths.iter().copied().filter(|&width| width > 1)) else { return 0 };
    let split = widths.iter().filter(|&&width| width > 1).count();
    let even = widths.iter().filter(|&&width| width == usual).count();
    let longest_run = widths.split(|&width| width != usual).map(<[usize]>::len).max().unwrap_or(0);
    // A list in which a few entries hold the character is still one column.
    let from_first_split = widths.iter().skip_while(|&&width| width == 1).count();
    let is_incidental = widths[0] == 1 && longest_run < 3 && (split == 1 || split * 2 <= from_first_split);
    if is_incidental { 0 } else { split + even + 2 * longest_run }
}

/// One header over numbers with decimal commas.
fn is_list_of_amounts(sample: &str) -> bool {
    let mut lines = sample.split(['\r', '\n']).filter(|line| !line.is_empty()).take(SAMPLE_ROWS);
    lines.next().is_some_and(|header| !header.bytes().any(|byte| CANDIDATES.contains(&byte)))
        && lines.all(|line| number::parse(line).is_some())
}

/// The text without the space after each separator, if every one in the file has it.
pub fn without_padding(text: &str, separator: u8) -> Option<String> {
    let mut unpadded = String::new();
    let (mut quoted, mut copied) = (false, 0);
    for at in memchr::memchr2_iter(b'"', separator, text.as_bytes()) {
        if text.as_bytes()[at] == b'"' {
            quoted = !quoted;
        } else if !quoted {
            match text.as_bytes().get(at + 1) {
                Some(b' ') => {
                    unpadded.push_str(&text[copied..=at]);
                    copied = at + 2;
                }
                Some(b'\r' | b'\n') | None => {}
                Some(_) => return None,
            }
        }
    }
    (copied > 0).then(|| unpadded + &text[copied..])
}
