//! Where rows come from: tables, VALUES, series, and CTEs that are used more than once.

use std::cmp::Ordering;
use std::collections::HashMap;

use tieout_sql::function::ScalarFunction;
use tieout_sql::{ColumnId, Expr, Plan};
use tieout_types::{Value, message};

use super::subquery::Domain;
use super::{Executor, Frame};
use crate::failure::{Result, bad_value, internal, too_large};
use crate::scalar::{self, compare};
use crate::vector::Vector;

const MAX_SERIES_ROWS: usize = 10_000_000;

impl Executor<'_> {
    pub(super) fn scan(&self, name: &str, columns: &[(ColumnId, String)]) -> Result<Frame> {
        let missing = || internal(format_args!("the table \"{name}\" is not as its schema says"));
        let height = self.tables.height(name).ok_or_else(missing)?;
        let columns =
            columns.iter().map(|(id, column)| Ok((*id, self.tables.column(name, column).ok_or_else(missing)?.clone())));
        Ok(Frame::new(height, columns.collect::<Result<Vec<_>>>()?))
    }

    pub(super) fn values(&self, columns: &[ColumnId], rows: &[Vec<Expr>], domain: Option<&Domain>) -> Result<Frame> {
        let outer = Domain::rows(domain);
        let each_outer_row: Vec<u32> = rows.iter().flat_map(|_| 0..outer.height() as u32).collect();
        let mut frame = outer.take(&each_outer_row.into());
        for (position, &id) in columns.iter().enumerate() {
            let parts = rows.iter().map(|row| self.evaluate(&row[position], &outer));
            let empty = Vector::repeated(self.type_of(id), &Value::Null, 0);
            frame.insert(id, Vector::concat(&[Ok(empty)].into_iter().chain(parts).collect::<Result<Vec<_>>>()?));
        }
        Ok(frame)
    }

    pub(super) fn series(
        &self,
        column: ColumnId,
        bounds: [&Expr; 3],
        inclusive: bool,
        domain: Option<&Domain>,
    ) -> Result<Frame> {
        let outer = Domain::rows(domain);
        let bounds = self.evaluate_all(bounds, &outer)?;
        let (mut values, mut outer_rows) = (Vec::new(), Vec::new());
        for row in 0..outer.height() {
            let [start, stop, step] = [0, 1, 2].map(|position| bounds[position].get(row));
            extend_series(&mut values, start, &stop, &step, inclusive)?;
            outer_rows.resize(values.len(), row as u32);
        }
        let mut frame = outer.take(&outer_rows.into());
        frame.insert(column, Vector::from_values(self.type_of(column), values));
        Ok(frame)
    }

    pub(super) fn shared(
        &self,
        id: u32,
        input: &Plan,
        conditions: Vec<Expr>,
        domain: Option<&Domain>,
    ) -> Result<Frame> {
        let is_use = |plan: &&Plan| matches!(plan, Plan::Shared { id: other, .. } if *other == id);
        let used_once = self.plan.root().descendants().into_iter().filter(is_use).count() < 2;
        let nodes = input.descendants();
        let changes_by_round =
            |plan: &&Plan| matches!(plan, Plan::PreviousRound { id, .. } if self.rounds.borrow().contains_key(id));
        let in_recursion = !self.rounds.borrow().is_empty();
        if domain.is_some() || (used_once && !in_recursion) || nodes.iter().any(changes_by_round) {
            return self.filtered(input, conditions, domain);
        }
        // Every use is bound alike, so their columns correspond in the order in which they are defined.
        let ids: Vec<ColumnId> = nodes.iter().flat_map(|plan| plan.defined_columns()).collect();
        let known = self.shared.borrow().get(&id).filter(|(first_ids, _)| first_ids.len() == ids.len()).cloned();
        let frame = match known {
            Some((first_ids, frame)) => {
                let names: HashMap<ColumnId, ColumnId> = first_ids.into_iter().zip(ids).collect();
                frame.renamed(|id| names.get(&id).copied())
            }
            None => {
                let frame = self.frame(input, None)?;
                self.shared.borrow_mut().insert(id, (ids, frame.clone()));
                frame
            }
        };
        self.filter(frame, conditions)
    }
}

/// Each value is the one before it plus the step, so a month's step from the 31st settles on an earlier day.
fn extend_series(values: &mut Vec<Value>, start: Value, stop: &Value, step: &Value, inclusive: bool) -> Result<()> {
    if [&start, stop, step].contains(&&Value::Null) {
        return Ok(());
    }
    let advance = |value: &Value| scalar::call(ScalarFunction::Add, &[value.clone(), step.clone()]);
    let direction = compare(&start, &advance(&start)?);
    if direction == Ordering::Equal {
        return Err(bad_value(message!("engine.zero_step")));
    }
    let mut value = start;
    while compare(&value, stop) == direction || (inclusive && value == *stop) {
        if values.len() >= MAX_SERIES_ROWS {
            return Err(too_large(message!("engine.series_too_long")));
        }
        let next = advance(&value)?;
        values.push(std::mem::replace(&mut value, next));
    }
    Ok(())
}
