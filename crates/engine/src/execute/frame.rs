//! The rows between two operators. A filter, join or sort only records which rows it chose; a column's values are
//! gathered when something reads them, and those that nothing reads never are.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use tieout_sql::ColumnId;

use crate::failure::{Result, internal};
use crate::vector::{Picks, Vector};

/// It may hold more columns than its operator yields. Ids are unique, so those are never in the way.
#[derive(Debug, Clone)]
pub struct Frame {
    height: usize,
    slots: BTreeMap<ColumnId, Slot>,
}

#[derive(Debug, Clone)]
pub struct Slot {
    /// The column as it was scanned or computed.
    pub source: Vector,
    /// The rows of `source` that are here; `None` for all of them, in order.
    pub picks: Option<Picks>,
    gathered: Rc<OnceCell<Vector>>,
}

impl Frame {
    pub fn new(height: usize, columns: impl IntoIterator<Item = (ColumnId, Vector)>) -> Self {
        let mut frame = Self { height, slots: BTreeMap::new() };
        columns.into_iter().for_each(|(id, vector)| frame.insert(id, vector));
        frame
    }

    /// One row of no columns.
    pub fn unit() -> Self {
        Self::new(1, [])
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn has(&self, id: ColumnId) -> bool {
        self.slots.contains_key(&id)
    }

    pub fn has_all(&self, ids: &BTreeSet<ColumnId>) -> bool {
        ids.iter().all(|&id| self.has(id))
    }

    pub fn slot(&self, id: ColumnId) -> Result<&Slot> {
        self.slots.get(&id).ok_or_else(|| internal(format_args!("column {} is not in scope", id.0)))
    }

    pub fn column(&self, id: ColumnId) -> Result<Vector> {
        let Slot { source, picks, gathered } = self.slot(id)?;
        Ok(picks.as_ref().map_or(source, |picks| gathered.get_or_init(|| source.take(picks))).clone())
    }

    pub fn columns(&self, ids: &[ColumnId]) -> Result<Vec<Vector>> {
        ids.iter().map(|&id| self.column(id)).collect()
    }

    pub fn insert(&mut self, id: ColumnId, source: Vector) {
        self.slots.insert(id, Slot { source, picks: None, gathered: Rc::default() });
    }

    pub fn alias(&mut self, id: ColumnId, existing: ColumnId) -> Result<()> {
        self.slots.insert(id, self.slot(existing)?.clone());
        Ok(())
    }

    /// Keeps the columns that get a name, under that name.
    pub fn renamed(&self, name: impl Fn(ColumnId) -> Option<ColumnId>) -> Self {
        let slots = self.slots.iter().filter_map(|(&id, slot)| Some((name(id)?, slot.clone())));
        Self { height: self.height, slots: slots.collect() }
    }

    pub fn only(&self, ids: &BTreeSet<ColumnId>) -> Self {
        self.renamed(|id| ids.contains(&id).then_some(id))
    }

    pub fn take(&self, picks: &Picks) -> Self {
        // Columns of one table share their picks, so those are composed once.
        let mut composed: Vec<(&Picks, Picks)> = Vec::new();
        let mut slots = BTreeMap::new();
        for (&id, slot) in &self.slots {
            let picks = slot.picks.as_ref().map_or_else(
                || picks.clone(),
                |earlier| {
                    let known = composed.iter().position(|(other, _)| other.is(earlier)).unwrap_or_else(|| {
                        composed.push((earlier, earlier.take(picks)));
                        composed.len() - 1
                    });
                    composed[known].1.clone()
                },
            );
            slots.insert(id, Slot { source: slot.source.clone(), picks: Some(picks), gathered: Rc::default() });
        }
        Self { height: picks.len(), slots }
    }

    /// `rows` are ascending and without repeats.
    pub fn keep(self, rows: Vec<u32>) -> Self {
        if rows.len() == self.height { self } else { self.take(&rows.into()) }
    }

    pub fn slice(self, offset: u64, count: Option<u64>) -> Self {
        let end = count.map_or(u64::MAX, |count| offset.saturating_add(count)).min(self.height as u64);
        self.keep((offset.min(end) as u32..end as u32).collect())
    }

    /// The columns of both, which are equally high. Where both have a column, this one's stays.
    pub fn beside(mut self, other: Self) -> Self {
        for (id, slot) in other.slots {
            self.slots.entry(id).or_insert(slot);
        }
        self
    }
}
