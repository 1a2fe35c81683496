//! `golden.yaml`, and the plain arithmetic that its expected rows come from.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::{Value, json};
use serde_saphyr::{FlowSeq, LitString};

use crate::File;

pub type Rows = Vec<Vec<Value>>;

#[derive(Serialize)]
pub struct Question {
    id: &'static str,
    question: &'static str,
    split: Split,
    #[serde(flatten)]
    expected: Expected,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    Dev,
    HeldOut,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Expected {
    Rows { sql: LitString, ordered: bool, rows: Vec<FlowSeq<Vec<Value>>> },
    Status { status: &'static str },
}

/// A question that does not yet say what it expects.
pub struct Asked(Split, &'static str, &'static str);

impl Split {
    pub fn ask(self, id: &'static str, question: &'static str) -> Asked {
        Asked(self, id, question)
    }
}

impl Asked {
    pub fn rows(self, sql: &str, rows: Rows) -> Question {
        self.answered(sql, false, rows)
    }

    pub fn ordered_rows(self, sql: &str, rows: Rows) -> Question {
        self.answered(sql, true, rows)
    }

    pub fn figure(self, sql: &str, figure: impl Serialize) -> Question {
        self.rows(sql, vec![vec![json!(figure)]])
    }

    pub fn clarify(self) -> Question {
        self.expects(Expected::Status { status: "clarify" })
    }

    pub fn declined(self) -> Question {
        self.expects(Expected::Status { status: "declined" })
    }

    fn answered(self, sql: &str, ordered: bool, rows: Rows) -> Question {
        let sql = LitString(sql.lines().map(|line| format!("{}\n", line.trim())).collect());
        self.expects(Expected::Rows { sql, ordered, rows: rows.into_iter().map(FlowSeq).collect() })
    }

    fn expects(self, expected: Expected) -> Question {
        let Self(split, id, question) = self;
        Question { id, question, split, expected }
    }
}

pub fn file(questions: Vec<Question>) -> File {
    #[derive(Serialize)]
    struct Golden {
        version: u32,
        questions: Vec<Question>,
    }
    let yaml = serde_saphyr::to_string(&Golden { version: 1, questions }).expect("questions are plain data");
    File { name: "golden.yaml".into(), text: format!("# Written by `cargo run -p tieout-samples`.\n{yaml}") }
}

/// One figure for each key, in the order of the keys.
pub fn per<T: Clone, K: Ord, F>(items: &[T], key: impl Fn(&T) -> K, figure: impl Fn(&[T]) -> F) -> Vec<(K, F)> {
    let mut groups = BTreeMap::<K, Vec<T>>::new();
    for item in items {
        groups.entry(key(item)).or_default().push(item.clone());
    }
    groups.into_iter().map(|(key, group)| (key, figure(&group))).collect()
}

/// Rows of a key and the figure of its group.
pub fn by<T: Clone, K: Ord + Serialize, F: Serialize>(
    items: &[T],
    key: impl Fn(&T) -> K,
    figure: impl Fn(&[T]) -> F,
) -> Rows {
    per(items, key, figure).into_iter().map(|(key, figure)| vec![json!(key), json!(figure)]).collect()
}

/// The rows with the largest last column, largest first.
pub fn top(count: usize, mut rows: Rows) -> Rows {
    let figure = |row: &Vec<Value>| row.last().and_then(Value::as_f64).expect("the last column is a number");
    rows.sort_by(|a, b| figure(b).total_cmp(&figure(a)));
    let mut neighbours = rows.windows(2).take(count);
    assert!(neighbours.all(|pair| figure(&pair[0]) > figure(&pair[1])), "a tie would allow several right answers");
    rows.truncate(count);
    rows
}

pub fn only<T: Clone>(items: &[T], keep: impl Fn(&T) -> bool) -> Vec<T> {
    items.iter().filter(|item| keep(item)).cloned().collect()
}

pub fn count_distinct<T, K: Ord>(items: &[T], key: impl Fn(&T) -> K) -> usize {
    items.iter().map(key).collect::<BTreeSet<_>>().len()
}

pub fn mean<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    items.iter().map(value).sum::<f64>() / items.len() as f64
}

pub fn share<T>(items: &[T], counts: impl Fn(&T) -> bool) -> f64 {
    mean(items, |item| f64::from(counts(item)))
}

pub fn find<T>(items: &[T], wanted: impl Fn(&T) -> bool) -> &T {
    items.iter().find(|item| wanted(item)).expect("every reference has its record")
}
