//! The FROM clause of one query: a table, and whichever joins its expressions turn out to need.

use sqlparser::ast::Expr;
use tieout_types::names::split_column;
use tieout_types::{DataType, Table, message, same_name};

use super::{Hop, JoinPath, Model, expression, goes_down};
use crate::error::{PlanErrorKind, Result};
use crate::tree::{self, FromItem, JoinKind, Select, UniqueNames, sql};

pub struct FromClause<'a> {
    model: &'a Model<'a>,
    pub table: &'a Table,
    /// The table, or a query that stands in for it under its name.
    first: FromItem,
    joins: Vec<RouteJoin<'a>>,
    /// Queries with at most one row for each of the table's.
    lookups: Vec<FromItem>,
}

struct RouteJoin<'a> {
    route: JoinPath,
    table: &'a Table,
    alias: String,
    on: Expr,
    kind: JoinKind,
}

impl<'a> FromClause<'a> {
    pub fn new(model: &'a Model<'a>, table: &'a Table) -> Self {
        Self { model, table, first: rows_of(table, &table.name), joins: Vec::new(), lookups: Vec::new() }
    }

    /// Starts again from a query that has all of the table's columns.
    pub fn restart(&mut self, rows: Select) {
        *self = Self { first: FromItem::derived(rows, &self.table.name), ..Self::new(self.model, self.table) };
    }

    /// A fragment that was written for the table at the end of the route, with each column qualified.
    pub fn expression(&mut self, route: &[Hop], mut expr: Expr) -> Result<Expr> {
        // A subquery in the fragment may refer to its table, so that is joined whether or not a column needs it.
        self.join(route)?;
        expression::rewrite(&mut expr, &mut |expr| {
            let (table, name) = match expr {
                Expr::Identifier(name) => (None, name.value.clone()),
                Expr::CompoundIdentifier(names) if names.len() == 2 => {
                    (Some(names[0].value.clone()), names[1].value.clone())
                }
                _ => return Ok(()),
            };
            let route = self.ancestor(route, table.as_deref())?;
            *expr = self.column(&route, &name)?.0;
            Ok(())
        })?;
        expression::guard_divisions(&mut expr);
        Ok(expr)
    }

    pub fn fragment(&mut self, route: &[Hop], sql: &str) -> Result<Expr> {
        self.expression(route, expression::parse(sql)?)
    }

    pub fn column(&mut self, route: &[Hop], name: &str) -> Result<(Expr, DataType)> {
        let (table, alias) = self.join(route)?;
        let column = self.model.column(table, name)?;
        Ok((tree::column(&alias, &column.name), column.data_type))
    }

    /// A column written as `column` or `ancestor.column`, with the route to it.
    pub fn named_column(&mut self, written: &str) -> Result<(Expr, DataType, JoinPath)> {
        let (table, name) = split_column(written);
        let route = self.ancestor(&[], table.as_deref())?;
        let (sql, data_type) = self.column(&route, &name)?;
        Ok((sql, data_type, route))
    }

    /// Joins a query whose first columns, which are named, match these values. Gives its alias.
    pub fn look_up(&mut self, select: Select, values: Vec<Expr>) -> String {
        let tables = self.model.schema.tables.iter().map(|table| &table.name);
        let alias = UniqueNames::besides(tables.chain(self.lookups.iter().map(|it| &it.alias))).fresh("related");
        let keys = select.items.iter().flat_map(|(_, name)| name).map(|name| tree::column(&alias, name));
        let on = tree::chain("AND", keys.zip(values).map(|(key, value)| sql!("$1 = $2", key, value)).collect());
        self.lookups.push(FromItem { join: Some((JoinKind::Left, on)), ..FromItem::derived(select, &alias) });
        alias
    }

    /// Says that rows which lack the route's table are not wanted.
    pub fn require(&mut self, route: &[Hop]) {
        let on_route = self.joins.iter_mut().filter(|join| route.starts_with(&join.route));
        on_route.for_each(|join| join.kind = JoinKind::Inner);
    }

    /// A column that is empty just where a row lacks the route's table, unless that is its own.
    pub fn witness(&self, route: &[Hop]) -> Option<Expr> {
        let join = self.joins.iter().find(|join| join.route == route)?;
        Some(tree::column(&join.alias, self.model.link(*route.last()?).parent_columns.first()?))
    }

    /// When a join repeats the table's rows: an expression that is different for each of them.
    pub fn identity(&mut self) -> Result<Option<Expr>> {
        let Some(down) = self.joins.iter().find(|join| goes_down(&join.route)) else { return Ok(None) };
        let mut key = self.columns(&[], &self.model.link(down.route[0]).parent_columns)?;
        Ok(Some(match key.len() {
            1 => key.remove(0),
            count => tree::fill(&format!("concat_ws(chr(31), {})", tree::placeholders(1, count)), &key),
        }))
    }

    pub fn columns(&mut self, route: &[Hop], names: &[String]) -> Result<Vec<Expr>> {
        names.iter().map(|name| Ok(self.column(route, name)?.0)).collect()
    }

    pub fn items(&self) -> Vec<FromItem> {
        let joined = |join: &RouteJoin| FromItem {
            join: Some((join.kind, join.on.clone())),
            ..rows_of(join.table, &join.alias)
        };
        [self.first.clone()].into_iter().chain(self.joins.iter().map(joined)).chain(self.lookups.clone()).collect()
    }

    fn ancestor(&mut self, route: &[Hop], name: Option<&str>) -> Result<JoinPath> {
        let home = &self.join(route)?.0.name;
        let Some(name) = name else { return Ok(route.to_vec()) };
        self.model.table(name)?;
        match self.model.route(home, name, &[])?.filter(|onward| !goes_down(onward)) {
            Some(onward) => Ok([route, &onward].concat()),
            None => Err(PlanErrorKind::Definitions.because(message!("model.not_a_parent", name, home))),
        }
    }

    fn join(&mut self, route: &[Hop]) -> Result<(&'a Table, String)> {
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
        let (near, far, kind) = if step.down {
            (&link.parent_columns, &link.child_columns, JoinKind::Inner)
        } else {
            (&link.child_columns, &link.parent_columns, JoinKind::Left)
        };
        let mut pairs = Vec::new();
        for (near, far) in self.columns(before, near)?.into_iter().zip(far) {
            pairs.push(sql!("$1 = $2", tree::column(&alias, &self.model.column(table, far)?.name), near));
        }
        let on = tree::chain("AND", pairs);
        self.joins.push(RouteJoin { route: route.to_vec(), table, alias: alias.clone(), on, kind });
        Ok((table, alias))
    }
}

/// The one place where a table's name becomes its rows.
fn rows_of(table: &Table, alias: &str) -> FromItem {
    FromItem { alias: alias.into(), ..FromItem::named(&table.name) }
}
