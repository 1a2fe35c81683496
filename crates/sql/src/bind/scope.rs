//! What a name can mean at a place in a query.

use std::collections::BTreeSet;

use sqlparser::ast::{self, Ident};
use tieout_types::{Argument, ToArgument, message, same_name};

use super::Binder;
use crate::expr::{Aggregate, Window};
use crate::refusal::{Result, excerpt};
use crate::{ColumnId, Expr, Plan, Refusal, RefusalKind, quote_name};

/// The columns that a FROM clause offers.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub columns: Vec<ScopeColumn>,
    pub tables: Vec<ScopeTable>,
}

#[derive(Clone)]
pub(super) struct ScopeColumn {
    pub table: Option<String>,
    pub name: String,
    pub expr: Expr,
    /// USING merged it with another, so only `table.name` reaches it.
    pub merged: bool,
    /// Another name for the column before it, so `*` leaves it out.
    pub second_name: bool,
}

#[derive(Clone)]
pub(super) struct ScopeTable {
    pub name: String,
    pub has_denied_columns: bool,
}

/// One SELECT while its clauses are bound. An aggregate or a window is collected here and stands as a column.
#[derive(Default)]
pub(super) struct Level {
    pub scope: Scope,
    pub aliases: Vec<(String, Expr)>,
    /// After grouping: the columns that keys are made of. Any other column gives way to an alias of its name.
    pub grouped_columns: Option<BTreeSet<ColumnId>>,
    pub named_windows: Vec<ast::NamedWindowDefinition>,
    pub aggregates: Vec<(ColumnId, Aggregate)>,
    /// The arguments of each `GROUPING()`.
    pub groupings: Vec<(ColumnId, Vec<Expr>)>,
    pub windows: Vec<(ColumnId, Window)>,
    /// The rows of an `unnest` in the select list.
    pub unnested: Option<Plan>,
}

impl Binder<'_> {
    pub(super) fn resolve(&mut self, parts: &[Ident]) -> Result<Expr> {
        let (table, name) = match parts {
            [name] => (None, name),
            [table, name] => (Some(table.value.as_str()), name),
            _ => {
                let refusal = Refusal::unsupported(message!(
                    "sql.the_name",
                    name = excerpt(ast::ObjectName::from(parts.to_vec()))
                ));
                return Err(refusal.advising(message!("sql.write_qualified")));
            }
        };
        let parameters = self.expansion.iter().flat_map(|expansion| &expansion.parameters);
        if let Some((_, argument)) = parameters.into_iter().find(|(parameter, _)| *parameter == name.value) {
            return self.admit(argument.clone());
        }
        for level in self.levels.iter().rev() {
            if let Some(expr) = level.find(table, &name.value).map_err(|refusal| refusal.at(name.span))? {
                return self.admit(expr.clone());
            }
        }
        Err(self.unknown_column(table, name).at(parts[0].span))
    }

    pub(super) fn level(&mut self) -> &mut Level {
        self.levels.last_mut().expect("every expression is bound inside a level")
    }

    /// Binds something that sees these columns, but has no groups or windows of its own.
    pub(super) fn within<T>(
        &mut self,
        scope: &Scope,
        clause: impl ToArgument,
        bind: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.levels.push(Level { scope: scope.clone(), ..Level::default() });
        let bound = bind(self)?;
        match self.levels.pop() {
            Some(level) if !level.late_columns().is_empty() => Err(misplaced(clause)),
            _ => Ok(bound),
        }
    }

    fn unknown_column(&self, table: Option<&str>, name: &Ident) -> Refusal {
        let scopes = || self.levels.iter().rev().map(|level| &level.scope);
        let tables: Vec<&str> = scopes().flat_map(|scope| &scope.tables).map(|table| table.name.as_str()).collect();
        if let Some(table) = table.filter(|table| !tables.iter().any(|known| same_name(known, table))) {
            return not_in_from(table, &tables);
        }
        let written = table.map_or(excerpt(name), |table| excerpt(format!("{table}.{name}")));
        let mut refusal = Refusal::new(RefusalKind::UnknownColumn, message!("sql.unknown_column", written));
        if name.quote_style == Some('"') && table.is_none() {
            refusal = refusal.advising(message!("sql.single_quotes"));
        }
        let in_reach: Vec<&ScopeColumn> = scopes().flat_map(|scope| &scope.columns).collect();
        let elsewhere = self.schema.tables.iter().filter(|table| table.column(&name.value).is_some());
        let elsewhere: Vec<String> = elsewhere.map(|table| quote_name(&table.name)).collect();
        if !elsewhere.is_empty() && !in_reach.iter().any(|column| same_name(&column.name, &name.value)) {
            refusal = refusal.advising(message!("sql.column_elsewhere", tables = Argument::list(elsewhere.iter())));
        }
        let qualify = tables.len() > 1;
        refusal.offering(&name.value, in_reach.iter().map(|column| column.written(qualify)).collect())
    }
}

impl Level {
    fn find(&self, table: Option<&str>, name: &str) -> Result<Option<&Expr>> {
        let column = self.scope.find(table, name).map(|found| found.map(|at| &self.scope.columns[at].expr));
        let alias = self.aliases.iter().rev().find(|(alias, _)| table.is_none() && same_name(alias, name));
        let Some((_, alias)) = alias else { return column };
        match (column, &self.grouped_columns) {
            (Ok(None), _) | (Err(_), Some(_)) => Ok(Some(alias)),
            (Ok(Some(column)), Some(grouped)) if !column.free_columns().is_subset(grouped) => Ok(Some(alias)),
            (column, _) => column,
        }
    }

    /// The columns that stand for aggregates.
    pub fn aggregate_columns(&self) -> BTreeSet<ColumnId> {
        self.aggregates.iter().map(|(id, _)| *id).chain(self.groupings.iter().map(|(id, _)| *id)).collect()
    }

    /// The columns that stand for windows and `unnest`.
    pub fn window_columns(&self) -> BTreeSet<ColumnId> {
        self.windows.iter().map(|(id, _)| *id).chain(self.unnested.iter().flat_map(Plan::columns)).collect()
    }

    /// The columns that do not exist until rows have been filtered and grouped.
    pub fn late_columns(&self) -> BTreeSet<ColumnId> {
        &self.aggregate_columns() | &self.window_columns()
    }
}

impl Scope {
    /// The position of the one column that the name means.
    pub fn find(&self, table: Option<&str>, name: &str) -> Result<Option<usize>> {
        let is_meant = |column: &ScopeColumn| column.is_reached_by(table) && same_name(&column.name, name);
        let found: Vec<usize> = (0..self.columns.len()).filter(|at| is_meant(&self.columns[*at])).collect();
        if found.len() <= 1 {
            return Ok(found.first().copied());
        }
        let candidates: Vec<String> = found.iter().map(|at| self.columns[*at].written(true)).collect();
        let message =
            message!("sql.ambiguous_column", name = excerpt(name), candidates = Argument::list(candidates.iter()));
        Err(Refusal { candidates, ..Refusal::new(RefusalKind::AmbiguousColumn, message) })
    }

    pub fn column_ids(&self) -> BTreeSet<ColumnId> {
        self.columns.iter().flat_map(|column| column.expr.free_columns()).collect()
    }

    /// Refuses a construct that stands for all the columns of `table`, or of every table, if some are denied.
    pub fn require_all_columns(&self, table: Option<&str>, construct: impl ToArgument) -> Result<()> {
        let mut tables = self.tables.iter().filter(|known| table.is_none_or(|table| same_name(&known.name, table)));
        let Some(ScopeTable { name, .. }) = tables.find(|table| table.has_denied_columns) else { return Ok(()) };
        let allowed = self.columns.iter().filter(|column| column.is_reached_by(Some(name)));
        let candidates: Vec<String> = allowed.map(|column| column.written(false)).collect();
        let message = message!(
            "sql.denied_columns",
            construct,
            table = quote_name(name),
            columns = Argument::list(candidates.iter())
        );
        Err(Refusal { candidates, ..Refusal::new(RefusalKind::DeniedColumns, message) })
    }
}

impl ScopeColumn {
    pub fn new(table: Option<&str>, name: String, expr: Expr) -> Self {
        Self { table: table.map(str::to_owned), name, expr, merged: false, second_name: false }
    }

    pub fn is_reached_by(&self, table: Option<&str>) -> bool {
        match table {
            Some(table) => self.table.as_deref().is_some_and(|own| same_name(own, table)),
            None => !self.merged,
        }
    }

    pub fn written(&self, qualify: bool) -> String {
        match &self.table {
            Some(table) if qualify => format!("{}.{}", quote_name(table), quote_name(&self.name)),
            _ => quote_name(&self.name),
        }
    }
}

pub(super) fn not_in_from(table: &str, tables: &[&str]) -> Refusal {
    Refusal::new(RefusalKind::UnknownTable, message!("sql.not_in_from", table = excerpt(table)))
        .offering(table, tables.iter().map(|table| quote_name(table)).collect())
}

/// Refuses an expression that needs one of these columns in a clause that comes before them.
pub(super) fn forbid(expr: &Expr, columns: &BTreeSet<ColumnId>, clause: impl ToArgument) -> Result<()> {
    if expr.free_columns().is_disjoint(columns) { Ok(()) } else { Err(misplaced(clause)) }
}

fn misplaced(clause: impl ToArgument) -> Refusal {
    Refusal::invalid(message!("sql.misplaced_aggregate", clause))
}
