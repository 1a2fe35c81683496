//! One pass over a column that reads each cell as a number or a date, and counts the evidence for each convention.

use crate::cell::{self, Convention, Meaning};
use crate::table::{Texts, Validity};

/// After this many cells of another kind, and fewer of the kind sought, the rest need not be looked at.
const HOPELESS_STRAYS: usize = 200;

pub struct Scan<T> {
    /// Under the first convention, until `settle`.
    pub values: Vec<T>,
    pub validity: Validity,
    pub tally: Tally,
    /// The rows that read otherwise under the second convention.
    alternatives: Vec<(u32, T)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub read: usize,
    pub empty: usize,
    /// Spreadsheet errors, which say nothing about the column's type.
    pub errors: usize,
    pub strays: usize,
    pub evidence: Evidence,
}

/// How many cells make sense under only the first, and only the second convention.
#[derive(Debug, Clone, Copy, Default)]
pub struct Evidence([usize; 2]);

/// What a pass puts up with.
#[derive(Debug, Clone, Copy)]
pub enum Mode {
    /// The type is a guess, to be given up after this many strays.
    Guessing(usize),
    /// The user chose the type, and perhaps the convention.
    Chosen(Option<Convention>),
}

impl<T: Copy + Default + PartialEq> Scan<T> {
    pub fn of(texts: &Texts, mode: Mode, mut parse: impl FnMut(usize, &str) -> Option<Meaning<T>>) -> Option<Self> {
        let (mut values, mut alternatives) = (Vec::new(), Vec::new());
        let (mut validity, mut tally) = (Validity::all(texts.rows()), Tally::default());
        for (row, text) in texts.iter().enumerate() {
            // A column of text is given up before it costs any memory.
            if row == 2 * HOPELESS_STRAYS {
                values.reserve_exact(texts.rows() - row);
            }
            let meaning = if text.is_empty() { None } else { parse(row, text) };
            let value = match meaning {
                Some(Meaning::Sure(value)) => Some(value),
                Some(Meaning::Only(convention, value)) => {
                    tally.evidence.add(convention);
                    (!matches!(mode, Mode::Chosen(Some(chosen)) if chosen != convention)).then_some(value)
                }
                Some(Meaning::Either(first, second)) => {
                    alternatives.push((row as u32, second));
                    Some(first)
                }
                None => None,
            };
            values.push(value.unwrap_or_default());
            if value.is_some() {
                tally.read += 1;
                continue;
            }
            validity.clear(row);
            tally.count_unread(text);
            if matches!(mode, Mode::Guessing(most) if tally.strays > most.min(HOPELESS_STRAYS + tally.read)) {
                return None;
            }
        }
        (tally.read > 0 || matches!(mode, Mode::Chosen(_))).then_some(Self { values, validity, tally, alternatives })
    }

    pub fn is_ambiguous(&self) -> bool {
        !self.alternatives.is_empty()
    }

    pub fn settle(&mut self, convention: Convention) {
        for (row, value) in std::mem::take(&mut self.alternatives) {
            if convention == Convention::Second {
                self.values[row as usize] = value;
            }
        }
    }
}

impl Tally {
    fn count_unread(&mut self, text: &str) {
        if text.is_empty() || cell::means_empty(text) {
            self.empty += 1;
        } else if cell::is_error(text) {
            self.errors += 1;
        } else {
            self.strays += 1;
        }
    }

    /// Whether so few cells are of another kind that they are slips, and the column is not text.
    pub fn strays_are_slips(&self) -> bool {
        self.strays <= most_slips(self.read + self.strays)
    }
}

pub fn most_slips(cells: usize) -> usize {
    cells / 20
}

impl Evidence {
    pub fn add(&mut self, convention: Convention) {
        self.0[convention as usize] += 1;
    }

    pub fn and(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }

    pub fn verdict(self) -> Option<Convention> {
        match self.0.map(|count| count > 0) {
            [true, false] => Some(Convention::First),
            [false, true] => Some(Convention::Second),
            _ => None,
        }
    }

    pub fn conflicts(self) -> bool {
        !self.0.contains(&0)
    }
}
