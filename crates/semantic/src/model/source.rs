//! The FROM clause of one query: a table, and whichever joins its expressions turn out to need.

use sqlparser::ast::Expr;
use tieout_sql::quote_name;
use tieout_types::names::split_column;
use tieout_types::{DataType, Table, same_name};

use super::{Model, Route, Step, column, expression, goes_down};
use crate::error::{PlanErrorKind, Result};

pub struct Source<'a> {
    model: &'a Model<'a>,
    pub table: &'a Table,
    joins: Vec<Join<'a>>,
}

struct Join<'a> {
    route: Route,
    table: &'a Table,
    alias: String,
    on: String,
    /// Rows without a match are dropped anyway, so the join says so.
    inner: bool,
}

impl<'a> Source<'a> {
    pub fn new(model: &'a Model<'a>, table: &'a Table) -> Self {
        Self { model, table, joins: Vec::new() }
    }

    /// A fragment that was written for the table at the end of the route, with each column qualified.
    pub fn expression(&mut self, route: &[Step], mut expr: Expr) -> Result<Expr> {
        // A subquery in the fragment may refer to its table, so that is joined whether or not a column needs it.
        self.join(route)?;
        expression::rewrite(&mut expr, &mut |expr| {
            let names = match expr {
                Expr::Identifier(name) => Some((None, name.value.clone())),
                Expr::CompoundIdentifier(names) if names.len() == 2 => {
                    Some((Some(names[0].value.clone()), names[1].value.clone()))
                }
                _ => None,
            };
            if let Some((table, name)) = names {
                let route = self.ancestor(route, table.as_deref())?;
                *expr = expression::verbatim(self.column(&route, &name)?.0);
            }
            expression::guard_division(expr);
            Ok(())
        })?;
        Ok(expr)
    }

    pub fn fragment(&mut self, route: &[Step], sql: &str) -> Result<Expr> {
        self.expression(route, expression::parse(sql)?)
    }

    pub fn column(&mut self, route: &[Step], name: &str) -> Result<(String, DataType)> {
        let (table, alias) = self.join(route)?;
        let column = column(table, name)?;
        Ok((format!("{}.{}", quote_name(&alias), quote_name(&column.name)), column.data_type))
    }

    /// A column written as `column` or `ancestor.column`, with the route to it.
    pub fn named_column(&mut self, written: &str) -> Result<(String, DataType, Route)> {
        let (table, name) = split_column(written);
        let route = self.ancestor(&[], table.as_deref())?;
        let (sql, data_type) = self.column(&route, &name)?;
        Ok((sql, data_type, route))
    }

    /// Says that rows which lack the route's table are not wanted.
    pub fn require(&mut self, route: &[Step]) {
        self.joins.iter_mut().filter(|join| route.starts_with(&join.route)).for_each(|join| join.inner = true);
    }

    /// The condition under which a row lacks the route's table, unless that is its own.
    pub fn missing(&self, route: &[Step]) -> Option<String> {
        let join = self.joins.iter().find(|join| join.route == route)?;
        let key = self.model.link(*route.last()?).parent_columns.first()?;
        Some(format!("{}.{} IS NULL", quote_name(&join.alias), quote_name(key)))
    }

    /// When a join repeats the table's rows: an expression that is different for each of them.
    pub fn identity(&mut self) -> Result<Option<String>> {
        let Some(down) = self.joins.iter().find(|join| goes_down(&join.route)) else { return Ok(None) };
        let key = &self.model.link(down.route[0]).parent_columns;
        let columns = key.iter().map(|name| Ok(self.column(&[], name)?.0)).collect::<Result<Vec<_>>>()?;
        Ok(Some(match columns.as_slice() {
            [column] => column.clone(),
            columns => format!("concat_ws(chr(31), {})", columns.join(", ")),
        }))
    }

    pub fn to_sql(&self) -> String {
        let mut sql = quote_name(&self.table.name).to_string();
        for Join { table, alias, on, inner, .. } in &self.joins {
            let kind = if *inner { "JOIN" } else { "LEFT JOIN" };
            let alias = if *alias == table.name { String::new() } else { format!(" AS {}", quote_name(alias)) };
            sql += &format!("\n{kind} {}{alias} ON {on}", quote_name(&table.name));
        }
        sql
    }

    fn ancestor(&mut self, route: &[Step], name: Option<&str>) -> Result<Route> {
        let home = &self.join(route)?.0.name;
        let Some(name) = name else { return Ok(route.to_vec()) };
        self.model.table(name)?;
        match self.model.route(home, name, &[])?.filter(|onward| !goes_down(onward)) {
            Some(onward) => Ok([route, &onward].concat()),
            None => Err(PlanErrorKind::Definitions.because(format!(
                "{name} is not a parent of {home}, nor a parent's parent. Declare the relationship, or move this to {name}."
            ))),
        }
    }

    fn join(&mut self, route: &[Step]) -> Result<(&'a Table, String)> {
        let Some((&step, before)) = route.split_last() else { return Ok((self.table, self.table.name.clone())) };
        if let Some(join) = self.joins.iter().find(|join| join.route == route) {
            return Ok((join.table, join.alias.clone()));
        }
        let previous = self.join(before)?.1;
        let (link, table) = (self.model.link(step), self.model.table(self.model.arrival(step))?);
        let taken = |alias: &str| {
            same_name(alias, &self.table.name) || self.joins.iter().any(|join| same_name(&join.alias, alias))
        };
        let mut alias = table.name.clone();
        while taken(&alias) {
            alias = format!("{}_{alias}", link.name.as_ref().unwrap_or(&previous));
        }
        let (near, far) = if step.down {
            (&link.parent_columns, &link.child_columns)
        } else {
            (&link.child_columns, &link.parent_columns)
        };
        let mut pairs = Vec::new();
        for (near, far) in near.iter().zip(far) {
            let far = quote_name(&column(table, far)?.name);
            pairs.push(format!("{}.{far} = {}", quote_name(&alias), self.column(before, near)?.0));
        }
        self.joins.push(Join {
            route: route.to_vec(),
            table,
            alias: alias.clone(),
            on: pairs.join(" AND "),
            inner: step.down,
        });
        Ok((table, alias))
    }
}
