//! The different values of a column, and the labels among them that differ only in case or spacing.

use std::cmp::Reverse;

use indexmap::IndexMap;
use tieout_engine::keys::{Groups, distinct};
use tieout_engine::vector::Vector;
use tieout_types::profile::MOST_LISTED_VALUES;
use tieout_types::{DataType, Value};

/// Up to this many rows, every column is counted in full.
const SMALL_TABLE: usize = 20_000;
/// In a larger table, so is a column whose sample has no more values than this.
const FEW_VALUES: usize = 500;
/// A query names each spelling, and has to stay readable.
const MOST_SPELLINGS: usize = 200;

#[derive(Default)]
pub struct ValueCounts {
    /// Empty cells aside. For a column of many values in a large table, those of the sample.
    pub distinct: usize,
    /// No value is there twice, as far as was counted.
    pub is_unique: bool,
    /// Each with its rows, the commonest first, unless there are too many to list.
    pub listed: Vec<(String, usize)>,
    pub spellings: Vec<(String, Vec<String>)>,
}

impl ValueCounts {
    pub fn of(values: &Vector, sample: &Vector) -> Self {
        let has_few = || {
            values.distinct_at_most() <= SMALL_TABLE
                || distinct(std::slice::from_ref(sample), sample.len()) <= FEW_VALUES
        };
        let values = if values.len() <= SMALL_TABLE || has_few() { values } else { sample };
        let groups = Groups::of(std::slice::from_ref(values), values.len());
        let distinct = groups.firsts.len() - usize::from(values.null_count() > 0);
        let counts = Self { distinct, is_unique: distinct == values.len(), ..Self::default() };
        let is_text = values.data_type() == DataType::Text;
        if distinct > if is_text { SMALL_TABLE } else { MOST_LISTED_VALUES } {
            return counts;
        }
        let mut rows = vec![0; groups.firsts.len()];
        groups.ids.iter().for_each(|&id| rows[id as usize] += 1);
        let texts = groups.firsts.iter().map(|&row| text(values.get(row as usize)));
        let mut labels: IndexMap<String, Vec<(String, usize)>> = IndexMap::new();
        for (text, rows) in texts.zip(rows).filter_map(|(text, rows)| Some((text?, rows))) {
            labels.entry(folded(&text)).or_default().push((text, rows));
        }
        let (mut listed, mut spellings) = (Vec::new(), Vec::new());
        for mut ways in labels.into_values() {
            ways.sort_by_key(|(text, rows)| (text.trim() != text, Reverse(*rows)));
            listed.push((ways[0].0.clone(), ways.iter().map(|(_, rows)| rows).sum()));
            if ways.len() > 1 {
                spellings.push((ways.remove(0).0, ways.into_iter().map(|(text, _)| text).collect()));
            }
        }
        spellings.truncate(MOST_SPELLINGS);
        let distinct = listed.len();
        listed.retain(|_| distinct <= MOST_LISTED_VALUES);
        listed.sort_by_key(|(_, rows)| Reverse(*rows));
        Self { distinct, listed, spellings, ..counts }
    }

    /// The listed values, in lower case and without stray spaces.
    pub fn folded(&self) -> impl Iterator<Item = String> {
        self.listed.iter().map(|(text, _)| folded(text))
    }
}

fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::Text(text) => Some(text),
        Value::Number(number) => Some(number.to_string()),
        other => Some(tieout_messages::raw_cell(&other).to_string().trim_matches('"').to_owned()),
    }
}
