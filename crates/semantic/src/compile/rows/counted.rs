//! Which rows count: the table's rules, unless the plan asks about the very rows that they name.

use sqlparser::ast::{Expr, FunctionArg, FunctionArgExpr, FunctionArguments};
use tieout_types::definitions::Standing;
use tieout_types::names::unquote;
use tieout_types::plan::WindowKind::{Moving, Running, Whole};
use tieout_types::plan::{Expression, Statistic};
use tieout_types::{Table, message};

use super::{FigureSide, RowSet};
use crate::compile::measures::Aggregation;
use crate::compile::names::{columns_named, needs_table};
use crate::compile::stages::{RowStep, Stages};
use crate::error::PlanErrorKind::Impossible;
use crate::error::Result;
use crate::model::BoundRule;
use crate::tree::{self, sql};

impl<'a> Stages<'a> {
    /// Those that are neither declined nor lifted.
    pub fn rules_in_force(&self, aggregation: &Aggregation<'a>) -> Vec<BoundRule<'a>> {
        let own = aggregation.condition.map(|sql| self.model.columns_in(aggregation.table, sql)).unwrap_or_default();
        let mut rules = self.unlifted(&aggregation.rules, &aggregation.within);
        // A metric of money out says itself which way its rows go.
        rules.retain(|rule| !rule.subtracts || !own.iter().any(|column| self.model.lifts(rule, &column.name, true)));
        rules
    }

    /// Those that hold for a list, which is a figure of whatever it is sorted by.
    pub fn rules_of_records(&self, table: &'a Table) -> Vec<BoundRule<'a>> {
        let sorted = self.record_order.iter().flatten().flat_map(|key| columns_named(self.model, &key.by));
        let mut rules = self.model.rules_for(table, &sorted.collect::<Vec<_>>(), false);
        rules.retain(|rule| !rule.subtracts);
        self.unlifted(&rules, &[])
    }

    fn unlifted(&self, rules: &[BoundRule<'a>], within: &[Expression]) -> Vec<BoundRule<'a>> {
        let measures = self.measures.iter().flat_map(|(measure, _)| measure.value.parts());
        let in_measures = measures.filter_map(|part| match part {
            Expression::Where(_, condition) | Expression::If(condition, ..) => Some(&**condition),
            Expression::Statistic(Statistic::Rate, condition) => Some(&**condition),
            _ => None,
        });
        let conditions = self.row_steps.iter().map(RowStep::expression).chain(within).chain(in_measures);
        let conditions: Vec<_> = conditions.flat_map(asked_for).map(|condition| (condition, true)).collect();
        // The parts of a change are of the same rows as the whole.
        let keys = self
            .keys
            .iter()
            .filter(|_| self.record_order.is_none() && self.explain.is_none())
            .map(|key| (&key.value, false));
        let uses: Vec<_> = conditions.into_iter().chain(keys).collect();
        let is_lifted = |rule: &BoundRule<'a>| {
            let time = self.model.definitions.table(&rule.table.name).and_then(|it| it.time.as_deref());
            let is_dated = time.is_some_and(|time| self.model.lifts(rule, &unquote(time), false));
            uses.iter().any(|&(expression, is_filter)| {
                let mut own =
                    columns_named(self.model, expression).into_iter().filter(|it| it.0.name == rule.table.name);
                is_dated && expression.parts().contains(&&Expression::Time)
                    || own.any(|(_, column)| self.model.lifts(rule, column, is_filter))
            })
        };
        rules.iter().filter(|rule| rule.rule.standing != Standing::Declined && !is_lifted(rule)).cloned().collect()
    }

    /// Whether the plan splits, filters or lists by a column of the table's lines.
    pub fn reads_lines(&self, table: &Table) -> bool {
        self.line_column(table).is_some()
    }

    fn line_column(&self, table: &Table) -> Option<&'a str> {
        let parent = self.model.parent(table)?;
        let order = self.record_order.iter().flatten().map(|key| &key.by);
        let expressions = self.row_steps.iter().map(RowStep::expression).chain(self.keys.iter().map(|key| &key.value));
        let mut columns = expressions.chain(order).flat_map(|expression| columns_named(self.model, expression));
        columns.find(|(owner, column)| owner.name == table.name && !parent.has(column)).map(|(_, column)| column)
    }
}

/// The parts of a condition that ask for some rows. One that only drops more of them lifts no rule.
fn asked_for(condition: &Expression) -> Vec<&Expression> {
    match condition {
        Expression::All(each) => each.iter().flat_map(asked_for).collect(),
        Expression::Not(inner) if matches!(**inner, Expression::OneOf(..) | Expression::Contains(..)) => Vec::new(),
        _ => vec![condition],
    }
}

impl<'a> RowSet<'a> {
    /// A list of a parent's columns alone has each parent once.
    pub fn of_records(stages: &Stages<'a>, follows_rules: bool) -> Result<Self> {
        let table = stages.from.ok_or_else(needs_table)?;
        let mut rows = Self::new(stages.model, stages.language, table);
        rows.source.per_parent = stages.model.parent(table).is_some() && !stages.reads_lines(table);
        if follows_rules {
            rows.leave_out(&stages.rules_of_records(table))?;
        }
        rows.take_steps(stages, FigureSide::Current)?;
        Ok(rows)
    }

    pub fn follow(&mut self, rules: &[BoundRule<'a>]) -> Result<()> {
        for rule in rules.iter().filter(|rule| rule.subtracts && rule.rule.standing.is_applied()) {
            let condition = self.meets(rule)?;
            self.subtracted.push(condition);
        }
        self.leave_out(rules)
    }

    pub fn leave_out(&mut self, rules: &[BoundRule<'a>]) -> Result<()> {
        for rule in rules.iter().filter(|rule| !rule.subtracts && rule.rule.standing.is_applied()) {
            let counts = sql!("$1 IS NOT TRUE", self.meets(rule)?);
            self.conditions.push(counts);
        }
        Ok(())
    }

    pub fn meets(&mut self, rule: &BoundRule) -> Result<Expr> {
        self.source.fragment(&rule.route, &rule.rule.condition)
    }

    pub(super) fn signed(&self, mut aggregate: Expr) -> Expr {
        if self.subtracted.is_empty() {
            return aggregate;
        }
        let condition = tree::chain("OR", self.subtracted.clone());
        tree::substitute(&mut aggregate, &mut |node| {
            let Expr::Function(call) = node else { return None };
            let mut call = Some(call.clone()).filter(|call| call.name.to_string().eq_ignore_ascii_case("sum"))?;
            let FunctionArguments::List(list) = &mut call.args else { return None };
            let FunctionArg::Unnamed(FunctionArgExpr::Expr(value)) = list.args.first_mut()? else { return None };
            *value = sql!("CASE WHEN $1 THEN -$2 ELSE $2 END", condition, *value);
            Some(Expr::Function(call))
        });
        aggregate
    }

    /// A window over lines would take a parent's figure once for each.
    pub(super) fn check_window(&self, window: &Expression) -> Result<()> {
        let table = self.source.table;
        let Some(parent) = self.model.parent(table).filter(|_| !self.source.per_parent) else { return Ok(()) };
        let Expression::Window {
            kind: Whole(statistic) | Running(statistic) | Moving(statistic, _), of: Some(of), ..
        } = window
        else {
            return Ok(());
        };
        let columns = columns_named(self.model, of);
        let is_of_parent =
            !columns.is_empty() && columns.iter().all(|(owner, it)| owner.name == table.name && parent.has(it));
        if is_of_parent && !matches!(statistic, Statistic::Min | Statistic::Max) {
            return Err(Impossible.because(message!(
                "meaning.repeated_on_lines",
                column = columns[0].1,
                parent = parent.name
            )));
        }
        Ok(())
    }

    /// An order's total cannot be shared out among its lines.
    pub(super) fn check_parents(&self, stages: &Stages<'a>, aggregation: &Aggregation<'a>) -> Result<()> {
        let line = self.source.line_column().or_else(|| stages.line_column(aggregation.table));
        match line.zip(self.model.parent(aggregation.table)).filter(|_| aggregation.needs_each_parent_once()) {
            Some((column, parent)) => {
                let (name, parent) = (&self.purpose, &parent.name);
                Err(Impossible.because(message!("meaning.not_by_line", name, parent, column)))
            }
            None => Ok(()),
        }
    }
}
