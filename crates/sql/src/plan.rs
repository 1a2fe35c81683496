//! The checked plan: relational operators over numbered columns. No node writes, or reads a file.
//!
//! Each [`ColumnId`] is defined by exactly one node. An expression may use a column of an enclosing query (in a
//! subquery, or on the right of a lateral join); that is all that correlation is.

use tieout_types::DataType;

use crate::expr::{Aggregate, ColumnId, Expr, SortKey, Window};

/// A query that passed the guard. Only this crate can build one, and it is never deserialized.
#[derive(Debug, Clone)]
pub struct CheckedPlan {
    pub(crate) root: Plan,
    pub(crate) outputs: Vec<Output>,
    pub(crate) column_types: Vec<DataType>,
}

impl CheckedPlan {
    pub fn root(&self) -> &Plan {
        &self.root
    }

    /// The result's columns, in order. Names may repeat.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// The type of every column in the plan, indexed by its id.
    pub fn column_types(&self) -> &[DataType] {
        &self.column_types
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Output {
    pub name: String,
    pub column: ColumnId,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Plan {
    /// Holds only the columns that the query uses, so perhaps none. Names are spelled as in the schema.
    Scan {
        table: String,
        columns: Vec<(ColumnId, String)>,
    },
    /// A SELECT without FROM reads one row of no columns.
    Values {
        columns: Vec<ColumnId>,
        rows: Vec<Vec<Expr>>,
    },
    /// Integers with an integer step, or timestamps with an interval step.
    Series {
        column: ColumnId,
        start: Expr,
        stop: Expr,
        step: Expr,
        inclusive: bool,
    },
    Filter {
        input: Box<Plan>,
        condition: Expr,
    },
    /// Yields exactly these columns, each under a new id, and keeps the order of rows.
    Project {
        input: Box<Plan>,
        columns: Vec<(ColumnId, Expr)>,
    },
    /// A comma or CROSS join is an inner join without a condition.
    Join {
        left: Box<Plan>,
        right: Box<Plan>,
        kind: JoinKind,
        on: Option<Expr>,
    },
    /// Yields the keys, then the aggregates; without keys, exactly one row. Grouping sets are a union of these.
    Aggregate {
        input: Box<Plan>,
        keys: Vec<(ColumnId, Expr)>,
        aggregates: Vec<(ColumnId, Aggregate)>,
    },
    /// Adds columns to its input's.
    Window {
        input: Box<Plan>,
        windows: Vec<(ColumnId, Window)>,
    },
    /// Keeps the first row for each value of `on`, and the order of rows.
    Distinct {
        input: Box<Plan>,
        on: Vec<ColumnId>,
    },
    Sort {
        input: Box<Plan>,
        keys: Vec<SortKey>,
    },
    Limit {
        input: Box<Plan>,
        offset: u64,
        count: Option<u64>,
    },
    /// Both inputs are a `Project` of the same types as `columns`, matched by position.
    SetOperation {
        operator: SetOperator,
        all: bool,
        left: Box<Plan>,
        right: Box<Plan>,
        columns: Vec<ColumnId>,
    },
    /// One use of an uncorrelated CTE, bound afresh. Uses with one `id` yield the same rows, column by column, so
    /// they can be computed once.
    Shared {
        id: u32,
        input: Box<Plan>,
    },
    /// Runs `step` on the previous round's rows until it yields none. Inputs are as for `SetOperation`.
    Recursive {
        id: u32,
        all: bool,
        seed: Box<Plan>,
        step: Box<Plan>,
        columns: Vec<ColumnId>,
    },
    /// The previous round's rows of the enclosing `Recursive` with this id.
    PreviousRound {
        id: u32,
        columns: Vec<ColumnId>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JoinKind {
    Inner,
    Left,
    Right,
    Full,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SetOperator {
    Union,
    Intersect,
    Except,
}
