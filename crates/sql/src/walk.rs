//! Walking plans and expressions. Each walker goes one level deep unless it says otherwise.

use std::collections::BTreeSet;

use crate::expr::{Aggregate, Window};
use crate::{ColumnId, Expr, ExprKind, Plan};

/// Writes the walkers once for shared and once for mutable references.
macro_rules! walkers {
    ($inputs:ident, $expressions:ident, $children:ident, $subquery:ident, $iter:ident $(, $mut:tt)?) => {
        impl Plan {
            /// The operators that feed this one; not the subqueries in its expressions.
            pub fn $inputs(&$($mut)? self) -> Vec<&$($mut)? Plan> {
                match self {
                    Self::Scan { .. } | Self::Values { .. } | Self::Series { .. } | Self::PreviousRound { .. } => vec![],
                    Self::Filter { input, .. }
                    | Self::Project { input, .. }
                    | Self::Aggregate { input, .. }
                    | Self::Window { input, .. }
                    | Self::Distinct { input, .. }
                    | Self::Sort { input, .. }
                    | Self::Limit { input, .. }
                    | Self::Shared { input, .. } => vec![input],
                    Self::Join { left, right, .. } | Self::SetOperation { left, right, .. } => vec![left, right],
                    Self::Recursive { seed, step, .. } => vec![seed, step],
                }
            }

            /// The expressions that this operator itself evaluates.
            pub fn $expressions(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match self {
                    Self::Values { rows, .. } => rows.$iter().flatten().collect(),
                    Self::Series { start, stop, step, .. } => vec![start, stop, step],
                    Self::Filter { condition, .. } => vec![condition],
                    Self::Project { columns, .. } => columns.$iter().map(|(_, expr)| expr).collect(),
                    Self::Join { on, .. } => on.$iter().collect(),
                    Self::Aggregate { keys, aggregates, .. } => {
                        let inside = aggregates.$iter().flat_map(|(_, aggregate)| aggregate.$expressions());
                        keys.$iter().map(|(_, key)| key).chain(inside).collect()
                    }
                    Self::Window { windows, .. } => {
                        windows.$iter().flat_map(|(_, window)| window.$expressions()).collect()
                    }
                    Self::Sort { keys, .. } => keys.$iter().map(|key| &$($mut)? key.expr).collect(),
                    Self::Scan { .. }
                    | Self::Distinct { .. }
                    | Self::Limit { .. }
                    | Self::SetOperation { .. }
                    | Self::Shared { .. }
                    | Self::Recursive { .. }
                    | Self::PreviousRound { .. } => vec![],
                }
            }
        }

        impl Aggregate {
            pub fn $expressions(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                let order = self.order.$iter().map(|key| &$($mut)? key.expr);
                self.arguments.$iter().chain(self.filter.$iter()).chain(order).collect()
            }
        }

        impl Window {
            pub fn $expressions(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                let order = self.order.$iter().map(|key| &$($mut)? key.expr);
                self.arguments.$iter().chain(self.filter.$iter()).chain(self.partition.$iter()).chain(order).collect()
            }
        }

        impl Expr {
            /// The operands; not what is inside a subquery.
            pub fn $children(&$($mut)? self) -> Vec<&$($mut)? Expr> {
                match &$($mut)? self.kind {
                    ExprKind::Column(_) | ExprKind::Literal(_) | ExprKind::Scalar(_) | ExprKind::Exists(_) => vec![],
                    ExprKind::Cast { input, .. } | ExprKind::Not(input) | ExprKind::IsNull(input) => vec![input],
                    ExprKind::Compare { left, right, .. } => vec![left, right],
                    ExprKind::And(list)
                    | ExprKind::Or(list)
                    | ExprKind::Call { arguments: list, .. }
                    | ExprKind::Any { left: list, .. } => list.$iter().collect(),
                    ExprKind::InList { input, list } => std::iter::once(&$($mut)? **input).chain(list).collect(),
                    ExprKind::Case { branches, otherwise } => {
                        let branches = branches.$iter().flat_map(|(when, then)| [when, then]);
                        branches.chain([&$($mut)? **otherwise]).collect()
                    }
                }
            }

            /// The subquery of this very node, if it has one.
            pub fn $subquery(&$($mut)? self) -> Option<&$($mut)? Plan> {
                match &$($mut)? self.kind {
                    ExprKind::Scalar(plan) | ExprKind::Exists(plan) | ExprKind::Any { subquery: plan, .. } => Some(plan),
                    _ => None,
                }
            }
        }
    };
}

walkers!(inputs, expressions, children, subquery, iter);
walkers!(inputs_mut, expressions_mut, children_mut, subquery_mut, iter_mut, mut);

impl Plan {
    /// The columns that this operator yields, in order.
    pub fn columns(&self) -> Vec<ColumnId> {
        match self {
            Self::Filter { input, .. }
            | Self::Distinct { input, .. }
            | Self::Sort { input, .. }
            | Self::Limit { input, .. }
            | Self::Shared { input, .. } => input.columns(),
            Self::Join { left, right, .. } => [left.columns(), right.columns()].concat(),
            Self::Window { input, .. } => [input.columns(), self.defined_columns()].concat(),
            _ => self.defined_columns(),
        }
    }

    /// The columns that this operator introduces.
    pub fn defined_columns(&self) -> Vec<ColumnId> {
        fn ids<T>(columns: &[(ColumnId, T)]) -> Vec<ColumnId> {
            columns.iter().map(|(id, _)| *id).collect()
        }
        match self {
            Self::Scan { columns, .. } => ids(columns),
            Self::Project { columns, .. } => ids(columns),
            Self::Aggregate { keys, aggregates, .. } => [ids(keys), ids(aggregates)].concat(),
            Self::Window { windows, .. } => ids(windows),
            Self::Series { column, .. } => vec![*column],
            Self::Values { columns, .. }
            | Self::SetOperation { columns, .. }
            | Self::Recursive { columns, .. }
            | Self::PreviousRound { columns, .. } => columns.clone(),
            Self::Filter { .. }
            | Self::Join { .. }
            | Self::Distinct { .. }
            | Self::Sort { .. }
            | Self::Limit { .. }
            | Self::Shared { .. } => vec![],
        }
    }

    /// This operator and all below it, those of subqueries too, parents first.
    pub fn descendants(&self) -> Vec<&Plan> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(plan) = pending.pop() {
            found.push(plan);
            pending.extend(plan.expressions().into_iter().flat_map(Expr::descendants).filter_map(Expr::subquery));
            pending.extend(plan.inputs().into_iter().rev());
        }
        found
    }

    /// The columns of enclosing queries that are used anywhere in this plan. Empty unless it is correlated.
    pub fn outer_columns(&self) -> BTreeSet<ColumnId> {
        let plans = self.descendants();
        let exprs = plans.iter().flat_map(|plan| plan.expressions()).flat_map(Expr::descendants);
        let mut used: BTreeSet<ColumnId> = exprs.filter_map(Expr::as_column).collect();
        for id in plans.iter().flat_map(|plan| plan.defined_columns()) {
            used.remove(&id);
        }
        used
    }

    /// Rewrites every expression node in the whole plan, subqueries included, operands first.
    pub fn rewrite_expressions(&mut self, rewrite: &mut dyn FnMut(&mut Expr)) {
        self.inputs_mut().into_iter().for_each(|input| input.rewrite_expressions(rewrite));
        self.expressions_mut().into_iter().for_each(|expr| expr.rewrite(rewrite));
    }
}

impl Expr {
    /// This node and all its operands, parents first; not what is inside a subquery.
    pub fn descendants(&self) -> Vec<&Expr> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(expr) = pending.pop() {
            found.push(expr);
            pending.extend(expr.children().into_iter().rev());
        }
        found
    }

    /// Every column that the value depends on: those it names, and the outer columns of its subqueries.
    pub fn free_columns(&self) -> BTreeSet<ColumnId> {
        let mut columns = BTreeSet::new();
        for expr in self.descendants() {
            columns.extend(expr.as_column());
            columns.extend(expr.subquery().map(Plan::outer_columns).unwrap_or_default());
        }
        columns
    }

    pub fn has_subquery(&self) -> bool {
        self.descendants().iter().any(|expr| expr.subquery().is_some())
    }

    /// The conditions that must all hold, however the ANDs are nested.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::And(list) => list.iter().flat_map(Expr::conjuncts).collect(),
            _ => vec![self],
        }
    }

    pub fn into_conjuncts(self) -> Vec<Expr> {
        match self.kind {
            ExprKind::And(list) => list.into_iter().flat_map(Expr::into_conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// Rewrites every node, those in subqueries too, operands first.
    pub fn rewrite(&mut self, rewrite: &mut dyn FnMut(&mut Expr)) {
        self.children_mut().into_iter().for_each(|child| child.rewrite(rewrite));
        if let Some(plan) = self.subquery_mut() {
            plan.rewrite_expressions(rewrite);
        }
        rewrite(self);
    }
}
