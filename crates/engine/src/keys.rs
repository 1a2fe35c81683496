//! Gives equal keys equal numbers. Grouping, joining, DISTINCT and the checks on keys all start here.
//!
//! Ids, dates and dictionary codes usually lie close together, and then a key's number is its distance from the
//! lowest. Only scattered keys are hashed.

use std::hash::Hash;

use foldhash::HashMap;
use polars_arrow::bitmap::Bitmap;
use tieout_types::DataType;

use crate::vector::{NO_ROW, Vector, rows_where};

/// Rows grouped by a key. NULL is a key like any other.
#[derive(Debug, Clone)]
pub struct Groups {
    /// Each row's group. Groups are numbered from 0 in the order in which they first appear.
    pub ids: Vec<u32>,
    /// Each group's first row.
    pub firsts: Vec<u32>,
}

impl Groups {
    pub fn of(key: &[Vector], rows: usize) -> Self {
        let Codes { build: mut ids, count, .. } = Codes::of(key, rows).compact(slots_for(rows));
        let (mut id_of, mut firsts) = (vec![NO_ROW; count], Vec::new());
        for (code, row) in ids.iter_mut().zip(0..) {
            let id = &mut id_of[*code as usize];
            if *id == NO_ROW {
                *id = firsts.len() as u32;
                firsts.push(row);
            }
            *code = *id;
        }
        Self { ids, firsts }
    }
}

/// How many different keys the rows have. NULL is a key like any other.
pub fn distinct(key: &[Vector], rows: usize) -> usize {
    Codes::of(key, rows).first_rows().len()
}

/// How many rows have a key without NULLs that no row of the parent has.
pub fn orphans(child: &[Vector], parent: &[Vector]) -> usize {
    let parents = first_matches(parent, child);
    let filled: Vec<Bitmap> = child.iter().filter_map(Vector::validity).collect();
    let is_filled = |row: usize| filled.iter().all(|validity| validity.get_bit(row));
    parents.iter().enumerate().filter(|&(row, &parent)| parent == NO_ROW && is_filled(row)).count()
}

/// For each probing row, the first building row with an equal key, or `NO_ROW`. NULL equals nothing.
pub fn first_matches(build: &[Vector], probe: &[Vector]) -> Vec<u32> {
    let pairs = build.iter().zip(probe).map(|(build, probe)| KeyPair { build, probe, nulls_match: false });
    let rows = |side: &[Vector]| side.first().map_or(0, Vector::len);
    Codes::across(&pairs.collect::<Vec<_>>(), rows(build), rows(probe)).first_matches()
}

/// One column of a key on both sides of a join.
pub struct KeyPair<'a> {
    pub build: &'a Vector,
    pub probe: &'a Vector,
    pub nulls_match: bool,
}

/// A number below `count` for each row's key, or `NO_ROW` where it can match nothing. Some numbers may go unused.
pub struct Codes {
    pub build: Vec<u32>,
    /// The other side of a join, looked up among the keys of `build`.
    pub probe: Vec<u32>,
    pub count: usize,
}

impl Codes {
    /// The keys of one table, where NULL equals NULL.
    pub fn of(key: &[Vector], rows: usize) -> Self {
        let columns = key.iter().map(|column| Self::of_column(column, &column.take_rows(&[]), true));
        columns.reduce(Self::combine).unwrap_or_else(|| Self::constant(rows, 0))
    }

    /// The keys of a join's sides, with a `count` that is small enough to index a table.
    pub fn across(key: &[KeyPair], build_rows: usize, probe_rows: usize) -> Self {
        let columns = key.iter().map(|pair| Self::of_column(pair.build, pair.probe, pair.nulls_match));
        let codes = columns.reduce(Self::combine).unwrap_or_else(|| Self::constant(build_rows, probe_rows));
        codes.compact(slots_for(build_rows + probe_rows))
    }

    /// Numbers that are already codes.
    pub fn from_numbers(numbers: &[u32], count: usize) -> Self {
        Self { build: numbers.to_vec(), probe: Vec::new(), count }
    }

    /// The first row with each key, in order.
    pub fn first_rows(self) -> Vec<u32> {
        let slots = slots_for(self.build.len()).saturating_mul(32);
        let Self { build, count, .. } = self.compact(slots);
        let mut seen = vec![0_u32; count.div_ceil(32)];
        rows_where(&build, |code| {
            let Some(word) = seen.get_mut(code as usize / 32) else { return false };
            let before = *word;
            *word |= 1 << (code % 32);
            *word != before
        })
    }

    /// For each probing row, the first building row with its key, or `NO_ROW`.
    pub fn first_matches(self) -> Vec<u32> {
        let mut first_of = vec![NO_ROW; self.count];
        for (row, &code) in self.build.iter().enumerate().rev() {
            if let Some(first) = first_of.get_mut(code as usize) {
                *first = row as u32;
            }
        }
        self.probe.into_iter().map(|code| look_up(&first_of, code)).collect()
    }

    /// The key made of both.
    pub fn combine(self, other: Self) -> Self {
        let width = other.count as u64;
        let count = self.count as u64 * width;
        if count < u64::from(NO_ROW / 2) {
            let pair = |(a, b): (u32, &u32)| if a == NO_ROW || *b == NO_ROW { NO_ROW } else { a * width as u32 + b };
            let side = |a: Vec<u32>, b: &[u32]| a.into_iter().zip(b).map(pair).collect();
            let (build, probe) = (side(self.build, &other.build), side(self.probe, &other.probe));
            return Self { build, probe, count: count as usize };
        }
        let pair = |(&a, &b): (&u32, &u32)| (a != NO_ROW && b != NO_ROW).then(|| u64::from(a) * width + u64::from(b));
        Self::hashed(self.build.iter().zip(&other.build).map(pair), self.probe.iter().zip(&other.probe).map(pair))
    }

    fn constant(build_rows: usize, probe_rows: usize) -> Self {
        Self { build: vec![0; build_rows], probe: vec![0; probe_rows], count: 1 }
    }

    fn of_column(build: &Vector, probe: &Vector, nulls_match: bool) -> Self {
        if let Some((entries, codes)) = build.dictionary() {
            let of_entries = Self::of_column(&entries, probe, nulls_match);
            return Self { build: look_up_all(&of_entries.build, codes.rows()), ..of_entries };
        }
        if let Some((entries, codes)) = probe.dictionary() {
            let of_entries = Self::of_column(build, &entries, nulls_match);
            return Self { probe: look_up_all(&of_entries.probe, codes.rows()), ..of_entries };
        }
        let slots = slots_for(build.len() + probe.len()) as u64;
        let mut codes = match build.bounds() {
            _ if build.data_type() == DataType::Text => Self::hashed(build.texts(), probe.texts()),
            Some((low, high)) if high.abs_diff(low) < slots => {
                let span = high.abs_diff(low);
                let offset = |word: &i64| match word.wrapping_sub(low).cast_unsigned() {
                    offset if offset <= span => offset as u32,
                    _ => NO_ROW,
                };
                let side = |vector: &Vector| vector.words().iter().map(offset).collect();
                Self { build: side(build), probe: side(probe), count: span as usize + 1 }
            }
            _ => Self::hashed(build.words().iter().map(Some), probe.words().iter().map(Some)),
        };
        let null_code = if nulls_match { codes.count as u32 } else { NO_ROW };
        for (side, vector) in [(&mut codes.build, build), (&mut codes.probe, probe)] {
            let Some(validity) = vector.validity() else { continue };
            side.iter_mut().zip(&validity).filter(|(_, filled)| !filled).for_each(|(code, _)| *code = null_code);
            codes.count = if nulls_match { null_code as usize + 1 } else { codes.count };
        }
        codes
    }

    fn compact(self, most: usize) -> Self {
        if self.count <= most {
            return self;
        }
        let key = |&code: &u32| (code != NO_ROW).then_some(code);
        Self::hashed(self.build.iter().map(key), self.probe.iter().map(key))
    }

    fn hashed<K: Hash + Eq>(build: impl Iterator<Item = Option<K>>, probe: impl Iterator<Item = Option<K>>) -> Self {
        let mut code_of = HashMap::default();
        let mut number = |key| {
            let next = code_of.len() as u32;
            *code_of.entry(key).or_insert(next)
        };
        let build = build.map(|key| key.map_or(NO_ROW, &mut number)).collect();
        let probe = probe.map(|key| key.and_then(|key| code_of.get(&key).copied()).unwrap_or(NO_ROW)).collect();
        Self { build, probe, count: code_of.len() }
    }
}

/// A table with this many slots is still cheaper to fill than so many rows are to hash.
fn slots_for(rows: usize) -> usize {
    rows.saturating_mul(8).min(1 << 24).max(rows) + 1024
}

/// `NO_ROW` for `NO_ROW`.
pub fn look_up(table: &[u32], index: u32) -> u32 {
    table.get(index as usize).map_or(NO_ROW, |&found| found)
}

pub fn look_up_all(table: &[u32], indices: &[u32]) -> Vec<u32> {
    indices.iter().map(|&index| look_up(table, index)).collect()
}

/// Rows gathered by their code, each code's in their own order.
pub struct Buckets {
    /// Code `c` has `rows[starts[c]..starts[c + 1]]`.
    pub starts: Vec<u32>,
    pub rows: Vec<u32>,
}

impl Buckets {
    /// Leaves out rows whose code is `NO_ROW`.
    pub fn of(codes: &[u32], count: usize) -> Self {
        let mut starts = vec![0_u32; count + 1];
        codes.iter().filter(|&&code| code != NO_ROW).for_each(|&code| starts[code as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut rows = vec![0; total as usize];
        for (row, &code) in codes.iter().enumerate().rev().filter(|&(_, &code)| code != NO_ROW) {
            starts[code as usize] -= 1;
            rows[starts[code as usize] as usize] = row as u32;
        }
        Self { starts, rows }
    }

    /// Where the rows of a code are in `rows`; nowhere for `NO_ROW`.
    pub fn range(&self, code: u32) -> std::ops::Range<u32> {
        if code == NO_ROW { 0..0 } else { self.starts[code as usize]..self.starts[code as usize + 1] }
    }

    pub fn get(&self, code: u32) -> &[u32] {
        let range = self.range(code);
        &self.rows[range.start as usize..range.end as usize]
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    type Key = [Option<i64>; 3];

    /// Each column's values are `step` apart, so that some are numbered by distance and some by hashing.
    fn random_keys(random: &mut Rng, steps: [i64; 3]) -> (Vec<Key>, Vec<Vector>) {
        let rows = random.usize(0..120);
        let mut cell = |step: i64| (random.u8(0..8) > 0).then(|| random.i64(-2..=2) * step);
        let keys: Vec<Key> = (0..rows).map(|_| steps.map(&mut cell)).collect();
        let columns = (0..3).map(|column| keys.iter().map(|key| key[column]).collect()).collect();
        (keys, columns)
    }

    #[test]
    fn groups_and_matches_are_those_of_a_plain_search() {
        let mut random = Rng::with_seed(11);
        for _ in 0..200 {
            let steps = [0; 3].map(|_| [1, 30, 400, i64::MAX / 2][random.usize(0..4)]);
            let ((parents, parent), (children, child)) =
                (random_keys(&mut random, steps), random_keys(&mut random, steps));
            let first_with = |key: &Key| parents.iter().position(|other| other == key).map_or(NO_ROW, |row| row as u32);

            let groups = Groups::of(&parent, parents.len());
            assert_eq!(look_up_all(&groups.firsts, &groups.ids), parents.iter().map(first_with).collect::<Vec<_>>());
            assert_eq!(Codes::of(&parent, parents.len()).first_rows(), groups.firsts);

            let matched = children.iter().map(|key| if key.contains(&None) { NO_ROW } else { first_with(key) });
            assert_eq!(first_matches(&parent, &child), matched.collect::<Vec<_>>());
        }
    }
}
