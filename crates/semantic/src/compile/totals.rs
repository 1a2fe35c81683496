//! Takes each aggregate at its own table's grain, and lets the results meet on the group keys. Since no two tables'
//! rows are ever joined before they are aggregated, no join can repeat what is summed.

use sqlparser::ast::Expr;
use tieout_sql::quote_name;
use tieout_types::names::unquote;

use super::members;
use super::request::Request;
use super::rows::{Rows, Side};
use super::select::{Names, Select, aliased, bracketed};
use crate::error::Result;
use crate::model::expression::{self, Nature, verbatim};
use crate::model::{Aggregate, Form};

/// A query with one row for each group, which lacks only its list of items.
pub struct Totals<'a> {
    pub with: Option<String>,
    pub select: Select,
    pub keys: Vec<String>,
    values: Vec<Total<'a>>,
    pub overlaps: bool,
}

struct Total<'a> {
    aggregate: &'a Aggregate<'a>,
    side: Side,
    sql: Expr,
    /// It is 0, and not NULL, without rows.
    is_zeroed: bool,
}

impl<'a> Totals<'a> {
    /// `key_names` are the names of the result's first columns.
    pub fn new(request: &'a Request<'a>, sides: &[Side], key_names: &[String]) -> Result<Self> {
        let mut batches: Vec<(Side, Vec<&Aggregate>)> = Vec::new();
        for &side in sides {
            for aggregate in request
                .measures
                .iter()
                .chain(request.quotient.iter().flatten())
                .flat_map(|measure| measure.aggregates())
            {
                match batches.iter_mut().find(|(known, batch)| *known == side && share_rows(batch[0], aggregate)) {
                    Some((_, batch)) if batch.iter().any(|known| known.is(aggregate)) => {}
                    Some((_, batch)) => batch.push(aggregate),
                    None => batches.push((side, vec![aggregate])),
                }
            }
        }
        let parts = batches.iter().map(|(side, batch)| Self::of_batch(request, batch, *side, key_names));
        let mut parts = parts.collect::<Result<Vec<_>>>()?;
        let with_empty = request.plan.grain.is_none() && members::wants_empty_groups(request)?;
        let groups = with_empty.then(|| members::all_groups(request, key_names)).transpose()?;
        Ok(if parts.len() == 1 && groups.is_none() {
            parts.remove(0)
        } else {
            Self::meet(request, &parts, groups, key_names)
        })
    }

    /// In a formula, a sum or count without rows is 0.
    pub fn value(&self, aggregate: &Aggregate, side: Side, in_formula: bool) -> Expr {
        match self.find(aggregate, side) {
            Some(total) if in_formula && aggregate.nature >= Nature::Tally && !total.is_zeroed => {
                verbatim(format!("coalesce({}, 0)", total.sql))
            }
            Some(total) => total.sql.clone(),
            None => verbatim("NULL"),
        }
    }

    fn find(&self, aggregate: &Aggregate, side: Side) -> Option<&Total<'a>> {
        self.values.iter().find(|total| total.aggregate.is(aggregate) && total.side == side)
    }

    fn of_batch(request: &Request<'a>, batch: &[&'a Aggregate<'a>], side: Side, key_names: &[String]) -> Result<Self> {
        // Each is checked, since a count may go where a sum over the same rows may not.
        let mut each = batch.iter().map(|aggregate| Rows::of(request, aggregate, side)).collect::<Result<Vec<_>>>()?;
        let mut rows = each.swap_remove(0);
        let (mut keys, overlaps) = (rows.keys.clone(), rows.overlaps);
        let mut values = Vec::new();
        for aggregate in batch {
            let (Form::Rows(sql) | Form::Groups { having: sql, .. }) = &aggregate.form;
            values.push(Total { aggregate, side, sql: aggregated(&mut rows, sql)?, is_zeroed: aggregate.is_count() });
        }
        let select = match &batch[0].form {
            Form::Rows(_) => rows.select(Vec::new()),
            Form::Groups { per, .. } => {
                let member = Names(key_names.to_vec()).fresh("member");
                let mut items: Vec<_> = keys.iter().zip(key_names).map(|(key, name)| aliased(key, name)).collect();
                items.push(aliased(rows.source.fragment(&[], per)?, &member));
                let groups =
                    Select { groups: items.len(), having: vec![values[0].sql.to_string()], ..rows.select(items) };
                keys = key_names.iter().map(|name| format!("qualifying.{}", quote_name(name))).collect();
                values.iter_mut().for_each(|total| total.sql = verbatim(format!("count(qualifying.{member})")));
                Select { from: aliased(bracketed(groups), "qualifying"), ..Select::default() }
            }
        };
        Ok(Self { with: None, select: Select { groups: keys.len(), ..select }, keys, values, overlaps })
    }

    /// Stacks the parts and groups them again, which unlike a join also matches groups whose key is NULL.
    fn meet(request: &Request, parts: &[Self], groups: Option<Select>, key_names: &[String]) -> Self {
        let mut names = Names(key_names.to_vec());
        let mut columns = Vec::new();
        for total in parts.iter().flat_map(|part| &part.values) {
            let suffix = match total.side {
                Side::Current => "",
                Side::Earlier => "_before",
                Side::Unfiltered => "_total",
            };
            columns.push((total, names.fresh(&format!("{}{suffix}", unquote(total.aggregate.name)))));
        }
        let stack = parts.iter().map(|part| {
            let keys = part.keys.iter().zip(key_names).map(|(key, name)| aliased(key, name));
            let values = columns.iter().map(|(total, name)| match part.find(total.aggregate, total.side) {
                Some(own) => aliased(&own.sql, name),
                None => aliased("NULL", name),
            });
            Select { items: keys.chain(values).collect(), ..part.select.clone() }
        });
        let empty = groups.map(|mut groups| {
            groups.items.extend(columns.iter().map(|(_, name)| aliased("NULL", name)));
            groups
        });
        let stack: Vec<_> = stack.chain(empty).map(|select| select.to_string()).collect();

        let mut tables = Names(request.model.schema.tables.iter().map(|table| table.name.clone()).collect());
        let (stacked, met) = (tables.fresh("parts"), tables.fresh("totals"));
        let keys: Vec<_> = key_names.iter().map(|name| quote_name(name)).collect();
        let mut select = Select { items: keys.clone(), from: stacked.clone(), groups: keys.len(), ..Select::default() };
        let mut values = Vec::new();
        for (total, name) in &columns {
            let (is_zeroed, found) =
                (is_zero_beside_others(request, total.aggregate), format!("max({})", quote_name(name)));
            select.items.push(aliased(if is_zeroed { format!("coalesce({found}, 0)") } else { found }, name));
            values.push(Total { sql: verbatim(quote_name(name)), is_zeroed, ..**total });
        }
        // Without an end to the period, the last group's rows would also make a group after it.
        if request.plan.grain.is_some() && request.earlier.is_some_and(|earlier| earlier.range.last.is_none()) {
            let current = columns.iter().filter(|(total, _)| total.side == Side::Current);
            let present: Vec<_> =
                current.map(|(_, name)| format!("count({stacked}.{}) > 0", quote_name(name))).collect();
            select.having.push(present.join(" OR "));
        }
        Self {
            with: Some(format!(
                "WITH {stacked} AS {}, {met} AS {}",
                bracketed(stack.join("\nUNION ALL\n")),
                bracketed(select)
            )),
            select: Select { from: met, ..Select::default() },
            keys,
            values,
            overlaps: parts.iter().any(|part| part.overlaps),
        }
    }
}

/// A sum or count without rows is 0 beside another figure that does have rows. A lone sum stays empty, and so does
/// a balance in a period that has no date to take it from.
fn is_zero_beside_others(request: &Request, aggregate: &Aggregate) -> bool {
    let over_time = request.plan.grain.is_some() || request.earlier.is_some() || request.plan.share;
    aggregate.nature >= Nature::Tally && (!request.by.is_empty() || over_time && !aggregate.is_level)
}

/// An aggregate's SQL over the rows, taking each once.
pub fn aggregated(rows: &mut Rows, sql: &Expr) -> Result<Expr> {
    let mut sql = rows.source.expression(&[], sql.clone())?;
    if let Some(identity) = rows.source.identity()? {
        expression::count_rows_once(&mut sql, &identity)?;
    }
    Ok(sql)
}

fn share_rows(a: &Aggregate, b: &Aggregate) -> bool {
    let same_form = matches!((&a.form, &b.form), (Form::Rows(_), Form::Rows(_))) || a.form == b.form;
    same_form && (&a.table.name, a.condition, a.time, a.is_level) == (&b.table.name, b.condition, b.time, b.is_level)
}
