//! GROUP BY: its keys and grouping sets, and the rule that every later column is a key or an aggregate.

use std::collections::BTreeSet;

use sqlparser::ast;
use tieout_types::{DataType, message};

use super::Binder;
use super::projection::{Item, item_at};
use super::scope::{Level, forbid};
use crate::plan::SetOperator;
use crate::refusal::{Result, refuse_present};
use crate::{ColumnId, Expr, Plan, Refusal};

const MAX_SETS: usize = 64;

/// Positions in `Grouping::keys`.
type Set = BTreeSet<usize>;

pub(super) struct Grouping {
    pub keys: Vec<Expr>,
    sets: Vec<Set>,
}

impl Default for Grouping {
    fn default() -> Self {
        Self { keys: Vec::new(), sets: vec![Set::new()] }
    }
}

impl Binder<'_> {
    pub(super) fn group_by(&mut self, group_by: &ast::GroupByExpr, items: &[Item]) -> Result<Option<Grouping>> {
        let (ast::GroupByExpr::All(modifiers) | ast::GroupByExpr::Expressions(_, modifiers)) = group_by;
        refuse_present(&[(!modifiers.is_empty(), &message!("sql.group_modifier"))])?;
        let mut grouping = Grouping::default();
        match group_by {
            ast::GroupByExpr::Expressions(elements, _) if elements.is_empty() => return Ok(None),
            ast::GroupByExpr::Expressions(elements, _) => {
                for element in elements {
                    let sets = self.grouping_sets(element, items, &mut grouping)?;
                    grouping.sets = product(&grouping.sets, &sets)?;
                }
            }
            ast::GroupByExpr::All(_) => {
                let late = self.level().late_columns();
                for (_, expr) in items {
                    let columns = expr.free_columns();
                    if !columns.is_empty() && columns.is_disjoint(&late) {
                        let key = grouping.add_key(expr.clone());
                        grouping.sets[0].insert(key);
                    }
                }
                if grouping.keys.is_empty() {
                    return Ok(None);
                }
            }
        }
        let late = self.level().late_columns();
        grouping.keys.iter().try_for_each(|key| forbid(key, &late, "GROUP BY"))?;
        Ok(Some(grouping))
    }

    /// Groups `input`, and rewrites the `later` expressions to read the groups.
    pub(super) fn aggregate(
        &mut self,
        input: Plan,
        grouping: Grouping,
        level: Level,
        later: Vec<&mut Expr>,
    ) -> Result<Plan> {
        let keys: Vec<(ColumnId, Expr)> =
            grouping.keys.into_iter().map(|key| (self.new_column(key.data_type), key)).collect();
        let ungrouped = level.scope.column_ids();
        for expr in later {
            read_keys(expr, &keys);
            if let Some(id) = expr.free_columns().intersection(&ungrouped).next() {
                let column = level.scope.columns.iter().find(|column| column.expr.free_columns().contains(id));
                let name = column.map(|column| column.written(level.scope.tables.len() > 1)).unwrap_or_default();
                return Err(Refusal::invalid(message!("sql.not_grouped", name)));
            }
        }
        let Level { aggregates, groupings, .. } = level;
        if grouping.sets.len() == 1 && groupings.is_empty() {
            return Ok(Plan::Aggregate { input: Box::new(input), keys, aggregates });
        }

        let mut columns: Vec<ColumnId> = keys.iter().map(|(id, _)| *id).collect();
        columns.extend(aggregates.iter().map(|(id, _)| *id).chain(groupings.iter().map(|(id, _)| *id)));
        let mut parts = Vec::new();
        for set in &grouping.sets {
            let key_or_null = |(at, (id, key)): (usize, &(ColumnId, Expr))| {
                if set.contains(&at) { self.column(*id) } else { Expr::null(key.data_type) }
            };
            let mut exprs: Vec<Expr> = keys.iter().enumerate().map(key_or_null).collect();
            exprs.extend(aggregates.iter().map(|(id, _)| self.column(*id)));
            for (_, arguments) in &groupings {
                exprs.push(grouping_bits(arguments, &keys, set)?);
            }
            let keys = set.iter().map(|at| keys[*at].clone()).collect();
            let grouped = Plan::Aggregate { input: Box::new(input.clone()), keys, aggregates: aggregates.clone() };
            let part = self.project(grouped, exprs);
            parts.push(self.copy_plan(&part)?);
        }
        let union =
            parts.into_iter().reduce(|left, right| self.union_all(left, right)).unwrap_or_else(Plan::single_row);
        let columns = columns.into_iter().zip(union.columns()).map(|(id, merged)| (id, self.column(merged))).collect();
        Ok(Plan::Project { input: Box::new(union), columns })
    }

    /// `GROUPING(a, b)`, whose value is known once the sets are.
    pub(super) fn grouping_column(&mut self, arguments: Vec<Expr>) -> Expr {
        let id = self.new_column(DataType::Integer);
        self.level().groupings.push((id, arguments));
        self.column(id)
    }

    fn union_all(&mut self, left: Plan, right: Plan) -> Plan {
        let columns = left.columns().into_iter().map(|id| self.new_column(self.type_of(id))).collect();
        let (left, right) = (Box::new(left), Box::new(right));
        let union = Plan::SetOperation { operator: SetOperator::Union, all: true, left, right, columns };
        let exprs = union.columns().into_iter().map(|id| self.column(id)).collect();
        self.project(union, exprs)
    }

    fn grouping_sets(&mut self, element: &ast::Expr, items: &[Item], grouping: &mut Grouping) -> Result<Vec<Set>> {
        let mut sets = |lists: &[Vec<ast::Expr>]| -> Result<Vec<Set>> {
            lists.iter().map(|list| self.key_set(list, items, grouping)).collect()
        };
        match element {
            ast::Expr::GroupingSets(lists) => sets(lists),
            ast::Expr::Rollup(lists) => {
                let steps = sets(lists)?;
                let prefix = |length| steps[..length].iter().flatten().copied().collect();
                Ok((0..=steps.len().min(MAX_SETS)).rev().map(prefix).collect())
            }
            ast::Expr::Cube(lists) => {
                sets(lists)?.into_iter().try_fold(vec![Set::new()], |cube, set| product(&cube, &[set, Set::new()]))
            }
            ast::Expr::Tuple(list) => Ok(vec![self.key_set(list, items, grouping)?]),
            key => Ok(vec![self.key_set(std::slice::from_ref(key), items, grouping)?]),
        }
    }

    fn key_set(&mut self, keys: &[ast::Expr], items: &[Item], grouping: &mut Grouping) -> Result<Set> {
        let position = |key| {
            let key = match item_at(key, items)? {
                Some(item) => self.copy(item)?,
                None => self.expr(key)?,
            };
            Ok(grouping.add_key(key))
        };
        keys.iter().map(position).collect()
    }
}

impl Grouping {
    fn add_key(&mut self, key: Expr) -> usize {
        self.keys.iter().position(|known| *known == key).unwrap_or_else(|| {
            self.keys.push(key);
            self.keys.len() - 1
        })
    }
}

fn product(left: &[Set], right: &[Set]) -> Result<Vec<Set>> {
    if left.len() * right.len() > MAX_SETS {
        return Err(Refusal::too_large(message!("sql.too_many_sets", max_sets = MAX_SETS)));
    }
    Ok(left.iter().flat_map(|a| right.iter().map(move |b| a | b)).collect())
}

fn grouping_bits(arguments: &[Expr], keys: &[(ColumnId, Expr)], set: &Set) -> Result<Expr> {
    let mut bits = 0;
    for argument in arguments {
        let at = keys.iter().position(|(_, key)| key == argument);
        let at = at.ok_or_else(|| Refusal::invalid(message!("sql.grouping_argument")))?;
        bits = bits << 1 | i64::from(!set.contains(&at));
    }
    Ok(Expr::integer(bits))
}

/// Replaces each largest part that is a key with that key's column. A constant stays, as some arguments must.
fn read_keys(expr: &mut Expr, keys: &[(ColumnId, Expr)]) {
    if let Some((id, _)) = keys.iter().find(|(_, key)| key == expr && key.as_literal().is_none()) {
        *expr = Expr::column(*id, expr.data_type);
        return;
    }
    expr.children_mut().into_iter().for_each(|child| read_keys(child, keys));
    if let Some(subquery) = expr.subquery_mut() {
        read_keys_in_plan(subquery, keys);
    }
}

fn read_keys_in_plan(plan: &mut Plan, keys: &[(ColumnId, Expr)]) {
    plan.expressions_mut().into_iter().for_each(|expr| read_keys(expr, keys));
    plan.inputs_mut().into_iter().for_each(|input| read_keys_in_plan(input, keys));
}
