//! Finds one table's references in the other's cells, whole or buried in a text, however they are spelled.

mod atoms;
mod slips;

use foldhash::{HashMap, HashSet};
use tieout_headers::{Sense, words};
use tieout_import::Values;

use crate::columns::TableColumn;
use atoms::Atom;

/// A longer text is no reference, though it may hold some.
const MOST_ATOMS: usize = 32;
/// A number this long is not in a text by chance.
const TELLING_DIGITS: usize = 7;
/// Stands for the word before a number that has its cell to itself.
const ALONE: u64 = 1;

/// The distinct references of a column, each with a number from zero up.
pub struct KeyIndex {
    pub key_of_row: Vec<Option<u32>>,
    /// For each key. It is the same whatever the order of rows.
    pub hashes: Vec<u64>,
    pub filled: usize,
    /// How many keys have no digit, as names have none.
    pub wordy: usize,
    series: Vec<u64>,
    exact: HashMap<u64, u32>,
    /// Other spellings, and a reference's number alone. `None` where two keys have the same.
    spellings: HashMap<u64, Option<u32>>,
    numbers: HashMap<u64, Option<u32>>,
    /// A bit for each count of atoms that a spelling has.
    lengths: u64,
    /// The stems of the words that announce a reference: its prefixes, and its column's name.
    prefixes: HashSet<u64>,
    titles: Vec<u64>,
    fillers: Vec<u64>,
}

#[derive(Clone, Copy)]
pub struct Mention {
    pub row: usize,
    pub key: usize,
    pub certainty: Certainty,
    /// How long its number is as written, or zero where the cell is the reference and nothing else.
    pub digits: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Sure,
    /// Only the number is there, after the word with this stem.
    After(u64),
    Bare,
    /// It is there once a slip of the pen is undone.
    Mistyped,
}

pub struct Mentions {
    /// By row, and each key once for a row.
    pub found: Vec<Mention>,
    /// The rows that state a reference of this kind, whether or not the other table has it.
    pub stating: Vec<usize>,
    pub stating_keys: Vec<usize>,
}

impl KeyIndex {
    pub fn new(columns: &[TableColumn]) -> Self {
        let rows = columns.first().map_or(0, |column| column.rows);
        let entries = |column: &TableColumn| match &column.cells.values {
            Values::Text(texts) => texts.entries().len(),
            _ => rows,
        };
        let most_distinct = columns.iter().map(entries).max().unwrap_or_default();
        let titles =
            columns.iter().flat_map(|column| words(column.name)).filter(|word| !Sense::Identifier.covers(word));
        let mut index = Self {
            key_of_row: Vec::with_capacity(rows),
            hashes: Vec::new(),
            filled: 0,
            wordy: 0,
            series: Vec::new(),
            exact: HashMap::with_capacity_and_hasher(rows.min(most_distinct), Default::default()),
            spellings: HashMap::default(),
            numbers: HashMap::default(),
            lengths: 0b10,
            prefixes: HashSet::default(),
            titles: titles.flat_map(|word| atoms::of(&word)).map(|atom| atom.stem).collect(),
            fillers: atoms::of("no nr num number nos").iter().map(|atom| atom.hash).collect(),
        };
        let mut atoms = Vec::new();
        for row in 0..rows {
            read(columns, row, &mut atoms);
            let key = (!is_placeholder(&atoms)).then(|| index.insert(&atoms, columns.len() == 1));
            index.key_of_row.push(key);
        }
        index
    }

    fn insert(&mut self, atoms: &[Atom], has_spellings: bool) -> u32 {
        let (hash, next) = (atoms::key(atoms), self.hashes.len() as u32);
        let key = *self.exact.entry(hash).or_insert(next);
        self.filled += 1;
        if key == next {
            self.hashes.push(hash);
            self.series.push(atoms::series(atoms));
            self.wordy += usize::from(!atoms.iter().any(|atom| atom.is_number));
        }
        if !has_spellings || atoms.len() > MOST_ATOMS {
            return key;
        }
        let add = |map: &mut HashMap<u64, Option<u32>>, hash| {
            let own = map.entry(hash).or_insert(Some(key));
            *own = own.filter(|&own| own == key);
        };
        self.lengths |= 1 << atoms.len();
        if atoms.windows(2).any(|pair| pair[0].is_number == pair[1].is_number) {
            add(&mut self.spellings, atoms::glued(atoms));
            self.lengths |= 1 << (atoms.len() - 1);
        }
        let (prefix, number) = atoms.split_at(atoms.iter().take_while(|atom| !atom.is_number).count());
        if !number.is_empty() && number.iter().all(|atom| atom.is_number) {
            self.lengths |= 1 << number.len();
            for tail in [number, &number[number.len() - 1..]].into_iter().take(number.len()) {
                add(&mut self.numbers, atoms::key(tail));
            }
            if let Some(first) = prefix.first() {
                self.prefixes.insert(first.stem);
                add(&mut self.spellings, atoms::combine(first.stem, atoms::key(number)));
            }
        }
        key
    }

    pub fn mentions(&self, columns: &[TableColumn], rows: impl Iterator<Item = usize>) -> Mentions {
        let (mut found, mut atoms, mut own, mut unknown) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut whole_series, mut stating) = (HashSet::default(), Vec::new());
        for row in rows {
            read(columns, row, &mut atoms);
            if is_placeholder(&atoms) {
                continue;
            }
            if let Some(&key) = self.exact.get(&atoms::key(&atoms)) {
                own.push(Mention { row, key: key as usize, certainty: Certainty::Sure, digits: 0 });
            } else if columns.len() == 1 {
                self.search(&atoms, row, &mut own);
            }
            let is_whole = |own: &Mention| own.digits == 0 || own.certainty == Certainty::After(ALONE);
            if own.iter().any(is_whole) {
                whole_series.insert(atoms::series(&atoms));
            }
            let is_announced = |at: usize| {
                atoms[at].is_number && self.word_before(&atoms, at).is_some_and(|stem| self.announces(stem))
            };
            if own.iter().any(|own| own.certainty == Certainty::Sure) {
                stating.push(row);
            } else if (0..atoms.len()).any(is_announced) {
                stating.push(row);
                self.search_mistyped(&columns[0].text(row), row, &mut own);
            } else {
                unknown.push((row, atoms::series(&atoms)));
            }
            own.sort_unstable_by_key(|own| (own.key, own.certainty));
            own.dedup_by_key(|own| own.key);
            found.append(&mut own);
        }
        stating.extend(unknown.into_iter().filter(|(_, series)| whole_series.contains(series)).map(|(row, _)| row));
        let linked: HashSet<u64> = found.iter().map(|mention| self.series[mention.key]).collect();
        let is_linked =
            |&row: &usize| self.key_of_row[row].is_some_and(|key| linked.contains(&self.series[key as usize]));
        Mentions { found, stating, stating_keys: (0..self.key_of_row.len()).filter(is_linked).collect() }
    }

    /// A short number with two digits swapped is too often another reference, so such a find says as little as one digit.
    fn search_mistyped(&self, text: &str, row: usize, found: &mut Vec<Mention>) {
        let mut own = Vec::new();
        slips::corrections(text).iter().for_each(|text| self.search(&atoms::of(text), row, &mut own));
        own.retain(|own| own.certainty == Certainty::Sure);
        found.extend(own.into_iter().map(|own| Mention { certainty: Certainty::Mistyped, digits: 1, ..own }));
    }

    /// Takes the longest reference that starts at each place.
    fn search(&self, atoms: &[Atom], row: usize, found: &mut Vec<Mention>) {
        let (mut start, mut last_sure) = (0, None);
        while start < atoms.len() {
            // The number of "CHK2041" counts, but not one of those in "5E6TR95K".
            let follows_prefix =
                || atoms[start].is_number && atoms[start - 1].starts_word && atoms[start - 1].length > 1;
            let longest =
                if atoms[start].starts_word || follows_prefix() { MOST_ATOMS.min(atoms.len() - start) } else { 0 };
            let ends =
                (1..=longest).rev().filter(|length| self.lengths >> length & 1 == 1).map(|length| start + length);
            let mut hits = ends
                .filter(|end| atoms[end - 1].ends_word)
                .filter_map(|end| Some((end, self.find(atoms, start, end)?)));
            let Some((end, (key, mut certainty))) = hits.next() else {
                start += 1;
                continue;
            };
            // A list goes on: "INV-1041, 1042".
            let digits = atoms[end - 1].length;
            if last_sure == Some((start, digits)) && digits > 2 && atoms[start].is_number {
                certainty = Certainty::Sure;
            }
            last_sure = (certainty == Certainty::Sure).then_some((end, digits));
            let digits = if end - start == atoms.len() && certainty == Certainty::Sure { 0 } else { digits };
            found.push(Mention { row, key: key as usize, certainty, digits });
            start = end;
        }
    }

    fn find(&self, atoms: &[Atom], start: usize, end: usize) -> Option<(u32, Certainty)> {
        let part = &atoms[start..end];
        let (hash, length) = (atoms::key(part), part.iter().map(|atom| atom.length).sum::<usize>());
        let spelled = |hash| self.spellings.get(&hash).copied().flatten();
        let whole = self.exact.get(&hash).copied().or_else(|| spelled(atoms::glued(part)));
        let numbers = part.iter().filter(|atom| atom.is_number).count();
        if numbers < part.len() {
            return whole.filter(|_| length >= if numbers == 0 { 5 } else { 3 }).map(|key| (key, Certainty::Sure));
        }
        let word = self.word_before(atoms, start);
        if let Some(key) = word.and_then(|stem| spelled(atoms::combine(stem, hash))) {
            return Some((key, Certainty::Sure));
        }
        let key = whole.or_else(|| self.numbers.get(&hash).copied().flatten())?;
        let certainty = match word {
            _ if whole.is_some() && length >= TELLING_DIGITS => Certainty::Sure,
            Some(stem) if self.titles.contains(&stem) && !self.prefixes.contains(&stem) => Certainty::Sure,
            Some(stem) => Certainty::After(stem),
            None if part.len() == atoms.len() => Certainty::After(ALONE),
            None => Certainty::Bare,
        };
        Some((key, certainty))
    }

    fn word_before(&self, atoms: &[Atom], at: usize) -> Option<u64> {
        let word = atoms[..at].iter().rev().take(2).find(|atom| !self.fillers.contains(&atom.hash))?;
        (!word.is_number).then_some(word.stem)
    }

    fn announces(&self, stem: u64) -> bool {
        self.prefixes.contains(&stem) || self.titles.contains(&stem)
    }
}

/// The same for two cells that differ only in case, punctuation and leading zeros. `None` for an empty one.
pub fn cell_hashes(column: TableColumn) -> Vec<Option<u64>> {
    let mut atoms = Vec::new();
    let hash = |row| {
        read(&[column], row, &mut atoms);
        (!is_placeholder(&atoms)).then(|| atoms::key(&atoms))
    };
    (0..column.rows).map(hash).collect()
}

fn read(columns: &[TableColumn], row: usize, atoms: &mut Vec<Atom>) {
    atoms.clear();
    columns.iter().for_each(|column| atoms::split(&column.text(row), atoms));
}

/// Empty, zeros, or "N/A".
fn is_placeholder(atoms: &[Atom]) -> bool {
    static NONE: std::sync::LazyLock<[u64; 4]> =
        std::sync::LazyLock::new(|| ["na", "none", "null", "nonref"].map(|word| atoms::glued(&atoms::of(word))));
    atoms.iter().all(|atom| atom.hash == 0) || (atoms.len() < 3 && NONE.contains(&atoms::glued(atoms)))
}
