//! The source rows behind one cell of a result.

use serde::{Deserialize, Serialize};
use tieout_sql::{quote_name, quote_text};
use tieout_types::{Catalog, Language, MetricPlan, Value};

use super::columns::{ColumnKind, columns};
use super::request::Request;
use super::rows::{Rows, Side, date_literal};
use super::select::{Names, Select, aliased, enclosed};
use super::totals::aggregated;
use crate::error::{PlanErrorKind, Result};
use crate::model::{Aggregate, Form, Model, expression};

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

/// One query for each aggregate under the cell's metric. A cell that names a group stands for the first metric.
pub fn drill(plan: &MetricPlan, catalog: &Catalog, row: &[Value], column: usize) -> Result<Vec<Drill>> {
    let model = Model::of(catalog, Language::English);
    let request = Request::new(&model, plan, catalog.calendar())?;
    let columns = columns(&request);
    let Some(cell) = columns.get(column).filter(|_| row.len() == columns.len()) else {
        return Err(PlanErrorKind::Invalid.because("The cell is not from this plan's result."));
    };
    let position = cell.kind.metric().map_or(Ok(0), |metric| request.position(metric))?;
    let sides: &[Side] = match cell.kind {
        ColumnKind::Earlier { .. } => &[Side::Earlier],
        ColumnKind::Change { .. } | ColumnKind::RelativeChange { .. } => &[Side::Current, Side::Earlier],
        _ => &[Side::Current],
    };
    let mut drills = Vec::new();
    for &side in sides {
        for aggregate in request.measures.get(position).iter().flat_map(|measure| measure.aggregates()) {
            let mut rows = Rows::of(&request, aggregate, side)?;
            let in_group: Vec<_> = rows.keys.iter().zip(row).map(|(key, value)| equals(key, value)).collect();
            rows.conditions.extend(in_group);
            let sql = listed(rows, aggregate)?.to_string();
            drills.push(Drill {
                metric: aggregate.name.into(),
                earlier: side == Side::Earlier,
                sql,
                tally: tally(aggregate),
            });
        }
    }
    Ok(drills)
}

fn tally(aggregate: &Aggregate) -> Tally {
    let Form::Rows(sql) = &aggregate.form else { return Tally::Count };
    match expression::call(sql) {
        Some(call) if call.name == "count" => Tally::Count,
        Some(call) if call.name == "sum" && !call.distinct => Tally::Sum,
        Some(call) if call.name == "avg" && !call.distinct => Tally::Mean,
        _ => Tally::Other,
    }
}

fn listed(mut rows: Rows, aggregate: &Aggregate) -> Result<Select> {
    let sql = match &aggregate.form {
        Form::Rows(sql) => rows.source.expression(&[], sql.clone())?,
        Form::Groups { per, having } => {
            let (per, having) = (rows.source.fragment(&[], per)?, aggregated(&mut rows, having)?);
            return Ok(Select { having: vec![having.to_string()], ..counted(rows, &per)? });
        }
    };
    let table = rows.source.table;
    let mut items =
        table.columns.iter().map(|column| Ok(rows.source.column(&[], &column.name)?.0)).collect::<Result<Vec<_>>>()?;
    if let Some(call) = expression::call(&sql).filter(|call| AGGREGATES.contains(&call.name.as_str())) {
        rows.conditions.extend(call.filter.map(expression::conjunct));
        match call.argument {
            Some(argument) if call.distinct => return counted(rows, argument),
            Some(argument) if call.name == "count" => {
                rows.conditions.push(format!("{} IS NOT NULL", expression::operand(argument)))
            }
            Some(argument) => {
                let mut names = Names(table.columns.iter().map(|column| column.name.clone()).collect());
                items.push(aliased(argument, &names.fresh(aggregate.name)));
            }
            None => {}
        }
    }
    Ok(Select { distinct: rows.source.identity()?.is_some(), ..rows.select(items) })
}

const AGGREGATES: [&str; 6] = ["sum", "count", "avg", "min", "max", "median"];

/// Each value once, with how many rows have it.
fn counted(mut rows: Rows, value: &sqlparser::ast::Expr) -> Result<Select> {
    let count = aggregated(&mut rows, &expression::parse("count(*)")?)?;
    rows.conditions.push(format!("{} IS NOT NULL", expression::operand(value)));
    let items = vec![value.to_string(), format!("{count} AS {}", quote_name("row_count"))];
    Ok(Select { groups: 1, order: vec!["1".into()], ..rows.select(items) })
}

fn equals(key: &str, value: &Value) -> String {
    let key = enclosed(key);
    let literal = match value {
        Value::Null => return format!("{key} IS NULL"),
        Value::Boolean(boolean) => boolean.to_string(),
        Value::Integer(integer) => integer.to_string(),
        Value::Number(number) => format!("{number:e}"),
        Value::Text(text) => quote_text(text),
        Value::Date(day) => date_literal(*day),
        Value::Timestamp(time) => format!("TIMESTAMP '{time}'"),
        Value::Interval(span) => {
            format!("INTERVAL '{} months {} days {} microseconds'", span.months, span.days, span.micros)
        }
    };
    format!("{key} = {literal}")
}
