//! Where each column of a plan comes from.

use std::collections::{BTreeSet, HashMap};

use crate::expr::{Aggregate, Window};
use crate::{ColumnId, Expr, ExprKind, Plan};

/// The definition of every column in a plan, its subqueries included.
pub struct Lineage<'a> {
    origins: HashMap<ColumnId, Origin<'a>>,
}

#[derive(Debug, Clone)]
pub enum Origin<'a> {
    Source(Source<'a>),
    /// By a `Project`, or as a key of an `Aggregate`.
    Computed(&'a Expr),
    /// `node` is the `Plan::Aggregate` that computes it.
    Aggregate {
        aggregate: &'a Aggregate,
        node: &'a Plan,
    },
    Window(&'a Window),
    /// By a set operation or a recursion, from these columns of its inputs.
    Merged(Vec<ColumnId>),
    /// By VALUES, a series or the previous round of a recursion.
    Generated,
}

/// A column of a loaded table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Source<'a> {
    pub table: &'a str,
    pub column: &'a str,
    /// The scan's first column, which tells apart two uses of one table.
    pub scan: ColumnId,
    /// The id that the scan gives this column.
    pub id: ColumnId,
}

impl<'a> Lineage<'a> {
    pub fn of(root: &'a Plan) -> Self {
        let mut origins = HashMap::new();
        for node in root.descendants() {
            match node {
                Plan::Scan { table, columns } => {
                    origins.extend(columns.iter().map(|(id, column)| {
                        (*id, Origin::Source(Source { table, column, scan: columns[0].0, id: *id }))
                    }))
                }
                Plan::Project { columns, .. } => {
                    origins.extend(columns.iter().map(|(id, expr)| (*id, Origin::Computed(expr))));
                }
                Plan::Aggregate { keys, aggregates, .. } => {
                    origins.extend(keys.iter().map(|(id, key)| (*id, Origin::Computed(key))));
                    origins
                        .extend(aggregates.iter().map(|(id, aggregate)| (*id, Origin::Aggregate { aggregate, node })));
                }
                Plan::Window { windows, .. } => {
                    origins.extend(windows.iter().map(|(id, window)| (*id, Origin::Window(window))));
                }
                Plan::SetOperation { left, right, columns, .. }
                | Plan::Recursive { seed: left, step: right, columns, .. } => {
                    let pairs = left.columns().into_iter().zip(right.columns());
                    origins.extend(columns.iter().zip(pairs).map(|(id, (a, b))| (*id, Origin::Merged(vec![a, b]))));
                }
                _ => origins.extend(node.defined_columns().into_iter().map(|id| (id, Origin::Generated))),
            }
        }
        Self { origins }
    }

    /// The column's definition, past any number of mere renamings.
    pub fn origin(&self, mut id: ColumnId) -> &Origin<'a> {
        loop {
            match self.origins.get(&id).unwrap_or(&Origin::Generated) {
                Origin::Computed(Expr { kind: ExprKind::Column(renamed), .. }) => id = *renamed,
                origin => return origin,
            }
        }
    }

    /// The table column that the expression is, past renamings and casts.
    pub fn source(&self, expr: &Expr) -> Option<Source<'a>> {
        match &expr.kind {
            ExprKind::Cast { input, .. } => self.source(input),
            ExprKind::Column(id) => match self.origin(*id) {
                Origin::Source(source) => Some(*source),
                Origin::Computed(expr) => self.source(expr),
                _ => None,
            },
            _ => None,
        }
    }

    /// Every table column that the expression's value is computed from; not those that only choose its rows.
    pub fn sources(&self, expr: &Expr) -> BTreeSet<Source<'a>> {
        let (mut sources, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), value_columns(expr));
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            match self.origin(id) {
                Origin::Source(source) => sources.extend([*source]),
                Origin::Computed(expr) => pending.extend(value_columns(expr)),
                Origin::Aggregate { aggregate: Aggregate { arguments, .. }, .. }
                | Origin::Window(Window { arguments, .. }) => pending.extend(arguments.iter().flat_map(value_columns)),
                Origin::Merged(columns) => pending.extend(columns),
                Origin::Generated => {}
            }
        }
        sources
    }
}

fn value_columns(expr: &Expr) -> Vec<ColumnId> {
    let columns = expr.descendants().into_iter().flat_map(|expr| match &expr.kind {
        ExprKind::Column(id) => vec![*id],
        ExprKind::Scalar(plan) => plan.columns(),
        _ => vec![],
    });
    columns.collect()
}
