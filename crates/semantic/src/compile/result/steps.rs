//! The steps after the first result. Each goes into the query at hand where SQL's order of clauses allows, and
//! otherwise into a new one that reads from it.

use tieout_messages::say;
use tieout_types::definitions::Format;
use tieout_types::plan::{Expression, OrderKey, ShareBase, Statistic, Step, WindowKind};
use tieout_types::{DataType, message};

use super::values::OverGroups;
use super::{Provenance, ResultColumn, ResultSet};
use crate::compile::columns::{ColumnKind, capitalized, column_name};
use crate::compile::scalar::{Scale, bind};
use crate::compile::stages::{check_take, has_window, out_of_order};
use crate::compile::statistic;
use crate::describe::expression_words;
use crate::error::{PlanErrorKind, Result};

impl ResultSet<'_> {
    pub fn apply(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Filter(condition) => self.filter(condition),
            Step::Derive(columns) => columns.iter().try_for_each(|column| self.derive(column, true).map(drop)),
            Step::Sort(keys) => self.sort(keys),
            Step::Take { count, per, ties } => self.take(*count, per, *ties),
            Step::Select(columns) => self.choose(columns),
            Step::Aggregate { by, measures } => self.aggregate(by, measures),
            Step::Share(base) if *base != ShareBase::Unfiltered => self.share(base),
            _ => Err(PlanErrorKind::Invalid.because(out_of_order())),
        }
    }

    fn filter(&mut self, condition: &Expression) -> Result<()> {
        self.make_room_for(condition);
        let value = bind(self, condition)?;
        value.expect(DataType::Boolean, condition, self.stages.language)?;
        // A share is of all groups, so it is taken before any is left out.
        let clause = match self.is_aggregating {
            _ if has_window(condition) || self.has_windows() || !self.select.qualify.is_empty() => {
                &mut self.select.qualify
            }
            true => &mut self.select.having,
            false => &mut self.select.conditions,
        };
        clause.push(value.sql);
        Ok(())
    }

    fn derive(&mut self, written: &Expression, is_shown: bool) -> Result<usize> {
        self.make_room_for(written);
        let column = ResultColumn::value(written, bind(self, written)?, self.stages.language);
        self.add(&column_name(written), ResultColumn { is_shown, is_windowed: has_window(written), ..column });
        Ok(self.columns.len() - 1)
    }

    pub(super) fn position(&mut self, expression: &Expression) -> Result<usize> {
        self.columns.iter().rposition(|column| column.is(expression)).map_or_else(|| self.derive(expression, false), Ok)
    }

    fn take(&mut self, count: u32, per: &[Expression], ties: bool) -> Result<()> {
        let is_plain = per.is_empty() && !ties;
        check_take(count, is_plain || !self.order.is_empty())?;
        if is_plain {
            if self.full_order().iter().any(|&(at, _)| !self.is_sorted_by_name(at)) && !self.is_plain() {
                self.wrap();
            }
            self.select.limit = Some(self.select.limit.map_or(count, |limit| limit.min(count)));
            return Ok(());
        }
        let per = self.with_their_keys(per)?;
        let written = |at: usize| self.columns[at].reference();
        let order = if ties { self.order.clone() } else { self.full_order() };
        let order = order.into_iter().map(|(at, descending)| OrderKey { by: written(at), descending }).collect();
        let partition: Vec<_> = per.iter().map(|&at| written(at)).collect();
        self.filter(&statistic::taken(count, &partition, ties, order))?;
        self.order.splice(..0, per.into_iter().map(|at| (at, false)));
        Ok(())
    }

    /// Their positions. A dimension brings its key, since two members may share a label.
    fn with_their_keys(&mut self, expressions: &[Expression]) -> Result<Vec<usize>> {
        let mut positions = Vec::new();
        for expression in expressions {
            let at = self.position(expression)?;
            let is_keyed = self.columns.get(at + 1).is_some_and(|next| matches!(next.output.kind, ColumnKind::Key(_)));
            for at in at..=at + usize::from(is_keyed) {
                if !positions.contains(&at) {
                    positions.push(at);
                }
            }
        }
        Ok(positions)
    }

    fn choose(&mut self, chosen: &[Expression]) -> Result<()> {
        if chosen.is_empty() {
            return Err(PlanErrorKind::Invalid.because(message!("plan.unsound_values")));
        }
        let positions = chosen.iter().map(|column| self.position(column)).collect::<Result<Vec<_>>>()?;
        if !self.is_plain() {
            self.wrap();
        }
        let place = |at: usize| positions.iter().position(|&chosen| chosen == at);
        let mut arranged: Vec<usize> = (0..self.columns.len()).collect();
        arranged.sort_by_key(|&at| place(at).unwrap_or(usize::MAX));
        for (at, _) in &mut self.order {
            *at = arranged.iter().position(|old| old == at).unwrap_or_default();
        }
        let moved = |&at: &usize| ResultColumn { is_shown: place(at).is_some(), ..self.columns[at].clone() };
        self.columns = arranged.iter().map(moved).collect();
        Ok(())
    }

    fn share(&mut self, base: &ShareBase) -> Result<()> {
        let (language, per) =
            (self.stages.language, if let ShareBase::Within(per) = base { per.clone() } else { Vec::new() });
        let is_total = |it: &&ResultColumn| matches!(it.provenance, Provenance::Measure(..)) && it.value.adds_up;
        let totals: Vec<_> = self.shown().filter(is_total).cloned().collect();
        if totals.is_empty() {
            return Err(PlanErrorKind::Impossible.because(message!("plan.nothing_to_share")));
        }
        for total in totals {
            let (kind, of) = (WindowKind::Whole(Statistic::Sum), Some(total.reference().into()));
            let whole = Expression::Window { kind, of, per: per.clone(), order: Vec::new() };
            let share = Expression::Divide(total.reference().into(), whole.into());
            let at = self.derive(&Expression::Named(format!("{}_share", total.output.name), share.into()), true)?;
            let column = &mut self.columns[at];
            column.output.label = capitalized(&say!(
                language,
                "semantic.share_label",
                label = expression_words(&total.written, language)
            ));
            (column.value.scale, column.output.kind) =
                (Scale::Figure(Format::Percent), ColumnKind::Figure(Format::Percent));
            column.written = Expression::Share(total.written.into());
        }
        Ok(())
    }

    fn aggregate(&mut self, by: &[Expression], measures: &[Expression]) -> Result<()> {
        if by.is_empty() && measures.is_empty() {
            return Err(PlanErrorKind::Invalid.because(message!("semantic.name_metric_compute")));
        }
        let keys = self.with_their_keys(by)?;
        self.wrap();
        let (mut result, language) = (Self::new(self.stages, self.select.clone()), self.stages.language);
        for (position, &at) in keys.iter().enumerate() {
            let ResultColumn { written, value, output, .. } = &self.columns[at];
            let mut key = ResultColumn {
                provenance: Provenance::Key(position),
                ..ResultColumn::key(written, value.clone(), language)
            };
            key.output.label.clone_from(&output.label);
            if let ColumnKind::Key(_) = output.kind {
                key.output.kind = output.kind.clone();
            }
            result.add(&output.name, key);
        }
        // A measure's name must not hide a column that it is taken of.
        result.names = self.names.clone();
        for (position, measure) in measures.iter().enumerate() {
            let column = ResultColumn::value(
                measure,
                bind(&mut OverGroups { groups: self, within: Vec::new() }, measure)?,
                language,
            );
            result
                .add(&column_name(measure), ResultColumn { provenance: Provenance::Measure(position, &[]), ..column });
        }
        (result.select.groups, result.is_aggregating) = (keys.len(), true);
        (result.overlaps, result.lacks_empty_groups) = (self.overlaps, self.lacks_empty_groups);
        let keys = keys.iter().map(|&at| self.columns[at].value.clone()).collect();
        result.before_aggregate = Some((Self { before_aggregate: None, ..self.clone() }.into(), keys));
        result.sort_by_default();
        *self = result;
        Ok(())
    }
}
