//! The quick way through the rows that nearly all are: one line, a cell for each column, and quotes only around whole
//! cells. It stops at any other row, which the `csv` crate then reads.

use std::ops::Range;

use crate::MAX_CELL_BYTES;

const BLOCK: usize = 64;

/// Splits rows from the line break at `end` on, while they are plain, `is_wanted` and fit into `cells`. Gives their
/// number, and where the last one's text ends.
#[inline(never)]
pub fn split(
    text: &[u8],
    mut end: usize,
    separator: u8,
    cells: std::slice::ChunksExactMut<Range<usize>>,
    is_wanted: impl Fn(&[Range<usize>]) -> bool,
) -> (usize, usize) {
    let mut marks = Marks { text, separator, block: end, found: marks_at(text, end, separator) };
    let mut rows = 0;
    if marks.next() != Some(end) {
        return (rows, end);
    }
    for row in cells {
        match split_row(&mut marks, end, row) {
            Some(row_end) if row_end - end <= MAX_CELL_BYTES && is_wanted(row) => (rows, end) = (rows + 1, row_end),
            _ => break,
        }
    }
    (rows, end)
}

/// `marks` has just given the line break at `end`.
#[inline(always)]
fn split_row(marks: &mut Marks, mut end: usize, row: &mut [Range<usize>]) -> Option<usize> {
    let (text, separator) = (marks.text, marks.separator);
    if text[end..].starts_with(b"\r\n") {
        end = marks.next()?;
    }
    let mut is_open = true;
    for cell in row {
        let start = end + 1;
        end = marks.next().filter(|_| is_open)?;
        *cell = start..end;
        if text[end] == separator {
            continue;
        }
        if text[end] == b'"' {
            let mut closing = marks.next().filter(|_| end == start)?;
            while text[closing] == separator {
                closing = marks.next()?;
            }
            end = marks.next().filter(|&next| next == closing + 1 && text[closing] == b'"' && text[next] != b'"')?;
            *cell = start + 1..closing;
        }
        is_open = text[end] == separator;
    }
    (text[end] != separator).then_some(end)
}

/// The places of separators, quotes and line breaks, found a block at a time.
struct Marks<'a> {
    text: &'a [u8],
    separator: u8,
    block: usize,
    /// A bit for each mark in the block that is still to be given.
    found: u64,
}

impl Marks<'_> {
    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.found == 0 {
            self.block += BLOCK;
            if self.block >= self.text.len() {
                return None;
            }
            self.found = marks_at(self.text, self.block, self.separator);
        }
        let place = self.block + self.found.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(place)
    }
}

#[inline(always)]
fn marks_at(text: &[u8], at: usize, separator: u8) -> u64 {
    match text[at..].first_chunk() {
        Some(block) => marks_in_block(block, separator),
        None => marks_in(&text[at..], separator),
    }
}

#[inline(never)]
fn marks_in(bytes: &[u8], separator: u8) -> u64 {
    let is_mark = |byte: u8| (byte == separator) | (byte == b'"') | (byte == b'\n') | (byte == b'\r');
    bytes.iter().rfold(0, |marks, &byte| marks << 1 | u64::from(is_mark(byte)))
}

#[cfg(not(target_feature = "simd128"))]
fn marks_in_block(block: &[u8; BLOCK], separator: u8) -> u64 {
    marks_in(block, separator)
}

#[cfg(target_feature = "simd128")]
#[inline(always)]
fn marks_in_block(block: &[u8; BLOCK], separator: u8) -> u64 {
    use std::arch::wasm32::{u8x16_bitmask, u8x16_eq, u8x16_splat, u64x2, v128_or};

    let (words, _) = block.as_chunks();
    let quarter = |place: usize| {
        let bytes = u64x2(u64::from_le_bytes(words[2 * place]), u64::from_le_bytes(words[2 * place + 1]));
        let equal = |mark| u8x16_eq(bytes, u8x16_splat(mark));
        let marks = v128_or(v128_or(equal(separator), equal(b'"')), v128_or(equal(b'\n'), equal(b'\r')));
        u64::from(u8x16_bitmask(marks)) << (16 * place)
    };
    quarter(0) | quarter(1) | quarter(2) | quarter(3)
}
