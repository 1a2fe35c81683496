//! The source rows behind one cell of a result.

use serde::{Deserialize, Serialize};
use sqlparser::ast::Expr;
use tieout_types::{Language, Pipeline, Value, message};

use super::measures::{AggregateSpec, Aggregation};
use super::result::{Provenance, ResultSet};
use super::rows::{FigureSide, RowSet};
use super::scalar::Scalar;
use super::stages::Stages;
use crate::error::{PlanErrorKind, Result};
use crate::model::{MetricForm, Model, expression};
use crate::tree::{self, Select, UniqueNames, sql};

const AGGREGATES: [&str; 8] = ["sum", "count", "avg", "min", "max", "median", "quantile_cont", "stddev_samp"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Drill {
    pub metric: String,
    /// The rows are those of the period that is compared with.
    pub earlier: bool,
    pub sql: String,
    pub tally: Tally,
}

/// How the listed rows come to the metric.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tally {
    /// Of the last column.
    Sum,
    /// Of the last column.
    Mean,
    /// There is one row for each thing counted.
    Count,
    Other,
}

impl Model<'_> {
    /// One query for each aggregation under the cell's measure. A cell that names a group stands for the first
    /// measure. Behind a later aggregate are the groups that it was taken of.
    pub fn drill(&self, plan: &Pipeline, row: &[Value], column: usize) -> Result<Vec<Drill>> {
        let stages = Stages::new(self, plan, Language::English)?;
        let result = super::result_of(&stages)?;
        let columns: Vec<_> = result.shown().collect();
        let Some(cell) = columns.get(column).filter(|_| row.len() == columns.len()) else {
            return Err(PlanErrorKind::Invalid.because(message!("plan.cell_of_another_result")));
        };
        let untraced = || PlanErrorKind::Impossible.because(message!("plan.no_rows_behind"));
        let in_group = |keys: &[Scalar]| {
            let value = |key| columns.iter().position(|it| it.provenance == Provenance::Key(key)).map(|at| &row[at]);
            let tests = keys.iter().enumerate().map(|(at, key)| value(at).map(|value| equals(&key.sql, value)));
            tests.collect::<Option<Vec<_>>>().ok_or_else(untraced)
        };
        let (position, sides) = match cell.provenance {
            Provenance::Key(_) => (0, &[FigureSide::Current][..]),
            Provenance::Measure(position, sides) => (position, sides),
            Provenance::Computed => return Err(untraced()),
        };
        if let Some((groups, keys)) = &result.before_aggregate {
            let mut groups = ResultSet::clone(groups);
            groups.select.conditions.extend(in_group(keys)?);
            let (metric, sql) = (cell.output.name.clone(), groups.finish().to_string());
            return Ok(vec![Drill { metric, earlier: false, sql, tally: Tally::Other }]);
        }
        let mut drills = Vec::new();
        for &side in sides {
            for &at in stages.measures.get(position).iter().flat_map(|(_, formula)| &formula.uses) {
                let aggregation = &stages.aggregations.list[at];
                let mut rows = RowSet::of(&stages, aggregation, side)?;
                rows.conditions.extend(in_group(&rows.keys)?);
                let (select, tally) = listed(rows, aggregation)?;
                let (metric, earlier) = (aggregation.name.clone(), side == FigureSide::Earlier);
                drills.push(Drill { metric, earlier, sql: select.to_string(), tally });
            }
        }
        Ok(drills)
    }
}

fn listed(mut rows: RowSet, aggregation: &Aggregation) -> Result<(Select, Tally)> {
    if let AggregateSpec::Defined(MetricForm::Groups { per, .. }) = &aggregation.spec {
        let (per, having) = (rows.source.fragment(&[], per)?, rows.aggregated(&aggregation.spec)?);
        return Ok((Select { having: vec![having], ..counted(rows, &per)? }, Tally::Count));
    }
    let (sql, table) = (rows.aggregate_sql(&aggregation.spec)?, rows.source.table);
    let mut items: Vec<_> = table.columns.iter().map(|it| (tree::column(&table.name, &it.name), None)).collect();
    let mut tally = Tally::Other;
    if let Some(call) = expression::call(&sql).filter(|call| AGGREGATES.contains(&call.name.as_str())) {
        tally = match (call.name.as_str(), call.distinct) {
            ("count", _) => Tally::Count,
            ("sum", false) => Tally::Sum,
            ("avg", false) => Tally::Mean,
            _ => Tally::Other,
        };
        rows.conditions.extend(call.filter.cloned());
        match call.argument {
            Some(argument) if call.distinct => return Ok((counted(rows, argument)?, tally)),
            Some(argument) if tally == Tally::Count => rows.conditions.push(sql!("$1 IS NOT NULL", argument)),
            Some(argument) => {
                let mut names = UniqueNames::besides(table.columns.iter().map(|column| &column.name));
                items.push((argument.clone(), Some(names.fresh(&aggregation.name))));
            }
            None => {}
        }
    }
    Ok((Select { distinct: rows.source.identity()?.is_some(), ..rows.select(items) }, tally))
}

/// Each value once, with how many rows have it.
fn counted(mut rows: RowSet, value: &Expr) -> Result<Select> {
    let count = rows.counting_once(sql!("count(*)"))?;
    rows.conditions.push(sql!("$1 IS NOT NULL", value));
    let items = vec![(value.clone(), None), (count, Some("row_count".into()))];
    Ok(Select { groups: 1, order: vec![(tree::number(1), false)], ..rows.select(items) })
}

fn equals(key: &Expr, value: &Value) -> Expr {
    sql!(if *value == Value::Null { "$1 IS NULL" } else { "$1 = $2" }, key, tree::literal(value))
}
