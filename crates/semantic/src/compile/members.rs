//! The members of dimensions, whether or not any row of a measure belongs to them.

use tieout_types::names::split_column;
use tieout_types::plan::{Bound, Expression, OrderKey, Step};
use tieout_types::{Table, message};

use super::names::{Owner, owner, owners};
use super::rows::{FigureSide, RowSet};
use super::scalar::Scalar;
use super::stages::{RowStep, Stages, has_window, refers_to};
use crate::error::{PlanErrorKind, Result};
use crate::model::expression::Additivity;
use crate::model::{FromClause, JoinPath, Model, goes_down};
use crate::tree::{self, FromItem, Select, sql};

/// One column with each value of the dimension or column, as text.
pub fn values_sql(model: &Model, of: &Expression) -> Result<String> {
    let (table, sql, column) = match of {
        Expression::Column(name) => {
            let (table, column) = split_column(name);
            let mut holders = model.schema.tables.iter().filter(|table| table.column(&column).is_some());
            let table = model.table(&table.or(holders.next().map(|it| it.name.clone())).unwrap_or_default())?;
            let column = model.column(table, &column)?;
            (table, tieout_sql::quote_name(&column.name), Some(column))
        }
        Expression::Dimension(name) => model.attribute(name).map(|it| (it.table, it.sql, it.column))?,
        _ => return Err(super::names::needs_table()),
    };
    let mut source = FromClause::new(model, table);
    let value = Scalar::of(source.fragment(&[], &sql)?, column.map(|column| column.data_type));
    let items = vec![(value.as_text(), None)];
    Ok(Select { distinct: true, items, from: source.items(), ..Select::default() }.to_string())
}

/// An aggregate without measures: the members that pass its filters, from the first table that reaches them all.
pub fn listing<'a>(stages: &Stages<'a>) -> Result<RowSet<'a>> {
    let model = stages.model;
    let conditions = || stages.row_steps.iter().map(RowStep::expression);
    let mut tables: Vec<&Table> = Vec::new();
    for expression in stages.keys.iter().map(|key| &key.value).chain(conditions()) {
        for owner in owners(model, expression)? {
            tables.push(owner.table);
            tables.extend(owner.via.iter().filter_map(|via| model.table(&model.via_table(via)).ok()));
        }
    }
    let rows_of = |table: &'a Table| {
        let mut rows = RowSet::new(model, stages.language, table);
        rows.take_steps(stages, FigureSide::Current)?;
        stages.keys.iter().try_for_each(|key| rows.add_key(stages, &key.value, FigureSide::Current))?;
        Ok(rows)
    };
    if let Some(table) = stages.from {
        return rows_of(table);
    }
    // A dealer with one order that is not online is not a dealer without online orders.
    if conditions().flat_map(Expression::parts).any(|part| matches!(part, Expression::Not(_))) {
        tables.truncate(1);
    }
    let rows = tables.into_iter().find_map(|table| rows_of(table).ok());
    rows.ok_or_else(|| PlanErrorKind::Invalid.because(message!("semantic.name_metric_ties_these")))
}

/// Whoever asks for the lowest of a sum or count, or for those under a threshold, means those with nothing too.
pub fn wants_empty_groups(stages: &Stages) -> bool {
    let is_tally = |figure: &Expression| {
        let mut measures = stages.measures.iter();
        measures.any(|(measure, formula)| refers_to(figure, &measure.written) && formula.nature >= Additivity::Tally)
    };
    let is_under = |part: &Expression| match part {
        Expression::Is(figure, Bound::Below | Bound::AtMost, _) => is_tally(figure),
        Expression::Is(figure, Bound::Exactly, value) => is_tally(figure) && **value == Expression::Number(0.0),
        _ => false,
    };
    stages.steps_on_groups().any(|step| match step {
        Step::Sort(keys) => match keys.first() {
            Some(OrderKey { by: Expression::Change(of) | Expression::Growth(of), descending: false }) => is_tally(of),
            Some(OrderKey { by, descending: false }) => is_tally(by),
            _ => false,
        },
        Step::Filter(condition) => condition.parts().into_iter().any(is_under),
        _ => false,
    })
}

/// Every group, if each key is a dimension or a column. A filter applies where it says something of the members
/// themselves, as a category does of a product, and not where it is about the measure's rows, as a channel is.
pub fn all_groups(stages: &Stages, names: &[String]) -> Result<Option<Select>> {
    let (model, aggregation) = (stages.model, &stages.aggregations.list[0]);
    let measured = RowSet::for_aggregation(model, stages.language, aggregation);
    let mut keys = Vec::new();
    for (key, name) in stages.keys.iter().zip(names) {
        let Some(owner) = owner(model, key.value.unnamed())? else { return Ok(None) };
        keys.push((measured.reach(&owner)?, owner.table, &key.value, name));
    }
    let is_onward =
        |root: &JoinPath, route: &JoinPath| route.strip_prefix(root.as_slice()).is_some_and(|it| !goes_down(it));
    // Dimensions of one table and its ancestors are listed together. Others are crossed.
    keys.sort_by_key(|(route, ..)| route.len());
    let mut branches: Vec<(JoinPath, RowSet, Vec<String>)> = Vec::new();
    for (route, table, key, name) in keys {
        let branch = branches.iter().position(|(root, ..)| is_onward(root, &route)).unwrap_or(branches.len());
        if branch == branches.len() {
            branches.push((route.clone(), RowSet::at_end_of(stages, aggregation.table, &route, table), Vec::new()));
        }
        branches[branch].1.add_key(stages, key, FigureSide::Current)?;
        branches[branch].2.push(name.clone());
    }
    let mut selects = Vec::new();
    for (root, rows, columns) in &mut branches {
        for condition in stages.row_steps.iter().filter_map(RowStep::condition).flat_map(conjuncts) {
            let is_of_rows = |part: &&Expression| matches!(part, Expression::Time | Expression::Field(_));
            let is_reached = |owner: &Owner| measured.reach(owner).is_ok_and(|route| is_onward(root, &route));
            let is_of_members = !has_window(condition) && !condition.parts().iter().any(is_of_rows);
            if is_of_members && owners(model, condition)?.iter().all(is_reached) {
                rows.keep(stages, condition)?;
            }
        }
        rows.conditions.push(sql!("$1 IS NOT NULL", rows.keys[0].sql));
        selects.push(Select { distinct: true, ..rows.select(rows.named_keys(columns)) });
    }
    if branches.len() == 1 && branches[0].2 == names {
        return Ok(selects.pop());
    }
    let from = selects.into_iter().zip(1..).map(|(select, at)| FromItem::derived(select, &format!("members_{at}")));
    let items = names.iter().map(|name| (tree::name(name), None)).collect();
    Ok(Some(Select { items, from: from.collect(), ..Select::default() }))
}

fn conjuncts(condition: &Expression) -> Vec<&Expression> {
    match condition {
        Expression::All(each) if tieout_types::plan::ValueFilter::of(condition).is_none() => {
            each.iter().flat_map(conjuncts).collect()
        }
        _ => vec![condition],
    }
}
