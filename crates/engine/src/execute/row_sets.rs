//! The sets of rows that an aggregate is taken over, so that each aggregate is written once for groups and windows.

use std::ops::Range;

use tieout_types::message;

use crate::failure::{Result, too_large};
use crate::keys::Buckets;
use crate::vector::Picks;

/// An aggregate that must read each frame whole reads no more rows than this in all.
const MAX_ROWS_READ: u64 = 300_000_000;

#[derive(Clone)]
pub enum RowSets {
    /// One set of all the rows.
    Whole(usize),
    /// Each row is in the set that its id names.
    Groups { ids: Picks, count: usize },
    /// A window's frames, which overlap and mostly move forward.
    Frames(Vec<Range<u32>>),
}

impl RowSets {
    /// The same sets with only these rows, renumbered. For frames the rows must ascend.
    pub fn keep(&self, rows: &Picks) -> Self {
        match self {
            Self::Whole(_) => Self::Whole(rows.len()),
            Self::Groups { ids, count } => Self::Groups { ids: ids.take(rows), count: *count },
            Self::Frames(frames) => {
                let renumbered = |row: u32| rows.rows().partition_point(|&kept| kept < row) as u32;
                Self::Frames(frames.iter().map(|frame| renumbered(frame.start)..renumbered(frame.end)).collect())
            }
        }
    }

    /// Combines the items of each set's rows, in order. `combine` is associative, and `empty` is its identity.
    pub fn fold<T: Copy>(&self, empty: T, item: impl Fn(usize) -> T, combine: impl Fn(T, T) -> T) -> Vec<T> {
        match self {
            Self::Whole(rows) => vec![(0..*rows).map(item).fold(empty, combine)],
            Self::Groups { ids, count } => {
                let mut totals = vec![empty; *count];
                for (row, &id) in ids.rows().iter().enumerate() {
                    let total = &mut totals[id as usize];
                    *total = combine(*total, item(row));
                }
                totals
            }
            Self::Frames(frames) => slide(frames, empty, item, combine),
        }
    }

    pub fn sizes(&self) -> Vec<u32> {
        match self {
            Self::Whole(rows) => vec![*rows as u32],
            Self::Groups { .. } => self.fold(0, |_| 1, |a, b| a + b),
            Self::Frames(frames) => frames.iter().map(|frame| frame.len() as u32).collect(),
        }
    }

    /// Computes something from all the rows of each set at once.
    pub fn each<T: Clone>(&self, mut compute: impl FnMut(&[u32]) -> Result<T>) -> Result<Vec<T>> {
        match self {
            Self::Whole(rows) => Ok(vec![compute(&(0..*rows as u32).collect::<Vec<_>>())?]),
            Self::Groups { ids, count } => {
                let buckets = Buckets::of(ids.rows(), *count);
                (0..*count as u32).map(|id| compute(buckets.get(id))).collect()
            }
            Self::Frames(frames) => {
                let runs = || frames.chunk_by(|a, b| a == b);
                if runs().map(|run| run[0].len() as u64).sum::<u64>() > MAX_ROWS_READ {
                    return Err(too_large(message!("engine.window_too_wide")));
                }
                let mut results = Vec::with_capacity(frames.len());
                for run in runs() {
                    results.resize(results.len() + run.len(), compute(&run[0].clone().collect::<Vec<_>>())?);
                }
                Ok(results)
            }
        }
    }
}

/// Folds a moving frame in constant time a row without ever subtracting, which would lose digits. The frame is cut at
/// `middle`: the part before has its suffixes folded in advance, and the part after grows row by row.
fn slide<T: Copy>(frames: &[Range<u32>], empty: T, item: impl Fn(usize) -> T, combine: impl Fn(T, T) -> T) -> Vec<T> {
    let (mut middle, mut end, mut after) = (0, 0, empty);
    // `before[n]` folds the `n` rows before `middle`.
    let mut before = vec![empty];
    let fold_frame = |frame: &Range<u32>| {
        let (start, stop) = (frame.start as usize, frame.end as usize);
        if start >= stop {
            return empty;
        }
        if start > middle || middle - start >= before.len() || stop < end {
            before.truncate(1);
            for row in (start..stop).rev() {
                before.push(combine(item(row), before[before.len() - 1]));
            }
            (middle, end, after) = (stop, stop, empty);
        }
        after = (end..stop).map(&item).fold(after, &combine);
        end = stop;
        combine(before[middle - start], after)
    };
    frames.iter().map(fold_frame).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_fold_in_order_however_they_move() {
        let mut random = fastrand::Rng::with_seed(7);
        // Joining hex digits is associative but not commutative.
        let item = |row: usize| (row as u64 + 1, 4);
        let join = |a: (u64, u32), b: (u64, u32)| (a.0 << b.1 | b.0, a.1 + b.1);
        for _ in 0..200 {
            let mut frames: Vec<Range<u32>> = (0..20).map(|_| random.u32(0..15)..random.u32(0..15)).collect();
            if random.bool() {
                frames.sort_by_key(|frame| (frame.start, frame.end));
            }
            let plainly = |frame: &Range<u32>| frame.clone().map(|row| item(row as usize)).fold((0, 0), join);
            assert_eq!(slide(&frames, (0, 0), item, join), frames.iter().map(plainly).collect::<Vec<_>>());
        }
    }
}
