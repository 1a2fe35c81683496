//! Syntax tree to checked plan. Nodes are destructured in full, so a clause that the parser learns cannot be ignored.

mod call;
mod cast;
mod copy;
mod expression;
mod from;
mod grouping;
mod list;
mod predicate;
mod projection;
mod query;
mod scope;
mod select;
mod series;
mod window;

use std::collections::HashSet;

use chrono::NaiveDate;
use sqlparser::ast;
use tieout_types::{DataType, Schema, message};

use crate::plan::Output;
use crate::refusal::Result;
use crate::{CheckedPlan, ColumnId, Expr, Plan, Refusal};

/// How deep the binder's own recursion may go.
const MAX_NESTING: usize = 64;

pub(crate) fn query_to_plan(query: &ast::Query, schema: &Schema, as_of: NaiveDate) -> Result<CheckedPlan> {
    let mut binder = Binder {
        schema,
        as_of,
        column_types: Vec::new(),
        levels: Vec::new(),
        ctes: Vec::new(),
        cte_count: 0,
        expansion: None,
        nesting: 0,
        links: 0,
        work: 0,
    };
    let Relation { mut plan, outputs } = binder.query(query)?;
    binder.separate_subqueries(&mut plan, &mut HashSet::new());
    drop_unused_scan_columns(&mut plan);
    Ok(CheckedPlan { root: plan, outputs, column_types: binder.column_types })
}

struct Binder<'a> {
    schema: &'a Schema,
    as_of: NaiveDate,
    column_types: Vec<DataType>,
    /// The enclosing SELECTs, innermost last.
    levels: Vec<scope::Level>,
    /// Those in reach, innermost last.
    ctes: Vec<query::Cte>,
    cte_count: u32,
    /// Set while the SQL definition of a function is being bound.
    expansion: Option<call::Expansion>,
    nesting: usize,
    /// The binary operators bound so far.
    links: usize,
    /// Nodes built or copied so far.
    work: usize,
}

/// A bound query. The plan yields exactly the outputs.
#[derive(Clone)]
struct Relation {
    plan: Plan,
    outputs: Vec<Output>,
}

impl Binder<'_> {
    fn new_column(&mut self, data_type: DataType) -> ColumnId {
        self.column_types.push(data_type);
        ColumnId(self.column_types.len() as u32 - 1)
    }

    fn type_of(&self, id: ColumnId) -> DataType {
        self.column_types[id.0 as usize]
    }

    fn column(&self, id: ColumnId) -> Expr {
        Expr::column(id, self.type_of(id))
    }

    fn project(&mut self, input: Plan, exprs: Vec<Expr>) -> Plan {
        let columns = exprs.into_iter().map(|expr| (self.new_column(expr.data_type), expr)).collect();
        Plan::Project { input: Box::new(input), columns }
    }

    fn nested<T>(&mut self, bind: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= MAX_NESTING {
            return Err(Refusal::too_large(message!("sql.too_deep")));
        }
        self.nesting += 1;
        let bound = bind(self);
        self.nesting -= 1;
        bound
    }
}

impl Relation {
    /// Names the plan's columns in order.
    fn new(plan: Plan, names: impl IntoIterator<Item = String>) -> Self {
        let outputs = names.into_iter().zip(plan.columns()).map(|(name, column)| Output { name, column }).collect();
        Self { plan, outputs }
    }

    fn names(&self) -> Vec<String> {
        self.outputs.iter().map(|output| output.name.clone()).collect()
    }
}

fn drop_unused_scan_columns(root: &mut Plan) {
    let exprs = root.descendants().into_iter().flat_map(Plan::expressions).flat_map(Expr::descendants);
    let used: HashSet<ColumnId> = exprs.filter_map(Expr::as_column).collect();
    copy::for_each_plan(root, &mut |plan| {
        if let Plan::Scan { columns, .. } = plan {
            columns.retain(|(id, _)| used.contains(id));
        }
    });
}
