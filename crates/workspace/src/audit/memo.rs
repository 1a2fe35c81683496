//! What the checks have measured on whole columns, kept until a table changes so that only a first question pays.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use chrono::NaiveDate;

/// Each entry is under the names of the tables and columns that it is about.
#[derive(Debug, Clone, Default)]
pub struct Memo {
    pub(super) repeated_keys: Remembered<usize>,
    pub(super) disagreements: Remembered<bool>,
    pub(super) orphans: Remembered<usize>,
    pub(super) days: Remembered<Rc<[NaiveDate]>>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Remembered<T>(RefCell<HashMap<Vec<String>, T>>);

impl<T: Clone> Remembered<T> {
    pub fn get(&self, names: Vec<String>, measure: impl FnOnce() -> T) -> T {
        self.0.borrow_mut().entry(names).or_insert_with(measure).clone()
    }
}
