//! The members of dimensions, whether or not any row of a metric belongs to them.

use tieout_messages::say;
use tieout_sql::quote_name;
use tieout_types::plan::{Bound, End};
use tieout_types::{DataType, Table};

use super::request::Request;
use super::rows::{Rows, reach};
use super::select::{Select, aliased, bracketed, enclosed};
use crate::error::{PlanErrorKind, Result};
use crate::model::expression::Nature;
use crate::model::{Attribute, Model, Route, Source, goes_down};

/// One column with each value of the dimension, as text.
pub fn values_sql(model: &Model, attribute: &Attribute) -> Result<String> {
    let mut source = Source::new(model, attribute.table);
    let value = source.fragment(&[], &attribute.sql)?;
    let is_text = attribute.column.is_some_and(|column| column.data_type == DataType::Text);
    let item = if is_text { value.to_string() } else { format!("CAST({value} AS VARCHAR)") };
    Ok(Select { distinct: true, items: vec![item], from: source.to_sql(), ..Select::default() }.to_string())
}

/// A plan without metrics: the members that pass its filters.
pub fn listing<'a>(request: &Request<'a>, names: &[String]) -> Result<Select> {
    let model = request.model;
    let mut tables: Vec<&Table> = Vec::new();
    for attribute in request.by.iter().chain(request.filters.iter().map(|(attribute, _)| attribute)) {
        tables.push(attribute.table);
        tables.extend(attribute.definition.via.iter().filter_map(|via| model.schema.table(&model.via_table(via))));
    }
    for (_, filter, _) in &request.named {
        tables.push(model.filter_table(filter)?);
    }
    let unrelated = || PlanErrorKind::Invalid.because(say!(model.language, "semantic.name_metric_ties_these"));
    let from = |table: &'a Table| {
        let up = |to: &Table, via| {
            model.route(&table.name, &to.name, via)?.filter(|route| !goes_down(route)).ok_or_else(unrelated)
        };
        // A dealer with one order that is not online is not a dealer without online orders.
        let excludes =
            request.filters.iter().any(|(_, filter)| filter.exclude) || request.named.iter().any(|(.., keep)| !keep);
        if excludes && table != request.by[0].table {
            return Err(unrelated());
        }
        let mut rows = Rows::new(request, table);
        for attribute in &request.by {
            rows.add_keys(&up(attribute.table, &attribute.definition.via)?, attribute)?;
        }
        for (attribute, filter) in &request.filters {
            rows.add_filter(&up(attribute.table, &attribute.definition.via)?, attribute, filter)?;
        }
        for &(_, filter, keep) in &request.named {
            rows.add_named(&up(model.filter_table(filter)?, &[])?, &filter.condition, keep)?;
        }
        Result::<_>::Ok(rows)
    };
    let rows = tables.into_iter().find_map(|table| from(table).ok()).ok_or_else(unrelated)?;
    let items = rows.keys.iter().zip(names).map(|(key, name)| aliased(key, name)).collect();
    let order = names.iter().map(|name| quote_name(name).to_string()).collect();
    Ok(Select { distinct: true, order, ..rows.select(items) })
}

/// Whoever asks for the lowest of a sum or count, or for those under a threshold, means those with nothing too.
pub fn wants_empty_groups(request: &Request) -> Result<bool> {
    let plan = request.plan;
    let lowest = plan.rank.iter().filter(|rank| rank.end == End::Bottom).map(|rank| &rank.metric);
    let under = plan.thresholds.iter().filter(|threshold| match threshold.is {
        Bound::Below | Bound::AtMost => true,
        Bound::Exactly => threshold.value == 0.0,
        Bound::Above | Bound::AtLeast => false,
    });
    for metric in lowest.chain(under.map(|threshold| &threshold.metric)) {
        if request.measures[request.position(metric)?].nature >= Nature::Tally {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Every group of the plan's dimensions. A filter applies where it says something of the members themselves, as a
/// category does of a product, and not where it is about the metric's rows, as a channel is.
pub fn all_groups(request: &Request, names: &[String]) -> Result<Select> {
    let aggregate = request.measures[0].aggregates()[0];
    let route =
        |attribute: &Attribute| reach(request, aggregate, attribute.name, attribute.table, &attribute.definition.via);
    let routes = request.by.iter().map(route).collect::<Result<Vec<_>>>()?;
    let onward = |root: &Route, route: &Route| {
        route.strip_prefix(root.as_slice()).filter(|rest| !goes_down(rest)).map(<[_]>::to_vec)
    };
    // Dimensions of one table and its ancestors are listed together. Others are crossed.
    let mut order: Vec<usize> = (0..routes.len()).collect();
    order.sort_by_key(|&index| routes[index].len());
    let order_is_kept = order.is_sorted();
    let mut branches: Vec<(&Route, Rows, Vec<String>)> = Vec::new();
    for index in order {
        let attribute = &request.by[index];
        let known = branches.iter().position(|(root, ..)| onward(root, &routes[index]).is_some());
        let branch = known.unwrap_or_else(|| {
            branches.push((&routes[index], Rows::new(request, attribute.table), Vec::new()));
            branches.len() - 1
        });
        let (root, rows, columns) = &mut branches[branch];
        rows.add_keys(&routes[index][root.len()..], attribute)?;
        let first: usize = request.by[..index].iter().map(|before| 1 + usize::from(before.key.is_some())).sum();
        columns.extend_from_slice(&names[first..first + rows.keys.len() - columns.len()]);
    }
    let mut selects = Vec::new();
    for (root, mut rows, columns) in branches {
        for (attribute, filter) in &request.filters {
            if let Some(rest) = onward(root, &route(attribute)?) {
                rows.add_filter(&rest, attribute, filter)?;
            }
        }
        for &(name, filter, keep) in &request.named {
            if let Some(rest) =
                onward(root, &reach(request, aggregate, name, request.model.filter_table(filter)?, &[])?)
            {
                rows.add_named(&rest, &filter.condition, keep)?;
            }
        }
        rows.conditions.push(format!("{} IS NOT NULL", enclosed(&rows.keys[0])));
        let items = rows.keys.iter().zip(&columns).map(|(key, name)| aliased(key, name)).collect();
        selects.push(Select { distinct: true, ..rows.select(items) });
    }
    if selects.len() == 1 && order_is_kept {
        return Ok(selects.remove(0));
    }
    let lists =
        selects.iter().enumerate().map(|(index, select)| aliased(bracketed(select), &format!("members_{}", index + 1)));
    let items = names.iter().map(|name| quote_name(name).to_string()).collect();
    Ok(Select { items, from: lists.collect::<Vec<_>>().join("\nCROSS JOIN "), ..Select::default() })
}
